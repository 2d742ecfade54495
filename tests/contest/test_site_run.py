"""What a run does for a league's site: uploads, practice games, and going on through trouble."""

import json
import signal
import sqlite3
import time
from contextlib import ExitStack, contextmanager

import pytest
from contest.leagues import SHELL_BOT, League, zipped

from bomber.contest.league import arrivals, core_turns, practising, retries, site_link, uploading
from bomber.contest.league.adding import Draft, add
from bomber.contest.league.run import run_league
from bomber.contest.schedules import ladder
from bomber.contest.site.database import opening_site
from bomber.contest.site.practice import ask_for_game, note_game, practice_game, practice_queue
from bomber.contest.site.uploads import add_upload, note_progress, upload_of, upload_queue
from bomber.contest.store.league import LeagueStore
from bomber.contest.store.opening import editing_league, reading_league
from bomber.entries import building
from bomber.entries.bot_file import Instructions
from bomber.entries.checking import lateness
from bomber.entries.fetching import RegistryError
from bomber.errors import GameError
from harness import json_lines, linux_only, start_bomber, unix_only, wait_until

pytestmark = unix_only

BOT = {"bot.sh": SHELL_BOT}
ALONE = "--workers", 1, "--json"


class SiteLeague(League):
    def upload(self, entrant, files=BOT, name="bot.zip"):
        """`files` are a zip's, or the text of one file."""
        folder = self.path / "uploads" / str(time.time_ns())
        folder.mkdir(parents=True)
        path = folder / name
        path.write_text(files) if isinstance(files, str) else zipped(path, files)
        place = path.relative_to(self.path).as_posix()
        return add_upload(self.site, entrant, entrant, time.time() - 100, name, place, 1)

    def ask(self, entrant, *rivals):
        return ask_for_game(self.site, entrant, rivals, time.time())

    def versions(self):
        with reading_league(self.path) as store:
            return list(store.roster().versions)

    def games(self):
        with reading_league(self.path) as store:
            return store.count()

    @contextmanager
    def running(self):
        with (self.folder / "said").open("a") as said:
            run = start_bomber("league", "run", self.path, "--workers", 1, stdout=said, stderr=said)
            with run:
                try:
                    yield run
                    assert run.poll() is None, (self.folder / "said").read_text()
                finally:
                    run.send_signal(signal.SIGKILL)


@pytest.fixture
def league(tmp_path):
    league = SiteLeague(tmp_path)
    with opening_site(league.path) as league.site:
        yield league


def test_each_upload_becomes_a_version_or_is_told_why_not(league):
    for name in "host", "base", "gone":
        league.ok("add", name, "random")
    league.ok("retire", "gone")
    with editing_league(league.path) as store:
        store.change(store.roster(), 1, is_baseline=True)
    first = league.upload("ann")
    cut = league.upload("ann", "PK\3\4 cut off")
    paper = league.upload("ann", "%PDF", "notes.pdf")
    path = upload_of(league.site, first).path
    back = add_upload(league.site, "ann", "ann", time.time(), "bot.zip", path, 1)
    others = [league.upload(name) for name in ("host", "base", "gone")]
    league.ok("run", "--games", 1)
    uploads = [upload_of(league.site, each) for each in (first, cut, paper, back, *others)]
    assert [(each.state, each.version) for each in uploads] == [
        *[("in", 1), ("failed", 2), ("failed", 3), ("in", 4)],
        *[("in", 2), ("failed", None), ("failed", None)],
    ]
    words = "passes", "not a whole zip", "Failed: ", "passes", "passes", "baseline", "retired"
    for upload, word in zip(uploads, words, strict=True):
        assert word in upload.log
        assert str(league.folder) not in upload.log
    [version] = [each for each in league.versions() if each.upload == first]
    assert version.added == int(uploads[0].arrived)

    # As after a kill between the two databases' commits.
    before = league.versions()
    note_progress(league.site, back, "building", "")
    league.ok("run", "--games", 1)
    assert (league.versions(), upload_of(league.site, back)) == (before, uploads[3])


