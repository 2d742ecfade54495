"""What must hold of each parser, whatever it reads.

A target takes bytes, and is true if the parser accepted them. Any exception is a finding. It may
write in the working directory, and it never starts a command that it reads.
"""

import gzip
import random
import shlex
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import msgspec

from bomber._core import (
    BOMBERMAN_CELL_NAMES,
    Bomberman,
    FrameReader,
    LineReader,
    Random,
    U3t,
    bomberman_full_turn,
    bomberman_playouts,
    bomberman_simple_move,
    decode_action,
    encode_frame,
    winner_in,
)
from bomber.api.replays import read_replay
from bomber.contest.plan import Plan
from bomber.contest.tournament_file import read_tournament
from bomber.errors import BomberError, InputError, ProtocolError
from bomber.games.bomberman import frames as bomberman_frames
from bomber.games.bomberman.client.updates import Refusal, Tracker, decode_update
from bomber.games.bomberman.game import SAMPLE, BombermanGame
from bomber.games.bomberman.maps import read_map
from bomber.games.bomberman.referee import BombermanReferee
from bomber.games.bomberman.rules import CLASSIC, MODERN, load_rules
from bomber.games.bomberman.server.tokens import joiner, read_tokens
from bomber.games.bomberman.tcp import wire as bombertcp
from bomber.games.external.engine.config import read_config
from bomber.games.registry import decode_game
from bomber.games.u3t import codingame, u3tp
from bomber.games.u3t.engine.options import EngineOptions
from bomber.games.u3t.engine.state import Engine
from bomber.games.u3t.game import U3tGame
from bomber.games.u3t.referee import U3tReferee, position_from_view
from bomber.match.pictures import parse_picture
from bomber.match.referee import IllegalActionError
from bomber.replay.playback import MismatchError, Playback
from bomber.text import printable

AWKWARD_WORDS = [
    *(b"%d" % number for number in (-1, 0, 1, 2, 3, 5, 255, 256, 2**31, 2**63, 2**64, -(2**64))),
    *rb'"" "\u0000" "\u001b" "\n" "\ud800" [] {} null true 1e999 nan'.split(),
    *(letter.encode() for letter in "\0\t\r\v\x1b\x85\xa0\xb2\u0130\u0663\u2028\ufeff"),
    b"\xff",
]
TARGETS = {}
SYMBOLS = {name: symbol for symbol, name in BOMBERMAN_CELL_NAMES.items()}

REPLAYS = Path(__file__).parent.parent / "replay" / "version-1"
MAP = b"#######\n#1.RB3#\n#b#X#k#\n#4Kr.2#\n#######\n"


def target(*seeds):
    def register(check):
        TARGETS[check.__name__] = check, seeds
        return check

    return register


def chunkings(data):
    """The stream whole, by lines, by bytes and cut at random."""
    cuts = sorted({0, len(data), *random.Random(data).choices(range(len(data) + 1), k=4)})
    return (
        [data] if data else [],
        data.splitlines(keepends=True),
        [data[at : at + 1] for at in range(len(data))],
        [data[start:end] for start, end in pairwise(cuts)],
    )


def read_file(read, data, name="input"):
    """What `read` makes of the file, or None if it refuses it in one plain line with the place."""
    Path(name).unlink(missing_ok=True)  # overwriting a file waits for the disk
    Path(name).write_bytes(data)
    try:
        return read(Path(name))
    except (InputError, MismatchError) as error:
        message = str(error)
    assert message.startswith(f"{name}:"), message
    assert message == printable(message), message
    return None


def play_on(game):
    """The core and a bot can go on from `game`."""
    for seat in game.living():
        bomberman_simple_move(game, seat, Random(0))
    bomberman_playouts([game.copy()], 0, game.turn + 40)


def cut_frames(chunks, limit):
    frames, strays = [], []
    reader = FrameReader(lambda *frame: frames.append(frame), strays.append, limit)
    try:
        for chunk in (*chunks, b""):
            reader.feed(chunk)
    except ProtocolError:
        return frames, None
    return frames, b"".join(strays)


@target(
    b"START action\nU\nSTOP action\n",
    b"START turn 1 2\n5 5\nWINNER -1\nSTOP turn 1 2\nSTART players\n2\nSTOP players\n",
    b"hello\nSTOP\n START  action 1\t2 \r\n\r\n a\r\nSTOPS\nSTOP\r\nSTART b\nSTOP b",
)
def frames(data):
    first, *others = (cut_frames(chunks, 100) for chunks in chunkings(data))
    assert all(other == first for other in others)
    for label, body in first[0]:
        winner_in(body)
        with suppress(ProtocolError):
            action = decode_action(body) or ""
            assert not any(
                line.strip().startswith(("START", "STOP")) for line in action.splitlines()
            )
        (again,), strays = cut_frames([encode_frame(label, body)], 1000)
        assert (again[0], again[1].split(), strays) == (label, body.split(), b"")
    return first[0]


