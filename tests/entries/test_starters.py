import os
import re
import shlex
import shutil
import subprocess

import pytest
from contest.contests import BIDDER

from bomber.entries.starters import LANGUAGES
from harness import ENV, bomber, follow, json_lines, shell_blocks, start_bomber
from tcp import LOCKSTEP, Server

# The tutorial checks the fourth, Bomberman over frames.
KINDS = [("bomberman", "tcp"), ("u3t", "u3tp"), ("engine", "frames")]
NOT_ACTIVATED = ENV | {
    "PATH": os.pathsep.join(
        folder for folder in os.get_exec_path(ENV) if not shutil.which("bomber", path=folder)
    )
}
PATIENT = ("--move-ms", 30_000, "--startup-ms", 60_000)
# These bots run for a moment, so optimising them costs more than it saves.
QUICK_JVM = "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"
QUICKER = {
    " -O2 ": " ",
    " -O ": " ",
    "javac ": f"javac -J{' -J'.join(QUICK_JVM)} ",
    "java -cp": f"java {' '.join(QUICK_JVM)} -cp",
}


def quicker(commands):
    for usual, quick in QUICKER.items():
        commands = commands.replace(usual, quick)
    return commands


def shortened(commands):
    """With short games, and with time for a busy machine."""
    patience = " ".join(map(str, PATIENT))
    limits = {"check": patience, "dispatch|match": "--max-turns 20", "tournament": "--workers 1"}
    for name, limit in limits.items():
        commands = re.sub(rf"bomber ({name}) (.*\\\n)*.*", rf"\g<0> {limit}", commands)
    return commands