def test_practice_is_unrated_varies_the_seat_and_goes_before_builds(league):
    league.ok("add", "one", "random")
    league.ok("add", "ann", zipped(league.folder / "ann.zip", BOT), "--no-check")
    league.upload("bob")
    numbers = [league.ask("ann", "one"), league.ask("ann", "one")]
    too_early = league.ask("one", "bob")
    note_game(league.site, numbers[0], "playing")  # as a kill leaves it
    league.ok("run", "--games", 1, "--replays", "none")
    games = [practice_game(league.site, each).game for each in numbers]
    assert [each.fixture.entrants for each in games] == [(1, 0), (0, 1)]
    assert games[0].fixture.seed != games[1].fixture.seed
    assert games[1].replay == "practice/replays/000002.jsonl"
    header = json.loads((league.path / games[1].replay).read_text().partition("\n")[0])
    assert header["players"] == ["one", "ann"]
    assert "bob" in practice_game(league.site, too_early).error  # so bob was not built yet
    assert league.games() == 1


@linux_only
def test_a_build_stands_still_for_a_practice_game_and_loses_no_time(league, monkeypatch):
    build = "while ! test -e go; do echo >> count; sleep 0.02; done"
    league.ok("add", "one", "random")
    number = league.upload("ann", {**BOT, "bot.toml": f"build = '{build}'\nrun = './bot.sh'"})
    count, counts, asked = league.path / "entries/1-ann/count", [], []
    keep, next_due = practising.PracticeGames.keep, practising.PracticeGames.next_due

    def ask_once_it_builds(games):
        if count.exists() and not asked:
            asked.append(ask_for_game(other, "one", ["one"], time.time()))
        return next_due(games)

    def keep_slowly(games, game, log):
        counts.append(count.read_text())
        time.sleep(building.BUILD_SECONDS)
        counts.append(count.read_text())
        count.with_name("go").touch()
        keep(games, game, log)

    monkeypatch.setattr(building, "BUILD_SECONDS", 2)
    monkeypatch.setattr(practising.PracticeGames, "next_due", ask_once_it_builds)
    monkeypatch.setattr(practising.PracticeGames, "keep", keep_slowly)
    with opening_site(league.path) as other:
        run_league(league.path, 1, None, {"workers": 1}, lambda *game: None, print)
    assert counts[0] == counts[1]
    assert practice_game(league.site, *asked).state == "done"
    assert upload_of(league.site, number).state == "in"


def test_practice_waits_for_no_check_of_a_silent_bot_and_for_no_final(league):
    for name in "one", "two":
        league.ok("add", name, "random")
    silent = "#!/bin/sh\n# For CodinGame.\nsleep 600"
    league.ok("set", "--startup-ms", 600_000)
    final = "league", "final", league.path, "--out", league.folder / "out", "--games", 10_000
    league.ok("add", "ann", zipped(league.folder / "ann.zip", BOT), "--no-check")

    def practise():
        asked = league.ask("one", "two")
        wait_until(lambda: practice_game(league.site, asked).state == "done")

    with start_bomber(*final, "--workers", 1) as playing:
        try:
            first = league.folder / "out/replays/000001.jsonl"
            wait_until(lambda: first.exists() or playing.poll() is not None)
            assert playing.poll() is None, playing.stderr.read()
            number = league.upload("bob", {"bot.sh": silent})
            with league.running():
                practise()
                assert (playing.poll(), league.games()) == (None, 0)
                assert upload_of(league.site, number).state == "queued"
                playing.kill()
                wait_until(lambda: "Recognised" in upload_of(league.site, number).log)
                practise()
                assert upload_of(league.site, number).state == "building"
        finally:
            playing.kill()


def test_a_bot_that_is_too_slow_for_the_clock_replaces_no_version(tmp_path, monkeypatch):
    league = SiteLeague(tmp_path, "u3t", "--opening-plies", 0, "--move-ms", 50, "--margin-ms", 0)
    league.ok("add", "ann", "random")
    slow = SHELL_BOT.replace("echo $move", "[ $((turn += 1)) = 3 ] && sleep 0.3; echo $move")
    path = zipped(tmp_path / "ann.zip", {"bot.sh": slow})

    def added(slowdown):
        monkeypatch.setattr(lateness, "_slowdown", lambda: slowdown)
        with editing_league(league.path) as store:
            return add(store, "ann", str(path), Instructions(), {}, False).version

    assert lateness._slowdown() >= 0.9
    assert "too slow for the clock" in added(1).failure
    assert [each.state for each in league.versions()] == ["playing", "failed"]
    assert added(30).state == "playing"  # The machine's load may be the cause.


