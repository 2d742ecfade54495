import os
import shutil
import signal
import threading
from contextlib import nullcontext

import pytest
from contest.leagues import SHELL_BOT, League

from bomber.contest.league import copying
from bomber.contest.roster import Version
from bomber.contest.site.database import opening_site
from bomber.contest.site.uploads import add_upload, note_progress, uploads_of
from bomber.contest.store.opening import editing_league, reading_league
from bomber.errors import BomberError
from harness import bomber, start_bomber, unix_only, wait_until


def games_in(directory):
    with reading_league(directory) as store:
        return list(store.games())


@unix_only
def test_the_copy_of_a_running_league_has_all_its_files_and_runs(tmp_path):
    league, copy = League(tmp_path), tmp_path / "backups" / "one"
    (tmp_path / "bot.sh").write_text(SHELL_BOT)
    league.ok("add", "ann", "bot.sh")
    league.ok("add", "bo", "random")
    for name in "entries/downloads", "entries/2-half", "game-run", "revisions/1":
        (league.path / name).mkdir(parents=True)
    (old := league.path / "revisions/1/lock").touch(0o700)
    old.with_name("soft").symlink_to("lock")
    os.link(old, old.with_name("hard"))
    (tmp_path / "other-disk").mkdir()
    (league.path / "replays").symlink_to(tmp_path / "other-disk")
    with (
        opening_site(league.path),
        start_bomber("league", "run", league.path, "--workers=1") as run,
    ):
        try:
            before = wait_until(lambda: games_in(league.path))
            league.ok("copy", copy)
        finally:
            run.send_signal(signal.SIGINT)
            run.communicate()
    assert "exists already" in league.command("copy", copy).stderr
    assert "inside the league" in league.command("copy", league.path / "copy").stderr
    shutil.rmtree(league.path)
    shutil.rmtree(tmp_path / "other-disk")

    assert os.listdir(copy / "entries") == ["0-ann"]
    assert not {"lock", "game-run"} & set(os.listdir(copy))
    kept = copy / "revisions/1/lock"
    assert [path.stat().st_mode & 0o777 for path in (kept, copy / "site.sqlite")] == [0o700, 0o600]
    assert os.readlink(kept.with_name("soft")) == "lock"
    assert kept.samefile(kept.with_name("hard"))
    games = games_in(copy)
    assert games[: len(before)] == before
    assert all(b'"result"' in (copy / game.replay).read_bytes().splitlines()[-1] for game in games)
    assert bomber("league", "run", copy, "--games=2", "--workers=1").returncode == 0
    later = games_in(copy)[len(games) :]
    assert later
    assert all(seat.status == "ok" for game in later for seat in game.result.players)


def test_uploads_and_versions_are_copied_as_they_were_at_one_instant(tmp_path, monkeypatch):
    league = League(tmp_path)

    def hand_in():
        with opening_site(league.path) as site, editing_league(league.path) as store:
            number = add_upload(site, "ann", "ann", 0, "bot.py", "uploads/a/bot.py", 1)
            store.add_version(Version("ann", 0, "failed", 0, None, upload=number))
            note_progress(site, number, "failed", "", number)

    def with_a_hand_in_first(directory):
        threads.append(thread := threading.Thread(target=hand_in))
        thread.start()
        thread.join(0.3)  # The copy may make it wait.
        return reading_league(directory)

    threads = []
    hand_in()
    monkeypatch.setattr(copying, "reading_league", with_a_hand_in_first)
    copying.copy_league(league.path, copy := tmp_path / "copy")
    for thread in threads:
        thread.join()
    with opening_site(copy) as site, reading_league(copy) as store:
        uploads = {upload.number for upload in uploads_of(site, "ann", 9)}
        assert {1} <= uploads == {version.upload for version in store.roster().versions}


def test_half_a_copy_is_no_league_and_one_of_changing_settings_is_dropped(tmp_path, monkeypatch):
    league = League(tmp_path)

    def meanwhile(source, partial, *_):
        assert not (tmp_path / "copy").exists()
        assert "no league here" in bomber("league", "run", partial).stderr
        league.ok("set", "--memory-mb", 4096)

    monkeypatch.setattr(copying, "_copy_folder", meanwhile)
    with pytest.raises(BomberError, match="changed meanwhile"):
        copying.copy_league(league.path, tmp_path / "copy")
    assert os.listdir(tmp_path) == ["league"]


@unix_only
def test_a_game_that_has_no_copy_is_found_from_the_new_place(tmp_path):
    league = League(tmp_path, "engine:bomber engine u3t")
    league.ok("copy", copy := tmp_path / "deeper" / "copy")
    with reading_league(copy) as store:
        assert (copy / store.format.origin).resolve() == tmp_path.resolve()


def test_it_waits_for_a_revision_that_is_moving_files(tmp_path, monkeypatch):
    league = League(tmp_path)
    (revision := league.path / "revisions" / "1").mkdir(parents=True)
    (revision / "moving").touch()

    def once_it_has_finished(entries):
        return nullcontext((revision / "moving").rename(revision / "moved"))

    monkeypatch.setattr(copying, "changing", once_it_has_finished)
    copying.copy_league(league.path, tmp_path / "copy")
    assert os.listdir(tmp_path / "copy" / "revisions" / "1") == ["moved"]
