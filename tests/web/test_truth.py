"""The page never claims what is not so: cut feeds, stopped hosts, other runs, looking back."""

import os
import pty
import re
import shutil
import signal
import socket
import struct
from contextlib import suppress
from threading import Thread

import psutil
import pytest

from harness import bomber, start_bomber, wait_until

expect = pytest.importorskip("playwright.sync_api").expect


def at_turn(page, turn):
    expect(page.locator(".game")).to_have_attribute("data-turn", str(turn))


class Relay:
    """Stands between the page and its server, like a network that can fail."""

    def __init__(self, target):
        self.listener, self.sockets = socket.create_server(("127.0.0.1", 0)), []
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}/"
        self.is_down = False
        Thread(target=self._accept, args=[target], daemon=True).start()

    def cut(self):
        self.is_down = True
        for each in self.sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def close(self):
        self.sockets.append(self.listener)
        self.cut()
        for each in self.sockets:
            each.close()

    def _accept(self, target):
        with suppress(OSError):
            while near := self.listener.accept()[0]:
                if self.is_down:
                    near.close()
                    continue
                far = socket.create_connection(target)
                self.sockets += near, far
                for pair in (near, far), (far, near):
                    Thread(target=self._copy, args=pair, daemon=True).start()

    def _copy(self, source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)


def test_from_a_terminal_the_example_waits_for_the_page_and_is_watched(page):
    ours, theirs = pty.openpty()
    command = "dispatch", "--example", "bomberman", "--view", "--no-open"
    process = start_bomber(*command, stdin=theirs, stderr=theirs)
    os.close(theirs)
    with open(ours) as terminal:
        try:
            url = terminal.readline().split()[-1]
            assert "waiting until the page is open" in terminal.readline()
            assert len(psutil.Process(process.pid).children()) == 1  # the viewer, and no bot
            page.goto(url)
            page.wait_for_function("() => document.querySelector('.game')?.dataset.turn >= 3")
            expect(page.locator(".board canvas")).to_be_visible()
            expect(page.locator(".status")).to_contain_text("● live")
            page.goto("about:blank")
        finally:
            process.terminate()
            process.communicate()


def test_a_cut_feed_is_said_for_as_long_as_it_lasts_and_mends_itself(cut_off_page, table):
    page, (served, client) = cut_off_page, table()
    relay = Relay(served.address)
    try:
        wait_until(lambda: served.get("games/1"))
        page.goto(relay.url + "#game=1")
        client.sendall(b"\n")
        at_turn(page, 1)
        relay.cut()
        expect(page.locator("#trouble")).to_contain_text("No connection since")
        expect(page.locator(".status")).not_to_contain_text("live")
        client.sendall(b"\n")
        relay.is_down = False
        at_turn(page, 2)
        expect(page.locator("#trouble")).to_be_hidden()
        expect(page.locator(".status")).to_contain_text("● live")
    finally:
        relay.close()


def test_a_host_that_stands_still_is_not_called_live(page, table):
    served, _ = table()
    page.goto(served.url)
    expect(page.locator(".table")).to_contain_text("● live")
    served.process.send_signal(signal.SIGSTOP)
    try:
        expect(page.locator("#trouble")).to_contain_text("s behind")
        expect(page.locator(".table")).not_to_contain_text("live")
    finally:
        served.process.send_signal(signal.SIGCONT)
    expect(page.locator(".table")).to_contain_text("● live")


def test_a_killed_engine_ends_the_live_game_on_the_page(cut_off_page, serve, card_game):
    page, served = cut_off_page, serve(*card_game, "--view")
    page.goto(served.url)
    at_turn(page, 2)
    expect(page.locator(".stage")).to_contain_text("--reveal")
    children = psutil.Process(served.process.pid).children(recursive=True)
    next(child for child in children if child.cmdline()[-1].endswith("engine.py")).kill()
    expect(page.locator(".banner")).to_have_text("The game stopped without a result")
    expect(page.locator("#trouble")).to_contain_text("bomber may have stopped")


def test_a_page_of_a_killed_run_follows_the_next_run_on_its_port(cut_off_page, serve, card_game):
    page, first = cut_off_page, serve(*card_game, "--view")
    page.goto(first.url)
    at_turn(page, 2)
    page.get_by_label("Back a turn").click()
    page.get_by_label("Link to this turn").click()
    expect(page).to_have_url(re.compile("turn=1$"))
    first.stop()
    serve("dispatch", "--example", "u3t", "--view", "--view-port", first.address[1], "--view-wait")
    expect(page.locator(".banner")).to_be_visible()
    moves = page.locator(".moves button").count()
    expect(page.locator(".counter")).to_have_text(f"{moves} / {moves}")
    assert page.url == first.url


def test_a_table_that_is_gone_leads_to_the_list_of_tables(cut_off_page, table):
    page, (first, _) = cut_off_page, table()
    page.goto(first.url)
    page.get_by_text("Table 1").click()
    at_turn(page, 0)
    first.stop()
    table("--view-port", first.address[1])  # whose table 1 is another game
    expect(page.locator(".tables")).to_contain_text("Table 1")
    page.goto(first.url + "#game=15")
    expect(page.locator("#notice")).to_contain_text("Table 15")
    expect(page.locator(".tables")).to_contain_text("Table 1")