def test_entrants_take_turns_in_both_queues(league):
    for name in "ann", "ann", "ann", "bob":
        league.upload(name)
        league.ask(name, "rival")
    note_progress(league.site, 1, "in", "", 1)
    note_game(league.site, 1, "done")
    for queue in upload_queue, practice_queue:
        assert [each.number for each in queue(league.site)] == [4, 2, 3]


def test_a_site_made_during_a_run_gets_a_live_log_and_loses_nothing_to_a_kill(tmp_path):
    league = SiteLeague(tmp_path)
    build = "pwd; echo $PWD/begun; while ! test -e go; do sleep 0.05; done"
    talker = SHELL_BOT.replace("while read last", "echo hello >&2\nwhile read last")
    files = {"bot.sh": talker, "bot.toml": f"build = '{build}'\nrun = './bot.sh'"}
    with league.running() as run:
        wait_until(lambda: "waiting" in (tmp_path / "said").read_text())
        with opening_site(league.path) as league.site:
            nobody = league.ask("ann", "ann")
            wait_until(lambda: practice_game(league.site, nobody).state == "failed")
            number = league.upload("ann", files)
            wait_until(lambda: "\nbegun\n" in upload_of(league.site, number).log)
            assert str(tmp_path) not in upload_of(league.site, number).log
        assert run.poll() is None
    with opening_site(league.path) as league.site:
        zipped(upload_of(league.site, number).source(league.path), {**files, "go": ""})
        with league.running():
            wait_until(lambda: upload_of(league.site, number).state == "in")
            game = league.ask("ann", "ann")  # There are too few entrants for a rated game.
            wait_until(lambda: practice_game(league.site, game).state == "done")
    assert "hello" in (league.path / "practice/logs/000002.log").read_text()
    assert [each.label for each in league.versions()] == ["ann"]


def driving(league, monkeypatch, *steps):
    """Runs the league here, with no end. Each step is called whenever it could act, until true."""
    left, said = list(steps), []
    monkeypatch.setattr(site_link, "_PAUSES", (0.01, 0.01))
    monkeypatch.setattr(arrivals, "_RECHECK_SECONDS", 0)
    has_news, deadline = arrivals.Arrivals.has_news, time.monotonic() + 30

    def step(self):
        if left[0]():
            del left[0]
        if not left or time.monotonic() > deadline:
            raise KeyboardInterrupt
        return has_news(self)

    monkeypatch.setattr(arrivals.Arrivals, "has_news", step)
    with pytest.raises(KeyboardInterrupt):
        run_league(league.path, None, None, {"workers": 1}, lambda *game: None, said.append)
    assert not left, (len(left), said)


def doing(action, *arguments):
    return lambda: [action(*arguments)]


def test_an_upload_waits_for_the_host_and_never_replaces_a_later_one(league, monkeypatch):
    prepare, failures = Draft.prepare, {}

    def failing(draft, given):
        if draft.upload in failures:
            raise failures[draft.upload]
        return prepare(draft, given._replace(check=False))

    def states():
        return [upload_of(league.site, each).state for each in range(1, 7)]

    monkeypatch.setattr(Draft, "prepare", failing)
    monkeypatch.setattr(retries, "RETRY_SECONDS", 0.2)
    monkeypatch.setattr(retries, "_REST", 0)
    failures[league.upload("ann")] = RegistryError("secret password")
    failures[league.upload("bob")] = GameError("secret source")
    failures[league.upload("cat")] = RecursionError("secret")
    league.upload("ann")
    league.upload("dan", "%PDF", "notes.pdf")
    league.upload("eve")
    monkeypatch.setattr(uploading, "LEAST_FREE_BYTES", 1 << 62)
    logs = []
    driving(
        league,
        monkeypatch,
        lambda: states() == ["failed", "waiting", "waiting", "in", "waiting", "in"],
        lambda: "waits" in league.site.setting("trouble"),
        doing(lambda: logs.extend(each.log for each in upload_queue(league.site))),
        doing(monkeypatch.setattr, uploading, "LEAST_FREE_BYTES", 0),
        doing(failures.pop, 2),
        lambda: states() == ["failed", "in", "failed", "in", "failed", "in"],
        lambda: league.site.setting("trouble") is None,
    )
    assert "the game itself failed" in logs[0]
    assert "secret" not in "".join(logs)
    assert "a later upload is in" in upload_of(league.site, 1).log
    assert [each.upload for each in league.versions() if each.name == "ann"] == [4]