def shown(rules, settings, turn):
    """A game's settings, and turns with bombs, flames and refills, with a blank line after each."""
    game = Bomberman.from_map(rules, 2, ["#######", "#1...R#", "#.#.#b#", "#R...2#", "#######"])
    bodies = [settings(game)]
    for moves in [5, 5], [4, 3], [4, 3], [2, 1], *[[0, 0]] * 20:
        if not game.over:
            game.step(moves)
            bodies.append(turn(game.view(0)))
    return b"\n".join([*bodies[:3], bodies[-1]])


@target(
    shown(CLASSIC, bomberman_frames.full_settings, bomberman_full_turn),
    shown(
        msgspec.structs.replace(MODERN, view_radius=2, refill_time=5, kick=True, close_start=9),
        bomberman_frames.full_settings,
        bomberman_full_turn,
    ),
    shown(SAMPLE.rules, bomberman_frames.sample_settings, bomberman_frames.sample_turn),
    b"RULES codingame\n\n" + U3tReferee(U3tGame("codingame", 30), 0).view(0),
)
def turns(data):
    """The bodies of both games' frames, as a bot reads them."""
    settings, *bodies = data.split(b"\n\n")
    try:
        if settings.startswith(b"RULES"):
            return [position_from_view(settings, body).perft(2) for body in bodies]
        reader = bomberman_frames.TurnReader(settings)
        games = [reader.read(body) for body in bodies]
    except ValueError:
        return None
    for game in games:
        play_on(game)
        again = bomberman_frames.TurnReader(bomberman_frames.full_settings(game))
        text = bomberman_full_turn(game)
        assert bomberman_full_turn(again.read(text)) == text
    return games


def first_updates(rules):
    game = Bomberman.from_map(rules, 2, ["#####", "#1.R#", "#.#b#", "#..2#", "#####"])
    encoder, lines = bombertcp.update_encoder(game, 200), []
    for moves in [5, 5], [4, 3]:
        game.step(moves)
        lines.append(encoder.encode(0))
    return b"".join(lines)


@target(first_updates(CLASSIC), first_updates(MODERN))
def tcp_updates(data):
    """As our client reads them. The core's reading of a board is checked against msgspec's."""
    tracker = None
    for line in data.split():
        try:
            update = decode_update(line)
            if isinstance(update, Refusal):
                return None
            tracker = tracker or Tracker(update)
            game = tracker.read(update, 0)
        except (ValueError, IndexError, OverflowError, RecursionError):
            return None
        with suppress(ValueError, RecursionError):
            board = msgspec.json.decode(line)["Board"] if line.count(b'"Board"') == 1 else None
            columns = msgspec.convert(board, list[list[dict[str, str]]])
            if b"\\" not in line:
                cells = [[SYMBOLS.get(cell.get("Name"), "?") for cell in each] for each in columns]
                assert update.rows == ["".join(row) for row in zip(*cells, strict=True)]
        play_on(game)
    return tracker


def late_position():
    referee = U3tReferee(U3tGame(opening_plies=40), 1)
    while referee.acting:
        referee.play([u3tp.MOVE_NAMES[referee.position.legal_moves()[0]]])
    *moves, last = referee.history
    return f"position startpos moves {' '.join(moves)}\ngo\nmove {last}\ngo\ndebug\n".encode()


