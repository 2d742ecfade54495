"""Short ways to stage Bomberman positions and to play seeded random games."""

import random

from msgspec.structs import replace

from bomber._core import Bomberman, BombermanBomb
from bomber.games.bomberman.moves import LETTERS, Move
from bomber.games.bomberman.rules import CLASSIC, MODERN


def walled(*inside):
    edge = "#" * (len(inside[0]) + 2)
    return (edge, *(f"#{row}#" for row in inside), edge)


def rocky_middle():
    """The inside of a 21x21 board whose middle must be dug out."""
    inside = ["." * 19] * 6 + ["......RRRRRRR......"] * 7 + ["." * 19] * 6
    inside[3] = "...1".ljust(19, ".")
    inside[14:17] = (row.ljust(19, ".") for row in ("...#", "..#2#", "...#"))  # out of reach
    return inside


def stage(rules, *inside, bombs=(), **changes):
    """A game on `inside`, padded with wall. Each bomb is (x, y, turns) and has no owner."""
    rules = replace(rules, **changes)
    rows = walled(*inside, *["#" * len(inside[0])] * (3 - len(inside)))
    game = Bomberman.from_map(rules, sum(map(str.isdigit, "".join(rows))), rows)
    if not bombs:
        return game
    players = map(game.player, range(game.seats))
    bombs = [BombermanBomb(*bomb, rules.radius, None, Move.STAY) for bomb in bombs]
    return Bomberman.from_facts(rules, 0, rows, players, bombs)


def play(game, *scripts):
    """Play each seat's letters, `-` for no move, and return the first row inside the wall."""
    for turn in range(max(map(len, scripts))):
        letters = [script[turn : turn + 1] or "-" for script in scripts]
        game.step([LETTERS.index(letter) for letter in letters + ["-"] * game.seats][: game.seats])
    return game.rows()[1][1:-1]


def facts(game):
    players = [game.player(seat) for seat in range(game.seats)]
    return game.rows(hidden=True), players, game.bombs(), game.flames(), game.refills()


def random_rules(draw, **fixed):
    """A preset a third of the time, or else any mixture of rules."""
    if draw.random() < 1 / 3:
        return replace(draw.choice([CLASSIC, MODERN]), **fixed)
    switches = "delayed_moves", "solid_players", "chain_reactions", "kick", "teams", "symmetric"
    fields = {name: draw.random() < 0.5 for name in switches} | {
        "fuse": draw.randint(1, 15),
        "flame_time": draw.randint(1, 5),
        "refill_time": draw.randint(0, 7),
        "bombs": draw.randint(1, 6),
        "radius": draw.randint(1, 5),
        "close_start": draw.choice([0, draw.randint(1, 40)]),
        "close_interval": draw.randint(1, 12),
        "view_radius": draw.choice([0, draw.randint(1, 4)]),
        "pillar_percent": draw.choice([0, 50, 100]),
        "rock_percent": draw.choice([0, 20, 70]),
        "kick_powerup_percent": 40,
    }
    return replace(MODERN, **fields | fixed)


def random_game(seed, **fixed):
    """A game with random rules on a small board, and its generator."""
    draw = random.Random(seed)
    rules = random_rules(draw, **fixed)
    seats = 4 if rules.teams or rules.symmetric else draw.randint(2, 4)
    return Bomberman.generate(rules, seats, draw.randint(5, 12), draw.randint(5, 10), seed), draw


def random_turns(game, draw, limit=120):
    """Play on, yielding each turn's moves. Players mostly dodge death, so that games get rich."""
    while not game.over and game.turn < limit:
        for _ in range(8):
            moves = draw.choices(range(len(Move)), k=game.seats)
            ahead = game.copy()
            for later in moves, *[[Move.STAY] * game.seats] * game.rules.delayed_moves:
                if not ahead.over:
                    ahead.step(later)
            if ahead.living() == game.living():
                break
        game.step(moves)
        yield moves
