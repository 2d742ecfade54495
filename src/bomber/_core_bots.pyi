"""The built-in Bomberman bots. They use only `game.view(seat)`, and return a `moves.Move`."""

from bomber._core import Bomberman, Random

def bomberman_simple_move(game: Bomberman, seat: int, random: Random) -> int: ...
