import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bomber._core import FrameReader, LineReader
from bomber.errors import ProtocolError

PIECES = [b"START", b"STOP", b" a", b" b 1", b" ", b"\n", b"\r\n", b"x", b"STOPS", b"\xff", b"\r"]
WHOLE_FRAMES = [b"START a\n", b"STOP a\n", b"x\n", b"START a\nx\nSTOP a\n"]
streams = st.lists(st.sampled_from(PIECES + WHOLE_FRAMES * 3), max_size=25)


def read(chunks, limit=1000):
    frames, strays = [], []
    reader = FrameReader(lambda *frame: frames.append(frame), strays.append, limit)
    try:
        for chunk in (*chunks, b""):
            reader.feed(chunk)
    except ProtocolError:
        frames.append("error")
    return frames, b"".join(strays)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(streams)
def test_frames_do_not_depend_on_where_the_stream_is_cut(chunks):
    stream = b"".join(chunks)
    assert read(chunks) == read([stream]) == read([bytes([byte]) for byte in stream])


def test_a_frame_is_tidied_and_what_lies_outside_is_stray():
    stream = b"hello\nSTOP\n START  turn 1\t2 \r\n\r\n a\r\nSTOPS\nSTOP\r\nSTART b\nSTOP b"
    assert read([stream]) == ([(b"turn 1 2", b" a\nSTOPS\n"), (b"b", b"")], b"hello\nSTOP\n")


def test_the_limit_holds_for_each_frame_and_not_for_their_sum():
    frame = b"START a\n%b\nSTOP a\n"
    assert read([frame % (b"x" * 900) * 5])[0] == [(b"a", b"x" * 900 + b"\n")] * 5
    assert read([frame % (b"x" * 1001)])[0] == ["error"]


@pytest.mark.parametrize(("limit", "frames"), [(16, ["error"]), (17, [(b"a", b"x\n")])])
def test_the_limit_counts_the_stop_line_however_the_frame_is_cut(limit, frames):
    stream = b"START a\nx\nSTOP a\n"
    for cut in range(1, len(stream)):
        assert read([stream[:cut], stream[cut:]], limit)[0] == frames
    assert read([stream], limit)[0] == frames


@settings(derandomize=True, deadline=None)
@given(streams)
def test_lines_do_not_depend_on_where_the_stream_is_cut(chunks):
    reader = LineReader(1000)
    lines = [line for chunk in chunks for line in reader.feed(chunk)]
    assert lines == b"".join(chunks).split(b"\n")[:-1]


def test_a_line_is_refused_as_soon_as_it_passes_the_limit():
    reader = LineReader(4)
    assert reader.feed(b"1234\n1234\n123") == [b"1234", b"1234"]
    with pytest.raises(ProtocolError):
        reader.feed(b"45")
