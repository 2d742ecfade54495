"""The built-in `search` in a user's game."""

import pytest
from games.external.user_games import pile, says

from bomber import BomberError, read_replay, run_match

# Whoever takes the ninth counter wins. The first seat does, if it always leaves a multiple of four.
NIM = """
    has_secrets = False
    def scores(self):
        return [(self.turn + seat) % 2 for seat in range(2)]
    """
# One seat calls forty throws of a coin. `__init__` must set `self.throw`.
COINS = """
    seats, has_secrets = 1, False
    def __init__(self, seats, random):
        import numpy, random as module
        self.taken, self.turn, self.throws = [0], 0, ""
        self.throw = {}
    def acting(self):
        return [0] if self.turn < 40 else []
    def legal_moves(self, seat):
        return "H", "T"
    def play(self, actions):
        self.throws += "HT"[int(self.throw() < 0.5)]
        self.taken[0] += actions[0] == self.throws[-1]
        self.turn += 1
    def facts(self):
        return dict(throws=self.throws)
    """


def test_it_finds_the_winning_line_and_a_seed_repeats_its_game(tmp_path):
    def moves(seed):
        bots = "search", "random"
        assert run_match(game, bots, seed=seed, nodes=300, replay=tmp_path / "r").winner == 1
        return read_replay(tmp_path / "r").actions

    game = pile(tmp_path, NIM)
    games = [moves(seed) for seed in (0, 1, 2, 3, 0)]
    assert {game[0][0] for game in games} == {"1"}
    assert games[0] == games[-1]


def test_it_plays_beside_a_program_on_a_clock(tmp_path):
    result = run_match(
        pile(tmp_path, NIM), ["search", says("3")], clocks=[{"move_ms": 20}], move_ms=30_000
    )
    assert [player.status for player in result.players] == ["ok", "ok"]


def test_it_seeks_the_highest_score_up_to_the_limit_on_turns(tmp_path):
    game = pile(tmp_path, "seats, has_secrets, max_turns = 1, False, 2")
    assert run_match(game, ["search"], nodes=50).players[0].score == 6


@pytest.mark.parametrize(
    "throw",
    [
        "random.random",
        "module.Random(random.random()).random",
        "numpy.random.default_rng(random.getrandbits(30)).random",
        "numpy.random.RandomState(random.getrandbits(30)).random",
        "lambda: COIN.random(); globals()['COIN'] = random",
    ],
)
def test_it_neither_foresees_nor_changes_a_later_throw(tmp_path, throw):
    game = pile(tmp_path, COINS.format(throw))
    searched, guessed = (run_match(game, [bot], nodes=4) for bot in ("search", "random"))
    assert searched.facts == guessed.facts
    assert searched.players[0].score < 32


def test_it_would_use_what_it_could_foresee(tmp_path):
    """The control for the test above: a stack of coins that lies ready is a secret."""
    game = pile(
        tmp_path,
        COINS.format("[random.random() for _ in range(40)].pop").replace("40 else", "3 else"),
    )
    assert run_match(game, ["search"], nodes=40).players[0].score == 3


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("", "it may have secrets; .* set `has_secrets = False`"),
        ("has_secrets = None", "it may have secrets"),
        ("has_secrets, simultaneous = False, True", "simultaneous moves are secrets"),
        ("has_secrets, legal_moves = False, GameState.legal_moves", "does not list its moves"),
    ],
)
def test_it_plays_only_a_game_that_says_it_has_no_secrets(tmp_path, more, words):
    with pytest.raises(ValueError, match=f"Pile has no bot 'search', since .*{words}"):
        run_match(pile(tmp_path, more), ["search", "search"])


@pytest.mark.parametrize(
    ("init", "words"),
    [
        ("self.taken = [0, 0]; self.f = lambda: self", "the game cannot be copied"),
        ("type(self).taken = [0, 0]", "keep all its state in `self`"),
    ],
)
def test_a_game_that_cannot_be_copied_fails_and_is_not_spoilt(tmp_path, init, words):
    game = pile(tmp_path, f"has_secrets = False\ndef __init__(self, *_): self.turn = 0; {init}")
    with pytest.raises(BomberError, match=f"while `search` looked ahead .*{words}"):
        run_match(game, ["search", "random"], nodes=5)


@pytest.mark.parametrize("first", ["sides.RED", "sides.BOTH[0]", "sides.Side.OWN", "self.OWN"])
def test_its_copies_share_the_games_constants(tmp_path, first):
    sides = "class Side: pass\nRED, BOTH, Side.OWN = Side(), (Side(), Side()), Side()"
    (tmp_path / "sides.py").write_text(sides)
    more = f"""{NIM}
    global sides; import sides
    OWN = sides.Side()
    def __init__(self, seats, random):
        self.taken, self.turn, self.side = [0, 0], 0, {first}
    def legal_moves(self, seat):
        assert self.side is {first}
        return [1, 2, 3]
    """
    assert run_match(pile(tmp_path, more), ["search", "random"], nodes=300).winner == 1