def test_the_frames_that_only_name_the_winner_are_not_counted(page, serve, card_game, tmp_path):
    (tmp_path / "gate").touch()
    bomber(*card_game, "--replay", tmp_path / "game.jsonl")
    page.goto(serve("view", tmp_path / "game.jsonl").url + "#turn=3")
    expect(page.locator(".counter")).to_have_text("end / 2")


def test_a_run_that_begins_while_the_page_loads_gets_its_own_board(cut_off_page, serve, tmp_path):
    def begin_run(route):
        flags = "--max-turns", 5, "--games", 1, "--workers", 1, "--out", run
        bomber("match", "bomberman", "idle", "idle", *flags)
        route.continue_()

    page, run = cut_off_page, tmp_path / "run"
    run.mkdir()
    page.route("**/api/home", begin_run, times=1)
    page.goto(serve("view", run).url + "#game=1")
    expect(page.locator(".board canvas")).to_be_visible()


def test_an_open_page_follows_its_folder_from_nothing_to_a_run_and_to_another(
    cut_off_page, serve, tmp_path
):
    page, run = cut_off_page, tmp_path / "run"
    flags = "--games", 2, "--nodes", 50, "--workers", 1, "--out", run
    served = serve("view", run)
    page.goto(served.url)
    expect(page.locator("main")).to_contain_text("No run has begun")
    bomber("match", "u3t", "search", "random", *flags)
    page.get_by_text("Watch").first.click()
    expect(page.locator(".seat .name")).to_have_text(["search", "random"])
    shutil.rmtree(run)
    bomber("match", "bomberman", "idle", "simple", "--max-turns", 5, *flags)
    expect(page.locator(".seat .name")).to_have_text(["idle", "simple"])
    expect(page.locator(".board canvas")).to_be_visible()
    served.stop()
    expect(page.locator("#trouble")).to_be_visible()
    serve("view", run, "--port", served.address[1])
    expect(page.locator("#trouble")).to_be_hidden()
    expect(page.locator(".seat .name")).to_have_text(["idle", "simple"])


def test_seven_tabs_each_follow_a_table_and_can_look_back(page, table):
    served, first = table()
    clients = [first, *(served.connect() for _ in range(6))]
    wait_until(lambda: len(served.get("overview")["tables"]) == 7)
    tabs = [page, *(page.context.new_page() for _ in range(6))]
    for number, (tab, client) in enumerate(zip(tabs, clients, strict=True), 1):
        client.sendall(b"\n" * 40)
        wait_until(lambda n=number: served.get(f"games/{n}")["about"]["turns"] == 40)
        tab.goto(f"{served.url}#game={number}")
        at_turn(tab, 40)
    page.keyboard.press("Home")
    at_turn(page, 0)
    expect(page.locator(".status")).to_contain_text("Looking back at turn 0 of 40")
    page.get_by_role("button", name="Return").click()
    first.sendall(b"\n")
    at_turn(page, 41)


def test_a_dropped_client_shows_at_once_and_a_finished_table_opens_at_its_end(page, table):
    served, client = table("--players", "tcp,tcp", "--max-turns", 2)
    other = served.connect()
    page.goto(served.url)
    page.get_by_text("Table 1").click()
    at_turn(page, 0)
    client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    client.close()
    expect(page.locator(".seat .tag")).to_have_text("disconnected")
    expect(page.locator(".status")).to_contain_text("tcp (1): disconnected")
    other.sendall(b"\n\n")
    expect(page.locator(".banner")).to_be_visible()
    page.go_back()
    page.get_by_text("Table 1").click()
    at_turn(page, 2)


def test_a_players_death_is_said_and_looking_back_pauses_the_game(page, serve):
    served = serve("play", "bomberman", "idle", "idle", "--turn-ms", 20)
    page.goto(served.url)
    at_turn(page, 0)
    page.keyboard.press(" ")
    expect(page.locator(".banner")).to_have_text("You were killed by your own bomb")
    died = served.get("games/1")["about"]["marks"][0]["turn"]
    page.wait_for_function(f"() => document.querySelector('.game').dataset.turn > {died}")
    page.locator(".events button").click()
    expect(page.locator(".status")).to_contain_text(f"Looking back at turn {died} of")
    wait_until(lambda: served.get("games/1")["controls"]["paused"])
    page.keyboard.press("Escape")
    expect(page.locator(".banner")).to_have_text(re.compile("Paused$"))


def test_a_key_that_was_held_during_a_reload_is_let_go(page, serve):
    served = serve("play", "bomberman", "idle", "--turn-ms", 20)
    page.goto(served.url)
    at_turn(page, 0)

    def action():
        return next(iter(served.get("games/1")["frame"]["acts"]), [0, 0, "none yet"])[2]

    page.keyboard.down("ArrowUp")
    wait_until(lambda: served.get("games/1")["about"]["turns"] > 3 and action() == "up")
    page.reload()
    wait_until(lambda: action() is None)
    page.keyboard.up("ArrowUp")


def test_looking_back_in_u3t_is_marked_and_one_key_returns(page, serve):
    page.goto(serve("play", "u3t", "random").url)
    at_turn(page, 0)
    page.keyboard.type("55")
    at_turn(page, 2)
    page.locator(".moves button").first.click()
    expect(page.locator(".status")).to_contain_text("Looking back at turn 1 of 2")
    page.keyboard.press("End")
    at_turn(page, 2)
    expect(page.locator(".cell:enabled").first).to_be_visible()
