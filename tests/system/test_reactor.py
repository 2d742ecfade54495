"""Each test runs on this platform's way of waiting, and on the poll() that macOS uses."""

import os
import socket
import sys
from contextlib import closing
from threading import Thread, get_ident
from time import monotonic
from types import SimpleNamespace

import pytest

from bomber._core import Timer
from bomber.games.bomberman.game import BombermanGame
from bomber.games.choice import parse_bot
from bomber.match.run import run_match
from bomber.match.spec import Clock, MatchSpec
from bomber.system.reactor import BROKEN, READ, WRITE, Reactor


@pytest.fixture(autouse=True, params=sorted({sys.platform, "darwin"}))
def platform(request, monkeypatch):
    monkeypatch.setattr("bomber.system.reactor.sys", SimpleNamespace(platform=request.param))


@pytest.fixture
def reactor(platform):
    with closing(Reactor()) as reactor:
        yield reactor


def test_a_timer_runs_once_and_never_before_its_latest_setting(reactor):
    start, rung = monotonic(), []
    moved, discarded = (Timer(reactor, lambda: rung.append(monotonic())) for _ in range(2))
    moved.set(start)
    moved.set(start + 0.02)
    discarded.set(start)
    discarded.discard()
    Timer(reactor, reactor.stop).set(start + 0.03)
    reactor.run()
    assert [when >= start + 0.02 for when in rung] == [True]


def test_an_answer_that_came_in_time_is_read_before_its_overdue_deadline(reactor):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        seen = []
        Timer(reactor, lambda: (seen.append("deadline"), reactor.stop())).set(monotonic())
        reactor.watch(ours.fileno(), READ, lambda events: seen.append(ours.recv(9)))
        theirs.send(b"up")
        reactor.run()
    assert seen == [b"up", "deadline"]


def test_a_pipe_whose_reader_has_gone_is_reported_as_broken(reactor):
    reader, writer = os.pipe()
    os.close(reader)
    seen = []
    reactor.watch(writer, WRITE, lambda events: (seen.append(events), reactor.stop()))
    reactor.run()
    os.close(writer)
    assert seen[0] & BROKEN


def test_pipes_sockets_and_threads_share_a_game():
    bots = "tcp:bomber bot simple --connect {host}:{port}", "frames:bomber bot simple", "search"
    clock = Clock(move_ms=30_000, startup_ms=30_000, nodes=50)
    game = BombermanGame(width=9, height=9)
    result = run_match(MatchSpec(game, tuple(map(parse_bot, bots)), 1, clock, max_turns=3))
    assert [(player.status, player.moves) for player in result.players] == [("ok", 3)] * 3


def test_calls_from_another_thread_run_in_order_on_the_reactors_own(reactor):
    reactor.accept_calls()
    ran = []

    def ask():
        for number in range(20_000):  # more than the wake-up socket holds
            reactor.call_from_thread(lambda number=number: ran.append((number, get_ident())))
        reactor.call_from_thread(reactor.stop)

    Thread(target=ask).start()
    reactor.run()
    assert ran == [(number, get_ident()) for number in range(20_000)]
