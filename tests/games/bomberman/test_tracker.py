"""The game that a client rebuilds from updates, against the server's own view."""

import pytest
from bomberman_play import random_game, random_turns, stage

from bomber._core import Bomberman
from bomber.games.bomberman.bots import make_bot
from bomber.games.bomberman.client.updates import Tracker, decode_update
from bomber.games.bomberman.moves import LETTERS, MOVE_OF_ACTION, Move
from bomber.games.bomberman.rules import CLASSIC, MODERN
from bomber.games.bomberman.tcp.wire import update_encoder


class Client:
    def __init__(self, game):
        self._encoder = update_encoder(game, 200)
        self._tracker = Tracker(self._update())
        self.read(Move.STAY)

    def _update(self):
        return decode_update(self._encoder.encode(0, "playing"))

    def read(self, sent):
        return self._tracker.read(self._update(), sent)


def follow(game, *scripts, skipped=()):
    """The client's game after each seat's letters are played."""
    client = Client(game)
    for letters in zip(*scripts, strict=True):
        moves = [LETTERS.index(letter) for letter in letters]
        game.step(moves)
        if game.turn not in skipped:
            seen = client.read(moves[0])
    return seen


# A classic update cannot show when a player who waited on a cell planted there.
@pytest.mark.parametrize(
    ("rules", "errors"), [(CLASSIC, 0.12), (MODERN, 0.02)], ids=["classic", "modern"]
)
def test_a_client_that_misses_nothing_knows_itself_and_most_fuses_and_flames(rules, errors):
    facts = wrong = 0
    for seed in range(4):
        game = Bomberman.generate(rules, 4, 15, 13, seed)
        bots, client = [make_bot("simple", seed, seat) for seat in range(4)], Client(game)
        while game.turn < 200:
            moves = [MOVE_OF_ACTION[bot.choose(game, 0, 0) or ""] for bot in bots]
            game.step(moves)
            if game.over or not game.alive(0):
                break
            seen, true = client.read(moves[0]), game.view(0)
            assert seen.player(0) == true.player(0)
            assert [bomb for bomb in seen.bombs() if bomb.owner == 0] == [
                bomb for bomb in true.bombs() if bomb.owner == 0
            ]
            rows = game.rows()
            shown = {bomb for bomb in true.bombs() if rows[bomb.y][bomb.x] == "o"}
            facts += len(shown) + len(true.flames())
            wrong += len(shown - set(seen.bombs())) + len(set(true.flames()) - set(seen.flames()))
    assert facts > 2000
    assert wrong < facts * errors


def test_a_classic_fuse_is_counted_across_skipped_updates():
    game = stage(CLASSIC, "1.#....2")
    seen = follow(game, "-" * 9, "BLLLL----", skipped=(5, 6, 7, 8))
    assert seen.bombs() == game.bombs() != []


def test_a_bomb_under_the_bot_is_known_before_it_lands():
    game = stage(CLASSIC, "1......2")
    assert follow(game, "B", "-").bombs() == game.bombs() != []


def test_a_player_hidden_under_another_is_still_there():
    game = stage(CLASSIC, "1.2")
    seen = follow(game, "-R--", "L---")
    assert "2" not in game.rows()[1]
    assert seen.player(1)[:3] == (True, 2, 1)


def test_a_player_who_vanishes_alone_is_dead():
    game = stage(CLASSIC, "1#2#3")
    assert follow(game, "-" * 12, "B" + "-" * 11, "-" * 12).living() == (0, 2)


def test_a_rivals_power_up_lengthens_its_next_blast():
    game = stage(CLASSIC, "1#...r2")
    assert [bomb.radius for bomb in follow(game, "-----", "LBLL-").bombs()] == [4]


def test_any_rules_and_any_gaps_give_a_game_with_the_bot_in_its_place():
    for seed in range(150):
        game, draw = random_game(seed)
        client = Client(game)
        for moves in random_turns(game, draw, 60):
            if game.alive(0) and not game.over and draw.random() < 0.7:
                seen = client.read(moves[0])
                assert (seen.turn, seen.player(0)[:3]) == (game.turn, game.player(0)[:3]), seed
                assert not seen.over, seed