@target(
    b"u3tp\nmove 55\nsetconstraint -time total 45m+30s-1s -node count 50\ngo\ndebug\nperft 2\n",
    b"u3tp-simple\nsetconstraint -time custom 1/1.5h+3s,2/1d,30m -node speed 5\ngo\ngo\nponder\n",
    b"setoption -Threads 2 -Hash 1 -MultiPV 3 -Skill 3 -Seed 9 -MoveOverhead 0\ngo\ninfo\nclear\n",
    b"setconstraint -time inf -node inf\nsetconstraint -time move 9ms\nhelp\nhelp go\nsetoption\n",
    b"position -notation custom %b\nsetoption -Rules codingame\ngo\nperft 7\nstop\nquit\n"
    % U3tReferee(U3tGame(opening_plies=40), 0).position.text().encode(),
    b"setconstraint -depth 2\ngo -moves 55 11\nponder -moves 55\neval\nperft 2 -divide\n",
    late_position(),
)
def u3tp_commands(data):
    output = []
    engine = Engine(EngineOptions(hash=1), output.append)

    def state():
        engine.execute(u3tp.Bare("info"))
        engine.execute(u3tp.Bare("debug"))
        return output.pop() + output.pop()

    refused = 0
    for line in data.decode(errors="replace").split("\n")[:20]:
        try:
            command = u3tp.parse_command(line)
        except ValueError:
            refused += 1
            continue
        before = state()
        try:
            job = command and engine.execute(command)
        except (ValueError, BomberError):
            assert state() == before
            refused += 1
            continue
        if isinstance(command, u3tp.Perft):
            assert command.depth > 3 or job.run().splitlines()[-1].startswith("nodes ")
        elif job:
            job.stop.set()
            word = job.run().splitlines()[-1].removeprefix("bestmove ").split()[0]
            legal = U3t.from_text(before.partition("\nposition ")[2][:82]).legal_moves()
            assert u3tp.parse_move(word) in legal if legal else word == "none"
    return not refused


@target(b"u3tpok\ninfo depth 1\nbestmove 55\n51 -0.12\r\n0 0 hello\n")
def u3t_replies(data):
    """What the host reads from u3tp engines and CodinGame bots."""
    referee = U3tReferee(U3tGame(), 0)
    for line in data.decode(errors="replace").split("\n"):
        move = u3tp.parse_reply(line)
        assert not (move and u3tp.is_handshake_reply(line))
        with suppress(ValueError):
            move = codingame.parse_move(line)
            assert move in u3tp.MOVE_NUMBERS
        if move and referee.acting:
            try:
                referee.play([move])
            except IllegalActionError:
                assert referee.outcome().winner == 2 - referee.position.to_move
                return False
            assert referee.history[-1] == move
    return referee.history


@target(MAP, b"\xef\xbb\xbf\r\n #####\r\n#1.2#\r\n#.R.#\r\n#...#\r\n##### \r\n")
def maps(data):
    for players, rules in (2, CLASSIC), (4, msgspec.structs.replace(MODERN, close_start=2)):
        rows = read_file(lambda path, players=players: read_map(path, players), data)
        if not rows:
            return players > 2
        game = BombermanReferee(BombermanGame(rules, rows=rows), players, 0).game
        unused = str.maketrans(dict.fromkeys("1234"[players:], "."))
        assert game.rows(hidden=True) == tuple(row.translate(unused) for row in rows)
        play_on(game)
        msgspec.json.decode(bombertcp.update_encoder(game, 200).encode(0, "playing"))
    return True


def short_replay(game, *turns, ranks, reason, status="ok"):
    """Short, so that most changes fall on the header or the result."""
    players = [
        {"seat": seat, "name": "a", "rank": rank, "status": status, "missed": 0, "moves": 0}
        for seat, rank in enumerate(ranks, 1)
    ]
    winner = 1 if reason == "winner" else None
    header = {"type": "header", "format": "bomber-replay", "version": 1, "game": game, "seed": 0}
    header |= {"players": ["a"] * len(ranks), "clock": {}, "max_turns": 0, "forfeits": True}
    result = {"winner": winner, "turns": 0, "reason": reason, "seed": 0, "players": players}
    note, end = {"type": "note", "seat": 0, "text": ""}, {"type": "end", "result": result}
    return msgspec.json.Encoder().encode_lines([header, *turns, note, end])


ON_A_MAP = short_replay(
    BombermanGame(MODERN, rows=tuple(MAP.decode().split())), ranks=(1, 1), reason="interrupted"
)
TOLD = {"type": "turn", "turn": 1, "actions": [None], "think_us": [0], "state": "WINNER 1"}


@target(
    *(path.read_bytes() for path in sorted(REPLAYS.iterdir())),
    ON_A_MAP,
    gzip.compress(ON_A_MAP, mtime=0),
    short_replay(U3tGame(), ranks=(1, 1), reason="interrupted", status="crashed"),
    short_replay(
        {"name": "engine", "command": []},
        *(TOLD | {"seats": [seat]} for seat in (1, 2)),
        ranks=(1, 2),
        reason="winner",
    ),
)
def replays(data):
    name = "input.gz" if data.startswith(b"\x1f\x8b") else "input"
    events = read_file(lambda path: list(Playback(path)), data, name)
    try:
        replay = read_replay(name)
    except ValueError:
        assert events is None
        return False
    assert events is not None
    if replay.game != "engine":
        assert len(list(replay.states())) == len(replay.moves) + 1
    if result := replay.result:
        assert 0 <= result.turns <= len(replay.actions)
        assert [player.seat for player in result.players] == [*range(1, len(replay.players) + 1)]
        assert result.seed == replay.seed
    return True