def test_a_run_outlasts_an_altered_entrant_and_a_full_disk(league, monkeypatch):
    league.ok("add", "one", "random")
    league.ok("add", "ann", zipped(league.folder / "ann.zip", BOT), "--no-check")
    [copy] = league.path.glob("entries/1-ann/bot.sh")
    troubles, counts = [], []

    def fill_disk():
        def add_game(store, game):
            troubles.append(league.site.setting("trouble"))
            if len(troubles) == 2:
                monkeypatch.setattr(LeagueStore, "add_game", usual)
            raise sqlite3.OperationalError("database or disk is full")

        usual = LeagueStore.add_game
        monkeypatch.setattr(LeagueStore, "add_game", add_game)
        counts.append(league.games())

    driving(
        league,
        monkeypatch,
        doing(copy.write_text, SHELL_BOT + "# altered"),
        lambda: (league.site.setting("trouble") or "").startswith("No games for ann"),
        lambda: league.games() == 1,
        doing(copy.write_text, SHELL_BOT),
        lambda: league.site.setting("trouble") is None,
        doing(fill_disk),
        lambda: league.games() > counts[0] and league.site.setting("trouble") is None,
    )
    assert "disk is full" in troubles[1]


def test_a_run_rests_when_all_games_fail_until_an_entrant_comes(league, monkeypatch):
    for name in "ann", "bob":
        silent = zipped(league.folder / "bot.zip", {"bot.sh": "#!/bin/sh\n# For CodinGame."})
        league.ok("add", name, silent, "--no-check")
    driving(
        league,
        monkeypatch,
        lambda: "10 games in a row failed" in (league.site.setting("trouble") or ""),
        doing(league.ask, "ann", "bob"),
        lambda: practice_game(league.site, 1).state == "done" and league.games() == 10,
        doing(league.ok, "add", "one", "random"),
        lambda: league.site.setting("trouble") is None,
    )


def test_a_challenge_changes_nothing_and_takes_turns_with_a_run(tmp_path, monkeypatch):
    league = SiteLeague(tmp_path)
    for name in "one", "two", "two":
        league.ok("add", name, "random")
    *results, summary = json_lines(
        league.ok("challenge", "ONE", "two", "--games", 4, *ALONE).stdout
    )
    assert len(results) == 4
    assert {row["name"] for row in summary["standings"]} == {"one", "two@2"}
    assert league.games() == 0
    assert "no entrant is named 'x'" in league.command("challenge", "one", "x").stderr
    assert "2 seats" in league.command("challenge", "one").stderr

    monkeypatch.setattr(core_turns, "TURN_SECONDS", 0)
    with ExitStack() as stack:
        started = []

        def start():
            command = "league", "challenge", league.path, "one", "one", "--games", 2, *ALONE
            started.append(stack.enter_context(start_bomber(*command)))

        def gives_way(turns):
            if is_wanted := must_give_way(turns):
                assert started[0].poll() is None
                waited.append(True)
            return is_wanted

        must_give_way, waited = core_turns.CoreTurns.must_give_way, []
        monkeypatch.setattr(core_turns.CoreTurns, "must_give_way", gives_way)
        driving(league, monkeypatch, doing(start), lambda: started[0].poll() == 0)
        assert waited


def test_a_sites_league_rests_once_every_version_has_enough_games(league):
    for name in "ab":
        league.ok("add", name, "random")
    with league.running():
        wait_until(lambda: league.games() >= ladder.ENOUGH_GAMES)
        asked = league.ask("a", "b")
        wait_until(lambda: practice_game(league.site, asked).state == "done")
        assert league.games() == ladder.ENOUGH_GAMES
        league.ok("add", "c", "random")
        wait_until(lambda: league.games() > ladder.ENOUGH_GAMES)
