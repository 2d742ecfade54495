"""Every kind of seat at the built-in games, through `run_match`."""

import shlex
import socket
from contextlib import ExitStack, closing

import psutil
import pytest

from bomber.errors import InputError
from bomber.games.bomberman.game import BombermanGame
from bomber.games.choice import parse_bot
from bomber.games.u3t.game import U3tGame
from bomber.match.admission import check_spec
from bomber.match.journal import Journal
from bomber.match.run import make_match, run_match
from bomber.match.seat import Context
from bomber.match.spec import Clock, MatchSpec
from bomber.system.reactor import READ, Reactor
from harness import BOMBER, bomber, json_lines
from programs import program

OURS = shlex.quote(BOMBER)
SMALL = BombermanGame(width=9, height=9)
PATIENT = Clock(move_ms=30_000, startup_ms=30_000, nodes=200)


def play(game, *bots, clock=PATIENT, **fields):
    spec = MatchSpec(game, tuple(map(parse_bot, bots)), 1, clock, **fields)
    check_spec(spec)
    return run_match(spec)


def statuses(result):
    return [player.status for player in result.players]


@pytest.fixture
def script(tmp_path):
    return lambda code: program(tmp_path / "bot.py", code)


def test_a_u3tp_engine_meets_a_frames_bot_after_an_opening():
    result = play(U3tGame(opening_plies=3), f"frames:{OURS} bot random", f"u3tp:{OURS} u3tp")
    assert (statuses(result), result.winner) == (["ok", "ok"], 2)


def test_an_engine_that_speaks_only_the_simple_protocol_plays(script):
    relay = script(f"""
        engine = subprocess.Popen([{BOMBER!r}, 'u3tp'], stdin=subprocess.PIPE, text=True, bufsize=1)
        for line in sys.stdin:
            if line != 'u3tp\\n':
                engine.stdin.write(line)
    """)
    result = play(U3tGame(), f"u3tp:{relay}", "random")
    assert (statuses(result), result.winner) == (["ok", "ok"], 1)


def test_a_codingame_bot_meets_the_built_in_search(script):
    first_legal = script("""
        while input():
            print([input() for _ in range(int(input()))][0], 'a comment')
    """)
    result = play(U3tGame("codingame"), f"codingame:{first_legal}", "search")
    assert (statuses(result), result.winner) == (["ok", "ok"], 2)


@pytest.mark.parametrize(
    ("reply", "status"),
    [("print('bestmove 00')", "illegal"), ("sys.exit(1)", "crashed"), ("pass", "timeout")],
)
def test_any_fault_loses_a_game_of_u3t(script, reply, status):
    engine = script(f"print('u3tpok')\nfor line in sys.stdin:\n if line == 'go\\n': {reply}")
    clock = Clock(move_ms=50 if status == "timeout" else 30_000)
    result = play(U3tGame(), f"u3tp:{engine}", "random", clock=clock)
    assert (statuses(result), result.winner) == ([status, "ok"], 2)


@pytest.mark.parametrize(("game", "protocol"), [(U3tGame(), "u3tp"), (SMALL, "tcp")])
def test_a_program_that_never_greets_is_not_started_and_forfeits(game, protocol):
    clock = Clock(startup_ms=50)
    result = play(game, f"{protocol}:sleep 99", "random", clock=clock, faults_last=True)
    assert (statuses(result), result.winner) == (["not_started", "ok"], 2)


def test_four_kinds_of_bomberman_bot_share_a_game():
    bots = (
        f"tcp:{OURS} bot simple --connect {{host}}:{{port}}",
        f"frames:{OURS} bot simple",
        f"frames-full:{OURS} bot simple",
        "search",
    )
    result = play(SMALL, *bots, max_turns=40)
    assert statuses(result) == ["ok"] * 4
    assert all(player.moves > 5 and not player.missed for player in result.players)


def test_a_tcp_client_that_crashes_is_reported_with_its_exit_code(script):
    client = script("""
        import socket
        socket.create_connection((sys.argv[1], int(sys.argv[2]))).recv(9)
        os._exit(4)
    """)
    result = play(SMALL, f"tcp:{client} {{host}} {{port}}", "idle", max_turns=5)
    assert (statuses(result)[0], result.players[0].fault) == ("crashed", "exited with code 4")


def test_a_tcp_clients_late_line_gives_way_to_the_one_that_follows(script):
    client = script("""
        import socket
        connection = socket.create_connection((sys.argv[1], int(sys.argv[2])))
        updates = filter(bytes.strip, connection.makefile('rb'))
        for _, lines in zip(updates, [b'', b'left\\nright\\n', b'', b'up\\n', b'']):
            connection.sendall(lines)
    """)
    actions = []
    bots = parse_bot(f"tcp:{client} {{host}} {{port}}"), parse_bot("idle")
    spec = MatchSpec(SMALL, bots, clock=Clock(move_ms=500), max_turns=4)
    run_match(spec, listeners=[lambda *turn: actions.append(turn[-1][0])])
    assert actions == [None, "right", None, "up"]


def test_a_tcp_bot_that_never_connected_leaves_its_reactor_usable():
    spec = MatchSpec(SMALL, (parse_bot("tcp:true"), parse_bot("idle")), max_turns=1)
    with closing(Reactor()) as reactor, ExitStack() as cleanup:
        context = Context(reactor, Journal(lambda *said: None), PATIENT, spec.limits)
        match = make_match(context, spec, SMALL.referee(2, 0), None, [], lambda _: reactor.stop())
        with closing(match):
            match.start()
            reactor.run()
        assert match.seats[0].status == "crashed"
        for _ in range(20):  # these take the numbers of the game's descriptors
            reactor.watch(cleanup.enter_context(socket.socket()).fileno(), READ, print)


def test_games_leave_no_file_or_process_behind(script):
    host = psutil.Process()
    before = host.num_fds(), host.children()
    play(SMALL, f"frames:{script('pass')}", "tcp:true", "search", "frames:./absent", max_turns=3)
    assert (host.num_fds(), host.children()) == before


@pytest.mark.parametrize(
    ("game", "bots", "message"),
    [
        (U3tGame(), ["random"] * 3, "takes 2 bots"),
        (U3tGame(), ["random", "simple"], "no bot 'simple'"),
        (SMALL, ["idle", "u3tp:true"], "cannot play Bomberman"),
    ],
)
def test_a_bot_that_does_not_fit_the_game_is_refused(game, bots, message):
    with pytest.raises(InputError, match=message):
        play(game, *bots)


def test_a_crash_is_noted_in_its_own_turn_though_the_rest_play_at_once(tmp_path):
    bots = "simple", "frames:sh -c 'exec >&-; sleep 0.1; exit 3'"
    done = bomber("match", "bomberman", *bots, "--games", 1, "--workers", 1, "--out", tmp_path)
    _, first, *_ = json_lines((tmp_path / "replays" / "000001.jsonl").read_text())
    assert (first["type"], done.returncode) == ("note", 0)
    assert "crashed: exited with code 3" in first["text"]


def test_a_u3tp_engine_with_no_limit_at_all_still_moves():
    limits = "--move-ms", 0, "--max-turns", 2, "--games", 1, "--workers", 1, "--json"
    done = bomber("match", "u3t", "u3tp:bomber u3tp", "random", *limits, timeout=60)
    assert [player["moves"] for player in json_lines(done.stdout)[0]["players"]] == [1, 1]