def rule_file(rules):
    values = msgspec.structs.asdict(rules)
    return "".join(f"{name} = {value}\n" for name, value in values.items()).lower().encode()


@target(rule_file(MODERN), b'# contest\r\npreset = "Modern"\r\n"Teams" = true\r\nfuse = 0x4\r\n')
def rules(data):
    def read(path):
        return load_rules(str(path))

    if found := read_file(read, data):
        assert read_file(read, rule_file(found)) == found
        play_on(Bomberman.generate(found, 4, 9, 9, 0))
    return found


ENTRANTS = b'[[entrants]]\nname = "a"\nbot = "random"\n[[entrants]]\nbot = "frames:sh \'a b\'"\n'


@target(
    b'game = "u3t"\nrules = "codingame"\nopening_plies = 2\nformat = "gauntlet"\n'
    b'challengers = ["a"]\n[clock]\ntotal_ms = 9\nincrement_ms = 1\n' + ENTRANTS,
    b'game = "bomberman"\nformat = "swiss"\nrounds = 1\nsize = "9x9"\nrules = "modern"\nseed = 1\n'
    b"seats = 2\ngames = 4\n[limits]\nframe_mb = 1\n" + ENTRANTS,
    b'game = "bomberman"\nmap = "map"\nformat = "round-robin"\nmax_turns = 9\n' + ENTRANTS,
    b'game = "engine:sh"\nformat = "knockout"\ntiebreaks = 1\naction_label = "auto"\n'
    b'folders = { path = "class", bot = "frames:sh" }\n'
    b'entrants = [{ folder = "class/ann", bot = "frames:sh" }]\n',
)
def tournaments(data):
    if not Path("map").exists():
        Path("map").write_bytes(MAP)
        for name in "ann", "bob", ".git":
            Path("class", name).mkdir(parents=True)
    plan = read_file(
        lambda path: read_tournament(path, {"sandbox": False, "seed": 0}, lambda warning: None)[0],
        data,
    )
    if plan:
        assert (
            msgspec.json.decode(msgspec.json.encode(plan), type=Plan, dec_hook=decode_game) == plan
        )
    return plan


@target(b"# league\nsh engine.sh\r\n\n\tsh \"a b\" 'c' d\\ e # seat 1\nbomber bot C#/x\n")
def configs(data):
    def read(path):
        return read_config(path, 4)

    if config := read_file(read, data):
        engine, bots = config
        lines = [shlex.join(engine), *(bot.name for bot in bots)]
        assert read_file(read, "\n".join(lines).encode()) == config
    return config


@target(b"# class\nann s3cret\r\n\n  bob\thunter2 \n")
def token_files(data):
    tokens = read_file(read_tokens, data)
    for name, token in (tokens or {}).items():
        assert joiner(f"join {name} {token}".encode(), tokens) == name
    return tokens


def cut_lines(chunks):
    reader = LineReader(40)
    try:
        return [line for chunk in chunks for line in reader.feed(chunk)]
    except ProtocolError:
        return None


@target(b"join ann s3cret\r\nup\n down \r\n\nleft\nright\nbomb\n")
def tcp_lines(data):
    lines, *others = map(cut_lines, chunkings(data))
    assert all(other == lines for other in others)
    assert (lines is None) == (max(map(len, data.split(b"\n"))) > 40)
    for line in lines or ():
        assert bombertcp.parse_move(line) in (None, line.strip().decode(errors="replace"))
        try:
            name = joiner(line, {"ann": "s3cret"})
        except ValueError:
            continue
        assert (name, b"s3cret" in line) == ("ann", True)
    return lines


@target(
    "ROW .X#\nPIECE X 1\nrect 0 1 2.5 3 #fff\nLINE 0 0 1 1 red\nCARD 4 0 Q♥\nTEXT 0 3 a\n".encode()
)
def scenes(data):
    try:
        shapes = parse_picture(data.decode(errors="replace"))
    except ValueError:
        return None
    numbers = [value for shape in shapes for value in shape if isinstance(value, float)]
    assert all(abs(number) <= 1e6 for number in numbers)
    assert parse_picture("\n".join(" ".join(map(str, shape)) for shape in shapes)) == shapes
    return shapes
