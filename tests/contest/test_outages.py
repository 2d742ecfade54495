"""A user's own bot says that its service is down, and the game is played later."""

import pytest

import bomber
from bomber.contest.executors import postponing
from bomber.contest.tournament_file import read_tournament
from bomber.games.choice import parse_bot
from bomber.games.u3t.game import U3tGame
from bomber.match.run import run_match
from bomber.match.spec import Clock, Limits, MatchSpec
from harness import linux_only
from programs import program

# Each move costs 10 tokens. Its second fails for as long as a file beside it has characters.
AGENT = """
down, moves = __file__ + ".down", 0
while True:
    label, body = frame()
    if body[-1].startswith("LEGAL"):
        print("FACT tokens 10", file=sys.stderr)
        moves += 1
        if moves == 2 and (left := os.path.getsize(down)):
            os.truncate(down, left - 1)
            print("503 from the model", file=sys.stderr)
            sys.exit(75)
        send("action", body[-1].split()[1])
"""


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(postponing, "_FIRST_PAUSE", 0.01)


def agent(folder, failures):
    (folder / "bot.py.down").write_text("x" * failures)
    return "frames:" + program(folder / "bot.py", AGENT)


def results(out):
    return [bomber.read_replay(path).result for path in sorted(out.rglob("*.jsonl"))]


@pytest.mark.parametrize("workers", [1, 2])
def test_the_game_is_played_later_and_its_tokens_add_up(tmp_path, caplog, workers):
    bots, out = [agent(tmp_path, 3), "random"], tmp_path / "run"
    options = {"workers": workers, "oversubscribe": True, "move_ms": 30_000}
    bomber.run_series("u3t", bots, names=["agent"], games=1, out=out, **options)
    player = results(out)[0].players[0]
    assert (player.status, player.facts) == ("ok", {"tokens": 10 * (player.moves + 3 * 2)})
    why = "s, because the service of agent is down: 503 from the model"
    said = [f"game 1 starts again in {pause} {why}" for pause in (0.01, 0.02, 0.04)]
    assert caplog.messages[:3] == said


def test_past_the_limit_the_run_stops_with_no_loss_and_resumes(tmp_path):
    bots, out = [agent(tmp_path, 1), "random"], tmp_path / "run"
    options = {"games": 1, "workers": 1, "out": out, "move_ms": 30_000}
    with pytest.raises(bomber.BomberError, match=r"(?s)game 1 was not played.*503.*--outage-s"):
        bomber.run_series("u3t", bots, outage_s=0, **options)
    assert results(out) == []
    bomber.run_series("u3t", bots, **options)
    assert results(out)[0].players[0].status == "ok"


def test_a_function_may_say_so_too_and_its_rival_keeps_its_facts(tmp_path, caplog):
    failures = [OSError("no\nroute")]

    def asking(seen):
        if failures:
            bomber.service_down(failures.pop())
        return seen.legal[0]

    bots, out = [agent(tmp_path, 0), asking], tmp_path / "run"
    bomber.run_series("u3t", bots, games=1, out=out, move_ms=30_000)
    rival = results(out)[0].players[0]
    assert rival.facts == {"tokens": 10 * (rival.moves + 1)}
    assert caplog.messages[0].endswith("the service of asking is down: no route")
    with pytest.raises(bomber.BomberError, match="the service of <lambda> is down"):
        bomber.run_match("u3t", [lambda seen: bomber.service_down(), "random"])


def test_a_hand_in_that_says_so_has_crashed_even_if_it_is_not_confined(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    for name in "found", "listed":
        program(tmp_path / "in" / name / "bot.py", "sys.exit(75)")
    own = "frames:" + program(tmp_path / "own" / "bot.py", "sys.exit(75)")
    bot = own.rpartition(" ")[0] + " bot.py"
    (tmp_path / "cup.toml").write_text(f"""
        game = "u3t"
        folders = {{path = "in", bot = {bot!r}}}
        entrants = [{{bot = {bot!r}, folder = "in/listed"}}, {{bot = {own!r}, name = "own"}}]
    """)
    plan, _ = read_tournament(tmp_path / "cup.toml", {"sandbox": False}, print)
    assert not any(each.is_own for each in plan.entrants)
    plan, _ = read_tournament(tmp_path / "cup.toml", {"sandbox": False, "outage_s": 9}, print)
    assert [(each.name, each.is_own) for each in plan.entrants] == [
        ("listed", False),
        ("own", True),
        ("found", False),
    ]
    player = run_match(plan.spec((0, 0))).players[0]
    assert (player.status, player.fault) == ("crashed", "exited with code 75")


@linux_only
def test_a_confined_bot_that_says_so_has_crashed():
    bots = parse_bot("frames:sh -c 'exit 75'"), parse_bot("random")
    spec = MatchSpec(U3tGame(), bots, 1, Clock(), Limits(sandbox=True))
    assert run_match(spec).players[0].fault == "exited with code 75"
