"""Ultimate Tic-Tac-Toe. A move is board * 9 + cell, from 0 to 80, each counted row by row."""

from collections.abc import Callable
from typing import Literal, final

from bomber._core import Random

@final
class U3t:
    """A position. With `codingame`, a game with no line goes to whoever won more boards."""

    def __init__(self, codingame: bool = False) -> None: ...
    @staticmethod
    def from_text(text: str, codingame: bool = False) -> U3t:
        """Read u3tp's 82 characters. ValueError gives the reason if no game leads there."""
    def text(self) -> str: ...
    def boards(self) -> str:
        """Nine characters: `.` for an open board, `X` or `O` for a won one, `=` for a full one."""
    def copy(self) -> U3t: ...
    def legal_moves(self) -> list[int]:
        """In order; none once the game is over."""
    def play(self, move: int) -> None:
        """ValueError says why a move is illegal, counting boards and cells from 1."""
    def random_move(self, rng: Random) -> int:
        """A legal move, each as likely as another. ValueError if the game is over."""
    def playouts(self, count: int, rng: Random) -> tuple[int, int, int]:
        """Play `count` random games from here to their ends: X's wins, O's wins and draws."""
    def perft(self, depth: int) -> int:
        """The number of sequences of `depth` legal moves."""
    @property
    def to_move(self) -> int:
        """0 for X, 1 for O."""
    @property
    def forced(self) -> int:
        """The board to play in, or -1 if any open one will do."""
    @property
    def result(self) -> int | None:
        """1 if X won, -1 if O won, 0 for a draw, None while the game goes on."""
    @property
    def key(self) -> int:
        """A 64-bit hash, the same on every machine. Of a closed board only the owner counts."""
    @property
    def codingame(self) -> bool: ...

@final
class U3tNetwork:
    """The evaluation, for both scorings. It never changes, so searches may share one."""

    def __new__(cls, weights: bytes, portable: bool = False) -> U3tNetwork:
        """ValueError if `weights` is not in the format of docs/network.md.

        `portable` does without the CPU's vector instructions, and changes no result.
        """
    @property
    def vectors(self) -> Literal["avx2", "portable"]: ...
    def evaluate(self, position: U3t) -> int:
        """The score for the side to move, with no search. ValueError if the game is over."""

@final
class U3tStop:
    """Ends the search that it is given to, from any thread, before or while it runs."""

    def set(self) -> None:
        """End it now."""
    def set_after(self, soft_ms: float, hard_ms: float) -> None:
        """Give it time limits counted from now, as when pondering turns into thinking."""
    def is_set(self) -> bool: ...

@final
class U3tLine:
    """A move and what follows from it, as the side to move sees it."""

    @property
    def pv(self) -> list[int]:
        """The move, then the best play that is known after it. Never empty."""
    @property
    def score(self) -> int:
        """Higher is better; 0 is level."""
    @property
    def expected(self) -> float:
        """The score as an expected result, from -1 to 1."""
    @property
    def proved(self) -> Literal["win", "loss", "draw"] | None: ...
    @property
    def distance(self) -> int | None:
        """For a proved win or loss, the moves of both sides to the end, this one included.

        A search that was cut short may not yet have found the shortest win.
        """

@final
class U3tReport:
    """Where a search stands."""

    @property
    def move(self) -> int:
        """The first move of the first line."""
    @property
    def lines(self) -> list[U3tLine]:
        """Best first. Never empty."""
    @property
    def depth(self) -> int: ...
    @property
    def nodes(self) -> int:
        """Of all threads, in this run."""
    @property
    def elapsed_ms(self) -> float: ...

@final
class U3tSearch:
    """Alpha-beta search. What one run learns serves the next, until `clear`.

    It does one thing at a time: a call made while `run` runs raises RuntimeError.
    """

    def __new__(
        cls,
        network: U3tNetwork,
        hash_mb: int = 16,
        threads: int = 1,
        tuning: dict[str, int] | None = None,
    ) -> U3tSearch:
        """`hash_mb` is 1 to 65536, touched only as it is used; `threads` is 1 to 256.

        `tuning` overrides fields of U3tTuning in src/core/u3t/tree.pxi, which may change.
        """
    def clear(self) -> None: ...
    def run(
        self,
        position: U3t,
        *,
        soft_ms: float = 0,
        hard_ms: float = 0,
        nodes: int = 0,
        depth: int = 0,
        nodes_per_second: int = 0,
        multipv: int = 1,
        stop: U3tStop | None = None,
        on_iteration: Callable[[U3tReport], object] | None = None,
    ) -> U3tReport:
        """Search without the GIL until a limit is reached or every line is proved.

        A limit of 0 is none. No iteration starts after `soft_ms`, and `hard_ms` cuts one short.
        However soon it ends, the move is legal; ValueError if the game is over. `on_iteration`
        is called on the calling thread. With one thread and no clock, a run is repeatable.
        """