def shell(commands, cwd, env=ENV):
    command = "sh", "-ec", shortened(commands)
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def play(folder, game, bot, rival, *options):
    options = "--name", "mine", "--json", "--workers", 1, *options
    done = bomber("match", game, bot, rival, *options, cwd=folder)
    assert done.returncode == 0, done.stderr
    *games, summary = json_lines(done.stdout)
    for result in games:
        assert [(p["status"], p["missed"]) for p in result["players"]] == [("ok", 0)] * 2
    return games, summary


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Writes a starter and runs what `new` printed, up to the check. Gives its folder and BOT."""
    starters = {}

    def build(language, game, protocol):
        if not shutil.which(LANGUAGES[language].tool):
            pytest.skip(f"{LANGUAGES[language].tool} is not installed")
        if (language, protocol) not in starters:
            home, name = tmp_path_factory.mktemp(language), "it's my bot"
            options = "--language", language, "--protocol", protocol
            new = bomber("new", game, *options, name, cwd=home, env=NOT_ACTIVATED)
            *setting_up, check, _ = quicker(new.stdout).splitlines()
            assert not shell("\n".join(setting_up), home, NOT_ACTIVATED).stderr  # no warnings
            starters[language, protocol] = home / name, shlex.split(check)[-1]
        return starters[language, protocol]

    return build


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("protocol", ["frames", "tcp"])
def test_a_bomberman_starter_digs_its_way_to_an_idle_rival(built, language, protocol):
    folder, bot = built(language, "bomberman", protocol)
    options = "--games", 1, "--size", "11x9", "--max-turns", 390, *PATIENT
    # The frames starters meet moves with no delay in the sample format.
    for rules in ["classic"] if protocol == "frames" else ["classic", "modern"]:
        assert play(folder, "bomberman", bot, "idle", "--rules", rules, *options)[1]["wins"] == 1


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_frames_starter_also_wins_in_the_sample_format(built, language):
    folder, bot = built(language, "bomberman", "frames")
    engine = "bomber engine bomberman --size 9x9 --seed 1 --max-turns 100"
    (folder / "sample.cfg").write_text(f"{engine}\nbomber bot idle\n{bot.partition(':')[2]}\n")
    done = bomber("dispatch", "sample.cfg", "--timeout-ms", 30_000, cwd=folder)
    assert done.stdout == "2\n", done.stderr


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_u3t_starter_plays_legal_moves_from_any_opening(built, language):
    folder, bot = built(language, "u3t", "u3tp")
    games, _ = play(folder, "u3t", bot, "random", "--games", 2, "--opening-plies", 21, *PATIENT)
    assert {result["reason"] for result in games} <= {"line", "no_line"}


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(("game", "protocol"), [("bomberman", "frames"), ("u3t", "u3tp")])
def test_a_starter_plays_game_after_game(built, language, game, protocol):
    folder, bot = built(language, game, protocol)
    noted = f"""{protocol}:sh -c 'echo >> starts; exec "$@"' sh {bot.partition(":")[2]}"""
    options = "--games", 4, "--max-turns", 20, "--reuse", "--allow-changes"
    play(folder, game, noted, "random", *options, *PATIENT)
    assert (folder / "starts").read_text() == "\n"


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_tcp_starter_stays_for_game_after_game(built, language, tmp_path):
    folder, bot = built(language, "bomberman", "tcp")
    (tmp_path / "tokens").write_text("other y")
    flags = *LOCKSTEP, "--max-turns", 3, "--games", 3, "--tokens", tmp_path / "tokens"
    with Server("tcp,idle", *flags) as server:
        host, port = server.address
        words = shlex.split(bot.removeprefix("tcp:").format(host=host, port=port))
        with subprocess.Popen([*words, "me", "x", "--stay"], cwd=folder, env=ENV) as client:
            try:
                server.wait_for("wrong token")
                (tmp_path / "tokens").write_text("me x")
                assert [result["players"][0]["moves"] for result in server.results()] == [3] * 3
            finally:
                client.kill()


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_tcp_starter_shows_a_refusal_and_joins_a_real_time_server_by_name(
    built, language, tmp_path
):
    folder, bot = built(language, "bomberman", "tcp")
    (tmp_path / "tokens").write_text("team1 secret")
    options = "--players", "tcp,idle", "--turn-ms", 20, "--max-turns", 10, "--games", 1, "--json"
    with start_bomber(
        "serve-tcp", "--port", 0, *options, "--tokens", tmp_path / "tokens"
    ) as server:
        try:
            host, port = server.stderr.readline().split()[-1].split(":")
            command = bot.removeprefix("tcp:").format(host=host, port=port)
            assert "token" in shell(f"! {command} team1 wrong", folder).stderr
            shell(f"{command} team1 secret", folder)
            [result] = json_lines(server.communicate(timeout=60)[0])
        finally:
            server.kill()
    assert (result["players"][0]["name"], result["players"][0]["status"]) == ("team1", "ok")


@pytest.mark.parametrize(("game", "protocol"), KINDS)
def test_the_printed_commands_work_without_an_activated_environment(game, protocol, tmp_path):
    options = {"cwd": tmp_path, "env": NOT_ACTIVATED}
    new = bomber("new", game, "--protocol", protocol, "--", "-my bot", **options)
    assert "The bot passes" in shell(new.stdout, **options).stdout


def test_the_starter_engine_scores_the_prizes_and_puts_a_bad_bid_out(tmp_path):
    bomber("new", "engine", tmp_path)
    with (tmp_path / "game.cfg").open("a") as config:
        config.write(f"{BIDDER} 9\n")  # a third bot, which can bid its 9 only once
    done = bomber("dispatch", "game.cfg", "--json", "--timeout-ms", 0, cwd=tmp_path)
    *sound, bad = json_lines(done.stdout)[0]["players"]
    assert (bad["status"], bad["rank"], bad["score"]) == ("illegal", 3, -1)
    assert bad["fault"] == "bid '9', which is not in its hand"
    assert 0 < sum(player["score"] for player in sound) <= 45


@pytest.mark.parametrize("name", ["main.cpp", "README.md", "bot"])
def test_a_users_file_is_never_overwritten(name, tmp_path):
    (tmp_path / name).write_text("mine")
    done = bomber("new", "u3t", "--language", "cpp", tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert f"already has {name}" in done.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "mine"}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("u3t", "--protocol", "tcp", "bot"), "speaks u3tp, not tcp"),
        (("engine", "--language", "rust", "bot"), "is in python, not rust"),
        (("u3t", "file/bot"), "cannot make this directory"),
    ],
)
def test_a_starter_that_cannot_be_written_is_refused(arguments, said, tmp_path):
    (tmp_path / "file").touch()
    done = bomber("new", *arguments, cwd=tmp_path)
    assert done.returncode == 2
    assert said in done.stderr
    assert os.listdir(tmp_path) == ["file"]


def test_the_tutorial_works_as_written(tmp_path):
    blocks = shell_blocks("docs/tutorial.md")
    assert follow(shortened("".join(blocks)), tmp_path).count("The bot passes") == 2
