"""The core's parts for the host, used wrongly. `tests/api/sanitize.sh` runs these too."""

import os
import random
import socket
from contextlib import suppress

import pytest

from bomber._core import Channel, FrameReader, SeatClock, Task, Timer
from bomber.errors import ProtocolError
from bomber.match.spec import Clock


@pytest.fixture
def ends():
    ours, theirs = socket.socketpair()
    with ours, theirs:
        ours.setblocking(False)
        yield ours, theirs


def test_a_channel_delivers_everything_in_order_however_slowly_it_is_read(ends):
    ours, theirs = ends
    channel, rng = Channel(ours.fileno(), ours.fileno(), 4096, 100), random.Random(1)
    backlogs, sent, received = [], bytearray(), bytearray()
    channel.most_unsent, channel.on_backlog = 1 << 30, lambda: backlogs.append(len(sent))
    for _ in range(100):
        sent += (data := rng.randbytes(rng.choice([1, 100, 70_000])))
        channel.write(data)
        received += theirs.recv(rng.randint(1, 20_000))
        channel.flush()
    while len(received) < len(sent):
        received += theirs.recv(1 << 20)
        channel.flush()
    assert (received, channel.written, bool(backlogs)) == (sent, len(sent), True)


def test_a_channel_refuses_to_hold_more_than_its_limit(ends):
    channel = Channel(-1, ends[0].fileno(), 1, 1)
    channel.most_unsent, channel.on_backlog = 1000, lambda: None
    channel.write(bytes(1 << 22))
    with pytest.raises(ProtocolError, match="does not read"):
        channel.write(b"more")


def test_output_past_the_allowance_goes_elsewhere_until_the_next_write(ends):
    ours, theirs = ends
    channel, usual, excess = Channel(ours.fileno(), ours.fileno(), 1 << 40, 5), [], []
    channel.feed, channel.on_excess = usual.append, excess.append
    for data in b"abc", b"def", None, b"ghi":
        theirs.send(data) if data else channel.write(b"?")
        channel.on_ready(0)
    assert (usual, excess) == ([b"abc", b"ghi"], [b"def"])


def test_a_closed_channel_leaves_a_reused_descriptor_alone():
    source, sink = os.pipe()
    channel = Channel(source, sink, 10, 10)
    channel.feed = lambda data: channel.close()
    channel.write(b"one")
    channel.drain()
    os.write(sink, b"two")
    channel.write(b"three")
    channel.drain()
    assert os.read(source, 100) == b"two"
    os.close(source), os.close(sink)


def test_a_frame_reader_survives_handlers_that_feed_it_and_empty_its_buffer():
    rng, frames = random.Random(2), []
    pieces = [b"START a\n", b"STOP a\n", b"STOP", b"\n", b"\r\n", b"x" * 300, b"START"]

    def meddle(*frame):
        frames.append(frame)
        reader.unfinished.clear()
        if rng.random() < 0.3:
            reader.feed(b"".join(rng.choices(pieces, k=4)))

    for _ in range(2000):
        reader = FrameReader(meddle, meddle, 5000)
        with suppress(ProtocolError, RecursionError):
            for _ in range(5):
                reader.feed(b"".join(rng.choices(pieces, k=5)))
    assert (b"a", b"") in frames


def test_parts_that_were_never_set_up_raise_plain_errors():
    clock = SeatClock.__new__(SeatClock)
    for call in clock.start_clock, clock.await_ready, clock.proceed, clock.count_miss:
        with pytest.raises(TypeError):
            call()
    for make in Timer, Task, SeatClock:
        with pytest.raises(TypeError):
            make(None, Clock())
