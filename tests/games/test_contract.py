"""What shared code relies on, for every registered game and for the starters.

A game of an installed package is tested here too, as it is in the registry.
"""

import pickle
import shlex
import sys
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name

import msgspec
import pytest
from msgspec.structs import replace

from bomber import read_replay
from bomber._core import FrameReader, encode_frame, winner_in
from bomber.games.registry import decode_game, find_game, game_kinds, game_names
from bomber.match.game import Game
from bomber.match.run import run_match
from bomber.match.spec import BotSpec, Clock, MatchSpec
from bomber.replay.playback import Playback
from bomber.replay.records import End
from bomber.replay.writer import recording_to
from bomber.web.recording import read_recording
from harness import bomber


def openspiel():
    """Those that load with their defaults and have seats for a match."""
    if not find_spec("pyspiel"):
        return []
    import pyspiel

    names = [kind.short_name for kind in pyspiel.registered_games() if kind.default_loadable]
    # By default this one solves ten deals to score each game.
    names[names.index("bridge_uncontested_bidding")] += "(num_redeals=1)"
    return [f"openspiel:{name}" for name in names if pyspiel.load_game(name).num_players() > 1]


STARTERS = "game", "engine"
GAMES = [*game_names(), *STARTERS, str(Path(__file__).with_name("sealed_bids.py")), *openspiel()]
SEEDS = range(4)
MOST_TURNS = 60

# It plays the last legal move, and where none is listed, a word that means nothing.
BOT = """
import sys
move = "1"
for line in sys.stdin:
    move = line.split()[-1] if line.startswith("LEGAL ") else move
    if line.startswith("STOP turn"):
        print(f"START action\\n{move}\\nSTOP action", flush=True)
"""
PROGRAM = BotSpec("program", "frames", (sys.executable, "-S", "-c", BOT))
ABSENT = BotSpec("absent", "frames", ("false",))


@pytest.fixture(scope="module", params=GAMES, ids=lambda text: Path(text).name)
def game(request, tmp_path_factory):
    if request.param not in STARTERS:
        return find_game(request.param)
    folder = tmp_path_factory.mktemp("starter")
    assert bomber("new", request.param, folder).returncode == 0
    file = str(folder / f"{request.param}.py")
    return find_game(
        file if request.param == "game" else f"engine:{shlex.join([sys.executable, file])}"
    )


def seat_counts(game):
    return sorted({max(2, game.seats[0]), min(max(4, game.seats[0]), game.seats[-1])})


def play(game, seats, seed, first=None, turns=MOST_TURNS, **options):
    usual = BotSpec("random", "builtin", ("random",)) if "random" in game.bots else PROGRAM
    bots = (first or usual, *[usual] * (seats - 1))
    clock = Clock(move_ms=30_000, startup_ms=30_000, nodes=2 if game.name == "openspiel" else 50)
    return run_match(
        MatchSpec(game, bots, seed, clock, max_turns=turns, faults_last=True), **options
    )


def frames_in(data):
    frames = []
    FrameReader(lambda *frame: frames.append(frame), print, 1 << 24).feed(data)
    return frames


def test_every_kind_of_game_is_tested(starter):
    games = [*game_names(), str(starter / "game.py"), "engine:true"]
    # CodinGame's take no frames bots, so they have tests of their own.
    others = {"referee", "runner", "openspiel"}
    kinds = {kind.__struct_config__.tag for kind in game_kinds()}
    assert {find_game(text).name for text in games} | others == kinds


def test_it_is_a_value_that_can_be_stored_and_sent(game):
    stored = msgspec.json.encode(game)
    assert msgspec.json.decode(stored, type=Game, dec_hook=decode_game) == game
    assert pickle.loads(pickle.dumps(game)) == game
    assert {game, replace(game)} == {game}
    assert game.title
    assert "frames" in game.wires
    assert all(callable(resolve_name(wire.seat)) for wire in game.wires.values())
    assert all(callable(resolve_name(part)) for part in game.parts.values())


def test_each_turn_keeps_to_what_the_game_declares(game):
    turns = []

    def on_turn(turn, referee, seats, actions):
        turns.append(turn)
        acted = [seat.index for seat in seats]
        assert acted == sorted(set(acted))
        assert len(acted) == 1 or game.simultaneous
        for body in referee.settings(), *map(referee.view, referee.acting):
            assert frames_in(encode_frame(b"turn", body)) == [(b"turn", body)]
            assert winner_in(body) is None or game.name == "engine"

    for seats in seat_counts(game):
        for seed in SEEDS[:1] if game.name == "openspiel" else SEEDS:
            turns.clear()
            result = play(game, seats, seed, listeners=[on_turn])
            assert turns == sorted(turns)
            assert 0 < result.turns <= min(turns[-1], MOST_TURNS)
            ranks = [player.rank for player in result.players]
            assert ranks == [1 + sum(other < rank for other in ranks) for rank in ranks]
            assert result.winner in (None, ranks.index(1) + 1)
            assert [player.status for player in result.players] == ["ok"] * seats


def test_a_seed_gives_one_game_and_seeds_differ(game):
    def history(seed):
        turns = []
        play(
            game,
            seat_counts(game)[-1],
            seed,
            listeners=[lambda _, referee, __, actions: turns.append((referee.record(), actions))],
        )
        return msgspec.json.encode(turns)

    first = history(0)
    assert first == history(0)
    # Some of OpenSpiel's games can go in only four ways.
    assert any(history(seed) != first for seed in range(1, 30))


def test_each_built_in_bot_and_a_frames_program_can_play(game):
    for bot in PROGRAM, *(BotSpec(name, "builtin", (name,)) for name in game.bots):
        is_slow = bot.name == "search" and "transcript" in game.parts
        player = play(game, seat_counts(game)[0], 1, bot, 6 if is_slow else MOST_TURNS).players[0]
        assert (player.status, player.moves > 0) == ("ok", True), bot.name


def test_a_bot_that_never_moves_is_last_and_spoils_nothing(game, tmp_path):
    for seats in seat_counts(game):
        absent, *others = play(
            game, seats, 1, ABSENT, audiences=recording_to(tmp_path / "game.jsonl")
        ).players
        assert (absent.status, absent.rank) == ("crashed", seats)
        assert {player.status for player in others} == {"ok"}
        assert list(Playback(tmp_path / "game.jsonl"))


def test_its_replay_is_verified_and_shown(game, tmp_path):
    path = tmp_path / "game.jsonl"
    result = play(game, seat_counts(game)[-1], 2, audiences=recording_to(path))
    replay = read_replay(path)
    assert (replay.game, replay.result) == (game.name, result)
    recording = read_recording(path)
    last = recording.frame(recording.turns)
    assert (
        last.scene
        or last.picture
        or last.views
        or (last.acts and all(act.shown for act in last.acts))
    )
    assert recording.about().title == game.title

    *lines, end = path.read_text().splitlines()
    false = replace(result, winner=2 if result.winner == 1 else 1)
    path.write_text("\n".join([*lines, msgspec.json.encode(End(false)).decode()]))
    with pytest.raises(ValueError, match="the result differs"):
        read_replay(path)
    lines.remove(next(line for line in lines if line.startswith('{"type":"turn"')))
    path.write_text("\n".join([*lines, end]))
    with pytest.raises(ValueError, match=r"(turn 1|the result) differs"):
        read_replay(path)
