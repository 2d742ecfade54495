from collections.abc import Iterable, Sequence
from typing import NamedTuple, final

from bomber.games.bomberman.rules import Rules

BOMBERMAN_CELL_NAMES: dict[str, str]
"""The name on the TCP wire of each character of `Bomberman.rows`."""

class BombermanPlayer(NamedTuple):
    alive: bool
    x: int  # -1, like the next three, where fog hides the player
    y: int
    last_x: int  # one turn earlier
    last_y: int
    bombs: int  # in use
    max_bombs: int
    radius: int
    kick: bool
    pending: int  # with delayed moves, the accepted move that the next turn makes

class BombermanBomb(NamedTuple):
    x: int
    y: int
    turns: int  # until its blast; one more than the fuse while it is accepted but has not landed
    radius: int
    owner: int | None  # None where it is not known
    sliding: int  # the move that it makes each turn

class BombermanFlame(NamedTuple):
    x: int
    y: int
    turns: int  # until the cell is clear
    rock: bool  # a rock burns there, which still stops blasts

class BombermanRefill(NamedTuple):
    """A bomb that is off the board, or out of sight, and not yet back with its owner."""

    seat: int
    turns: int

@final
class Bomberman:
    """A game in progress. Seats count from 0; moves are the values of `moves.Move`.

    The constructors raise ValueError for what cannot be played.
    """

    @staticmethod
    def generate(rules: Rules, seats: int, width: int, height: int, seed: int) -> Bomberman: ...
    @staticmethod
    def from_map(rules: Rules, seats: int, rows: Iterable[str]) -> Bomberman:
        """Start on the rows of a map file. Spawns beyond `seats` are ground."""

    @staticmethod
    def from_facts(
        rules: Rules,
        turn: int,
        rows: Iterable[str],
        players: Iterable[BombermanPlayer],
        bombs: Iterable[BombermanBomb] = (),
        flames: Iterable[BombermanFlame] = (),
        refills: Iterable[BombermanRefill] = (),
    ) -> Bomberman:
        """A playable state from what was observed.

        `rows` gives only the terrain: its players, bombs and flames count as ground, and `?` is
        fog. A pending bomb is a pending move and also an entry in `bombs`.
        """

    @property
    def rules(self) -> Rules: ...
    @property
    def width(self) -> int: ...
    @property
    def height(self) -> int: ...
    @property
    def seats(self) -> int: ...
    @property
    def turn(self) -> int: ...
    @property
    def over(self) -> bool: ...
    @property
    def next_close(self) -> int | None:
        """The turn when the next ring of cells turns to wall."""

    def step(self, moves: Sequence[int]) -> None:
        """Play one turn, with a move for every seat, dead or alive."""

    def copy(self) -> Bomberman: ...
    def view(self, seat: int) -> Bomberman:
        """What `seat` can know, as a game to play on.

        It lacks hidden power-ups and the others' pending moves. Under fog, what is out of sight
        is ground, unseen players are alive but off the board, and others have the starting kit.
        """

    def alive(self, seat: int) -> bool: ...
    def living(self) -> tuple[int, ...]: ...
    def ranks(self) -> tuple[int, ...]:
        """By order of death, the living first. Team-mates share the rank of the later to die."""

    def player(self, seat: int) -> BombermanPlayer: ...
    def bombs(self) -> list[BombermanBomb]: ...
    def flames(self) -> list[BombermanFlame]: ...
    def refills(self) -> list[BombermanRefill]: ...
    def rows(self, *, hidden: bool = False) -> tuple[str, ...]:
        """The board in a map's characters, with `o` a bomb, `*` a flame and `?` fog.

        `hidden` shows what the rocks hide.
        """

    def digest(self) -> int:
        """32 bits of the state, the same on every machine."""

@final
class BombermanBoardJson:
    """A game's board as the JSON of a TCP update, kept from call to call and patched."""

    def __new__(cls, game: Bomberman) -> BombermanBoardJson: ...
    def between(self, head: bytes, seat: int, tail: bytes) -> bytes:
        """`head`, the board as `seat` now sees it, and `tail`, joined."""

    def fuses(self, seat: int) -> bytes:
        """A JSON object for each bomb that `seat` sees, with commas between them."""

def bomberman_playouts(games: Iterable[Bomberman], seed: int, max_turns: int) -> int:
    """Play each game to its end with uniformly random moves, and count the turns."""
