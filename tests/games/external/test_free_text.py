"""A game that raises on one seat's free text puts that seat out, and no other."""

import shlex

import pytest

from bomber import BomberError, read_replay, run_match
from harness import bomber, json_lines, unix_only

pytestmark = unix_only

GAME = """\
from bomber import GameState
class Sums(GameState):
    seats = range(2, 5)
    def __init__(self, seats, random): self.sums, self.turn, self.kept = [0] * seats, 0, []
    def acting(self):
        seats = range(len(self.sums)) if self.turn < 6 else []
        return seats if self.simultaneous else seats[self.turn % len(self.sums):][:1]
    def view(self, seat): return f"TURN {self.turn}"
    def scores(self): return self.sums
    def play(self, actions):
        self.turn += 1
        for seat, text in actions.items():
            self.sums[seat] += 100
            self.take(seat, text)
    def take(self, seat, text): self.sums[seat] += int(text or self.passed)
    passed = "not a number"
"""
AT_ONCE, PASSING = "simultaneous = True", "may_pass = True; passed = 0"
OWN_CARDS = "def take(self, seat, text): [f'{seat}' + 'ab'[self.turn - 1]].remove(text)"
LAST_WORD = "def take(self, seat, text): int(text.lower().split()[-1])"
KEPT = "def take(self, n, t): self.kept += t.split()[:1]; self.turn > 5 and [*map(int, self.kept)]"
# The first seat's text is read only if the second seat calls it.
CALLED = "def take(self, seat, text): self.kept.append(text); text == 'call' and {}"


def says(*texts):
    """A bot that gives these in turn, and then keeps to the last. At `exit` it does so."""
    answer = 'printf "START action\\n$1\\nSTOP action\\n"; [ $# -gt 1 ] && shift'
    loop = f'while read a _; do [ "$a" = TURN ] && {{ [ "$1" = exit ] && exit; {answer}; }}; done'
    return f"frames:{shlex.join(['sh', '-c', loop, 'bot', *map(str, texts)])}"


def play(folder, lines, *bots):
    (folder / "game.py").write_text(GAME + "".join(f"    {line}\n" for line in lines))
    result = run_match(str(folder / "game.py"), bots, move_ms=0, replay=folder / "replay")
    assert read_replay(folder / "replay").result == result
    return result


@pytest.mark.parametrize(
    ("lines", "bots", "ranks"),
    [
        ([], [says("resign"), says(1)], [2, 1]),
        ([], [says(1), says(9, "resign")], [1, 2]),
        ([AT_ONCE], [says(1), says("resign")], [1, 2]),
        ([AT_ONCE], [says(1), says(2), says(9, "resign")], [1, 1, 3]),
        ([], [says(1), says(2), says(9, "exit")], [1, 1, 3]),
        ([AT_ONCE], [says(1), says(2), says(9, "exit"), says(9, "exit")], [1, 1, 3, 3]),
        ([PASSING], [says(1), says(2), says("resign")], [2, 1, 3]),
        ([AT_ONCE], [says("resign"), says("resign"), says(1)], [2, 2, 1]),
        ([KEPT], [says("junk x", 1), says(2)], [2, 1]),
        (
            [AT_ONCE, "def take(self, n, text): n and int(text)"],
            [says("pass"), says("pass")],
            [1, 2],
        ),
        ([], [says(1), says("it's")], [1, 2]),
        ([LAST_WORD], [says("bid 9"), says(1, "1 B")], [1, 2]),
        ([LAST_WORD], [says("bid 9"), says(1, "bid")], [1, 2]),
        ([AT_ONCE, OWN_CARDS], [says("0a", "0b"), says("1a", "junk")], [1, 2]),
        (
            ["def take(self, seat, text): assert text not in self.kept; self.kept.append(text)"],
            [says(1, 3), says(2, 2)],
            [1, 2],
        ),
    ],
)
def test_the_seat_is_out_and_last(tmp_path, lines, bots, ranks):
    players = play(tmp_path, lines, *bots).players
    assert [player.rank for player in players] == ranks
    assert [player.status != "ok" for player in players] == [r == max(ranks) for r in ranks]


def test_the_others_go_on_from_before_the_exception(tmp_path):
    result = play(tmp_path, [AT_ONCE, PASSING], says(1), says(2), says("resign"))
    assert [player.score for player in result.players][:2] == [606, 612]


@pytest.mark.parametrize(
    ("lines", "bots"),
    [
        (["def take(self, seat, text): 1 / (3 - self.turn)"], [says(1), says(2)]),
        (["def take(self, seat, text): int(text); misspelt"], [says(1), says(2)]),
        ([AT_ONCE, "def take(self, seat, text): int(text) / (3 - self.turn)"], [says(1), says(2)]),
        (["def take(self, seat, text): [0, 0, 0][self.turn + 0 * int(text)]"], [says(1), says(2)]),
        ([CALLED.format("'ab'[int(self.kept[-2])]")], [says(1, 99), says("call")]),
        # Whether the first seat's word or the second's call is wrong cannot be told.
        *(
            ([CALLED.format(f"int(self.kept[-2][{part}])")], [says(text), says("call")])
            for part, text in [
                (":", "junk"),
                (":", "it's"),
                (1, "ax"),
                ("1:", "a"),
                (":4", "call+"),
            ]
        ),
        (  # The first seat's text is read only in the second seat's turn.
            ["def take(self, n, text): self.kept[:0] = [text]; n and '123'[int(self.kept[1])]"],
            [says(99), says(2)],
        ),
    ],
)
def test_nobody_is_blamed_for_what_may_not_be_its_doing(tmp_path, lines, bots):
    with pytest.raises(BomberError, match="the game failed on turn"):
        play(tmp_path, lines, *bots)


def test_the_host_is_shown_the_exception_and_the_entrant_only_its_kind(tmp_path):
    (tmp_path / "game.py").write_text(GAME)
    match = "match", "game.py", says("resign"), says(1), "--games", 2, "--workers", 1
    done = bomber(*match, "--out", "out", "--json", cwd=tmp_path)
    *results, summary = json_lines(done.stdout)
    assert (done.returncode, summary["losses"], summary["failed"]) == (0, 2, 0)
    assert done.stderr.count("game.py:15: ") == done.stderr.count("invalid literal") == 2
    assert results[0]["players"][0]["fault"] == "the game raised ValueError on its action 'resign'"
