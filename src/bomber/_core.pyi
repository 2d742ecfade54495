"""The built-in games' rules and searches, and the host's wire."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar, final

from typing_extensions import Buffer, disjoint_base

from bomber.errors import ProtocolError
from bomber.games.bomberman.rules import Rules

_T = TypeVar("_T")

@final
class Random:
    """A generator that gives the same numbers for a seed on every machine."""

    def __init__(self, seed: int) -> None: ...
    def below(self, bound: int) -> int:
        """A number from 0 to `bound` - 1; `bound` is less than 2**32."""

@final
class StrengthFit:
    """Strengths, which start at 0, and their uncertainty.

    A meeting is two entrants, the lower number first, the sets that they have played, and the sum
    of the first one's leads in those. `priors` are the precisions of normal priors about 0.
    """

    def __new__(
        cls, count: int, meetings: Iterable[tuple[int, int, float, float]]
    ) -> StrengthFit: ...
    def step_logistic(self, priors: Iterable[float], worth: float) -> float:
        """Take a step towards Bradley-Terry strengths, in logits, and return its length.

        A set's lead is the share of its points less one half, and it counts as `worth` games.
        """

    def fit_linear(
        self,
        priors: Iterable[float],
        information: Iterable[float],
        worth: float,
        sums: Iterable[float],
    ) -> None:
        """Solve the normal equations whose right side is `sums`.

        Their diagonal is `priors` plus `information`, and each set of a meeting adds `-worth`.
        """

    def strengths(self) -> list[float]: ...
    def information(self) -> list[float]:
        """The precision that each strength would have if all others were known."""

    def misfits(self) -> list[float]:
        """The squared errors of each entrant's leads, less the squares of those leads."""

    def exposures(self) -> list[float]:
        """What those squared errors should add up to, for a noise of 1."""

    def covariances(self, weights: Iterable[float]) -> list[float]:
        """Of each strength with this weighted sum of them all."""

    def rough_variances(self) -> list[float]:
        """Quick, and a little too low: they allow for the doubt about direct rivals alone."""

    def sampled_errors(self, sample: int) -> list[float]:
        """A random draw of the error that each strength takes over from its rivals."""

    def variances(self) -> list[float]:
        """The time grows with the cube of the number of entrants."""

# Bomberman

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

class BombermanBlast(NamedTuple):
    x: int
    y: int
    turns: int  # from now
    owner: int | None
    up: int  # the cells that it hits that way
    down: int
    left: int
    right: int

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

    def step(self, actions: Sequence[int]) -> None:
        """Play one turn, with a move for every seat, dead or alive.

        With the radio, each move is followed by its seat's two words.
        """

    def say(self, seat: int, first: int, second: int) -> None:
        """Set the words that `seat` sent in the latest turn. The dead are silent."""

    def said(self, seat: int) -> tuple[int, int]: ...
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
    def coming_blasts(self) -> list[BombermanBlast]:
        """Where and when the bombs go off if nobody moves again, the earliest first."""

    def killers(self, seat: int) -> tuple[int, ...]:
        """The owners of the fire that `seat` died in, if that was in the latest turn."""

    def rows(self, *, hidden: bool = False) -> tuple[str, ...]:
        """The board in a map's characters, with `o` a bomb, `*` a flame and `?` fog.

        `hidden` shows what the rocks hide.
        """

    def digest(self) -> int:
        """32 bits of the state, the same on every machine."""

    def key(self) -> int:
        """64 bits of all that decides how the game goes on. The turn itself is no part of it."""

@final
class BombermanUpdates:
    """A game's TCP updates. The board's JSON is kept from call to call, and patched.

    `rules` is their JSON. If it is empty, an update has only the original server's keys.
    """

    def __new__(cls, game: Bomberman, turn_ms: int, rules: bytes) -> BombermanUpdates: ...
    def encode(self, seat: int, message: str | None = None) -> bytes:
        """With no `message` it is `playing` or `dead`."""

def bomberman_cut_board(update: bytes) -> tuple[list[str], bytes]:
    """The rows of its `Board`, and the update with 0 in its place. An unknown cell is fog."""

@final
class BombermanTracker:
    """Follows one seat through a game's TCP updates. ValueError for an impossible one."""

    def __new__(cls, rules: Rules, seat: int, turn: int, rows: list[str]) -> BombermanTracker: ...
    @property
    def seat(self) -> int: ...
    def read(
        self,
        update: Any,
        listed_bombs: Iterable[tuple[int, int, int, int, int | None, int]] | None,
        living: list[int | None] | None,
        sent: int,
    ) -> Bomberman:
        """A classic update lists neither bombs nor the living. `sent` answered the last one."""

def bomberman_read_sample_turn(rules: Rules, body: bytes, previous: Bomberman | None) -> Bomberman:
    """The format shows no fuses, so they are counted from the turn before."""

def bomberman_full_turn(view: Bomberman) -> bytes:
    """The body of a `turn` frame in the full format."""

def bomberman_read_full_turn(rules: Rules, body: bytes) -> Bomberman: ...
def bomberman_playouts(games: Iterable[Bomberman], seed: int, max_turns: int) -> int:
    """Play each game to its end with uniformly random moves, and count the turns."""

# The built-in Bomberman bots. They use only `game.view(seat)`, and return a `moves.Move`.

def bomberman_simple_move(game: Bomberman, seat: int, random: Random) -> int: ...

@final
class BombermanSearch:
    """It does one thing at a time: a call made while `choose` runs raises RuntimeError."""

    def __new__(cls, seed: int) -> BombermanSearch: ...
    def choose(self, game: Bomberman, seat: int, ms: float = 0.0, nodes: int = 0) -> int:
        """Search without the GIL. With no clock, a seed repeats its moves.

        A limit of 0 is none. With neither, it searches 5,000 nodes.
        """

    @property
    def nodes(self) -> int:
        """Of the latest search."""

# Ultimate Tic-Tac-Toe. A move is board * 9 + cell, from 0 to 80, each counted row by row.

@final
class U3t:
    """A position. With `codingame`, a game with no line goes to whoever won more boards."""

    def __init__(self, codingame: bool = False) -> None: ...
    @staticmethod
    def from_text(text: str, codingame: bool = False) -> U3t:
        """Read u3tp's 82 characters. ValueError gives the reason if no game leads there."""
    def text(self) -> str: ...
    def some_history(self) -> list[int]:
        """The moves of a game that leads here. ValueError if none is found."""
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

def vector_paths() -> list[str]:
    """How this CPU can do the u3t network's arithmetic, from "portable" to the fastest way."""

@final
class U3tNetwork:
    """The evaluation, for both scorings. It never changes, so searches may share one."""

    def __new__(cls, weights: bytes, vectors: str | None = None) -> U3tNetwork:
        """ValueError if `weights` is not in the format of docs/maintainers/engine.md.

        `vectors` is one of `vector_paths()`, by default the fastest. It changes no result.
        """
    def expected(self, position: U3t) -> float:
        """The score of `evaluate` as an expected result, from -1 to 1."""
    @property
    def vectors(self) -> str: ...
    def other_outputs(self, position: U3t) -> tuple[int, int, list[int]]:
        """The logarithms of the expected fall and rise, and the moves' logits, all times 2^20."""
    def evaluate(self, position: U3t) -> int:
        """The score for the side to move, with no search. ValueError if the game is over."""

@final
class U3tStop:
    """Ends the search that it is given to, from any thread, before or while it runs."""

    def set(self) -> None:
        """End it now."""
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

        `tuning` overrides fields of U3tTuning in src/core/u3t/tuning.pxi, which may change.
        """
    @property
    def tuning(self) -> dict[str, int]: ...
    def clear(self) -> None:
        """Forget every earlier run. The table's size adds nothing to the time that this takes."""
    def take_memory(self) -> None:
        """Empty the table by writing all of it, so that no later run waits for its pages."""
    def run(
        self,
        position: U3t,
        *,
        soft_ms: float = 0.0,
        hard_ms: float = 0.0,
        nodes: int = 0,
        depth: int = 0,
        nodes_per_second: int = 0,
        multipv: int = 1,
        moves: Iterable[int] = (),
        stop: U3tStop | None = None,
        on_iteration: Callable[[U3tReport], object] | None = None,
    ) -> U3tReport:
        """Search without the GIL until a limit is reached or every line is proved.

        A limit of 0 is none. No iteration starts after `soft_ms`, and `hard_ms` cuts one short.
        However soon it ends, the move is legal; ValueError if the game is over. `on_iteration`
        is called on the calling thread. With one thread and no clock, a run is repeatable.
        If there are `moves`, only they are searched; ValueError if one is illegal.
        """

# Batched stepping and observation planes. docs/researcher.md gives planes and rewards.
#
# An array is any writable, contiguous buffer. ValueError if its size in bytes is wrong.

_Array: TypeAlias = Any  # before Python 3.12, NumPy's stubs do not say that an array is a buffer

def next_game_seed(seed: int) -> int:
    """The seed of the game that follows the one of `seed`. It is below 2**63."""

def bomberman_open_moves(game: Bomberman, seat: int) -> list[int]:
    """The moves that the board, as it is, does not turn into a stay."""

def bomberman_mask(game: Bomberman, seat: int, safe: bool) -> list[bool]:
    """For each move, whether an environment's mask allows it. One always is."""

def bomberman_planes(game: Bomberman, seat: int, out: _Array, owners: bool = False) -> None: ...
def u3t_planes(position: U3t, side: int, out: _Array) -> None: ...

@disjoint_base
class Batch:
    """Games that run without the GIL, on the arrays of `bomber.batch.arrays.Arrays`.

    It does one thing at a time: a call made during another raises RuntimeError.
    """

    def limit_steps(self, steps: object, most: int) -> None:
        """Count each episode's steps in this array of int32, and end it after `most`."""
    def reset(self) -> None:
        """Start the game of each seed."""
    def step(self) -> None:
        """Play a turn of each game. One that had ended starts again with the next seed."""
    def restart_ended(self) -> None:
        """Only start those games again that have ended."""
    def is_going(self, index: int) -> bool: ...

@final
class BombermanBatch(Batch):
    def __new__(
        cls,
        first: Bomberman,
        generated: bool,
        kinds: Sequence[int],
        max_turns: int,
        arrays: Sequence[_Array],
        streaming: bool,
        *,
        events: _Array | None = None,
        action_masks: _Array | None = None,
        safe: bool = False,
        owners: bool = False,
        nodes: int = 1,
    ) -> BombermanBatch:
        """Games start as `first` does, on a map of their own seed if `generated`.

        A seat's kind is one of those in src/core/bomberman/episode.pxi. An agent's mask in `arrays`
        says whether it is still in the game; an action that is no move is a stay.
        `streaming` writes observations past the caches, which is faster if they do not fit there.
        """
    def game(self, index: int) -> Bomberman:
        """A copy."""
    def history(self, index: int) -> tuple[bool, bytes]:
        """Whether the game began with `place`, and all that `Bomberman.step` has taken since."""
    def progress(self, index: int) -> object:
        """Plain values that say how the episode and its bots stand."""
    def place(self, index: int, game: Bomberman, progress: object = None) -> None:
        """Begin an episode with a copy of `game`, or with `progress` go on with one."""
    def give(self, index: int, seat: int, action: bytes) -> None:
        """The next action of a seat whose kind takes it from Python."""
    def whole_planes(self, out: _Array) -> None: ...

@final
class U3tBatch(Batch):
    def __new__(cls, codingame: bool, opponent: int, arrays: Sequence[_Array]) -> U3tBatch:
        """The opponent is 0 for none, 1 for `random`, or 2 for one that plays through `reply`.

        It is O for an even seed and X for an odd one.
        The mask is of the legal moves; any other action loses.
        """
    def game(self, index: int) -> U3t:
        """A copy."""
    def history(self, index: int) -> tuple[bool, bytes]:
        """The `is_placed` of its start, and the moves since."""
    def progress(self, index: int) -> int: ...
    def place(
        self, index: int, position: U3t, moves: bytes, progress: int | None, is_placed: bool
    ) -> None:
        """Begin an episode at `position`, and play `moves` in it."""
    def awaiting_reply(self) -> list[int]: ...
    def reply(self, index: int, move: int) -> None: ...

# The host. Times are in seconds, on the clock of `time.perf_counter`.

@disjoint_base
class EventLoop:
    """Each round calls the handlers of ready descriptors, then due timers, then woken tasks."""

    @property
    def handlers(self) -> dict[int, Callable[[int], None]]:
        """By descriptor. Each is given the events that it is ready for."""

    @property
    def stall_listeners(self) -> set[Callable[[float], None]]:
        """Each is told for how long the host stood still, before any deadline fires."""

    def serve(
        self, poll: Callable[[float], Iterable[tuple[int, int]]], units: float, continued: Any
    ) -> None:
        """`poll` waits for `units` a second. `continued.at` is when a stop of ours last ended."""

    def stop(self) -> None: ...
    def clear(self) -> None: ...

@final
class Timer:
    """A deadline that is cheap to move, since most are moved long before they come due."""

    when: float

    def __new__(cls, loop: EventLoop, action: Callable[[], object]) -> Timer: ...
    def set(self, when: float) -> None:
        """Run the action at `when`; `inf` is never."""

    def discard(self) -> None:
        """Cancel for good, and let go of the action's owner."""

@final
class Task:
    """Runs a generator that yields to wait, and looks again each time it is woken."""

    def __new__(cls, loop: EventLoop, steps: Iterator[None]) -> Task: ...
    def wake(self) -> None: ...
    def cancel(self) -> None:
        """Take no more steps, even if it has been woken."""

@final
class Channel:
    """Reads `source` and writes `sink`, which must not block. It closes neither.

    Each write allows `usual_bytes` in answer, which go to `feed`. More goes to `on_excess`.
    """

    feed: Callable[[bytes], None]
    on_excess: Callable[[bytes], None]
    on_refusal: Callable[[ProtocolError], None] | None  # if one of those two raises it
    on_end: Callable[[bool], None]  # of the source, and whether by an error
    on_backlog: Callable[[], None]  # a write has left something in `unsent`
    tap_read: Callable[[bytes], None] | None
    tap_write: Callable[[bytes], None] | None
    allowance: int  # what is left of `usual_bytes`
    most_unsent: int
    takes_writes: bool

    def __new__(cls, source: int, sink: int, read_bytes: int, usual_bytes: int) -> Channel: ...
    @property
    def unsent(self) -> bytearray: ...
    @property
    def written(self) -> int: ...
    def on_ready(self, _events: int) -> None:
        """Read up to `read_bytes`."""

    def drain(self) -> None:
        """Read as much as any pipe holds."""

    def write(self, data: bytes) -> None:
        """Raises ProtocolError if more than `most_unsent` bytes wait already."""

    def flush(self) -> None:
        """Write what it can of `unsent`. May raise OSError."""

    def close(self) -> None:
        """Use the descriptors and the handlers no more."""

@final
class LineReader:
    def __new__(cls, limit: int) -> LineReader: ...
    def feed(self, data: bytes) -> list[bytes]:
        """The lines that `data` completes, without newlines. ProtocolError if one is too long."""

@final
class FrameReader:
    """Cuts a stream into frames, and hands lines outside any frame to `on_stray`.

    A label comes with single spaces, and a body with LF endings and no blank lines. `limit` is for
    all that comes from one frame's end to the next one's.
    """

    def __new__(
        cls, on_frame: Callable[[bytes, bytes], None], on_stray: Callable[[bytes], None], limit: int
    ) -> FrameReader: ...
    @property
    def label(self) -> bytes | None:
        """Of the open frame."""

    @property
    def unfinished(self) -> bytearray:
        """The line whose newline has not come yet."""

    def feed(self, data: bytes) -> None:
        """Take the next bytes; b"" is the end of the stream. May raise ProtocolError."""

def excerpt(data: bytes) -> str:
    """Its start, quoted for a message."""

@disjoint_base
class SeatClock:
    """A seat's deadline, and what its answers have cost. `clock` is a `spec.Clock`."""

    waiting: bool  # the match loop goes on only once this is false
    wake: Callable[[], None] | None  # called when it turns false
    warm: bool  # a bot with no handshake is still starting during its first turn
    action: str | None
    cut_action: str | None  # what a replay keeps in place of this turn's
    score: float | None  # what its bot thought of the position, with the latest action
    index: int
    took: float  # for the latest action
    asked_at: float
    left: float  # of its total
    margin: float  # that it may overrun
    moves: int
    missed: int
    strikes: int  # deadlines missed in a row

    def __init__(self, timer: Timer, clock: Any) -> None: ...
    @property
    def timer(self) -> Timer: ...
    @property
    def thought(self) -> float: ...
    @property
    def longest(self) -> float: ...
    @property
    def increment(self) -> float: ...
    @property
    def untimed(self) -> int:
        """The turns that `thought` leaves out."""

    def clear_turn(self) -> None:
        """Forget `took` and `cut_action`."""

    def await_ready(self) -> None:
        """Wait for as long as a start may take."""

    def start_clock(self) -> None:
        """Wait for as long as a move may take."""

    def forgive(self, seconds: float) -> None:
        """The host has stood still for so long, and perhaps the bot with it."""

    def proceed(self) -> None:
        """Let the match loop go on."""

    def account(self, action: str | None, took: float) -> None: ...
    def answer(self, action: str | None) -> None:
        """`account` for an event of this round, leaving out the host's own work, and `proceed`."""

    def think(
        self,
        choose: Callable[[_T, int, int], str | None],
        state: _T,
        think_ms: int,
        nodes: int,
        most: float,
    ) -> None:
        """`account` for what `choose` returns, and for its time up to `most` seconds."""

    def collect(self) -> str | None:
        """The action for the turn that is ending."""

    def count_miss(self) -> None: ...

def turn_record(
    kind: Callable[..., _T],
    turn: int,
    seats: Sequence[SeatClock],
    actions: Sequence[str | None],
    state: object,
) -> _T:
    """A replay's record of a turn. `kind` is its class."""

def encode_frame(label: bytes, body: bytes) -> bytes:
    """`body` is whole lines, each with its newline."""

def winner_in(body: bytes) -> int | None:
    """The k of a `WINNER k` line; -1 and 0 mean a draw."""

def decode_action(body: bytes) -> str | None:
    """A bot's action as text that is safe to pass on inside another frame. Else ProtocolError."""

NO_ACTION: str

@disjoint_base
class EngineTurns:
    """Counts an engine's turns. A new one starts when its number changes or a seat comes again."""

    due: bytes  # the label of the engine's next frame, in the usual order
    awaits_turn: bool  # and not the settings, or an action of ours
    is_ending: bool  # whether any seat has been told a winner
    all_told: bool
    turns_played: int  # without those that only name the winner

    def __init__(self, seats: int, action_label: str) -> None: ...
    @property
    def turn(self) -> int: ...
    @property
    def seat(self) -> int:
        """Of the latest frame, from 1."""

    @property
    def is_over(self) -> bool:
        """Whether one turn has told every seat the result, and has been answered."""

    def take_plain(self, label: bytes, body: bytes) -> bool:
        """Count the frame if it is the turn that was due, and can have nothing to do with a win."""

    def count_due(self) -> None: ...
    def count(self, number: int, seat: int) -> None: ...
    def answer(self, action: str | None) -> bytes:
        """The frame to send."""

@final
class SeatTable:
    """The seats of a contest's scored games, for splitting an entrant's results into groups."""

    def __new__(
        cls,
        entrant_count: int,
        seats: int,
        sets: Buffer,
        digests: Buffer,
        turns: Buffer,
        entrants: Buffer,
        outcomes: Buffer,
        scores: Buffer,
    ) -> SeatTable:
        """The first three columns have an int for each game, and a set's games are adjacent.

        The others have an int, a byte and a double for each seat of each game. An outcome is its
        worth in half points. A table whose games only repeat its first set counts as one set.
        """

    def count(self, entrant: int) -> int:
        """How many seats it has had."""

    def own_values(self, entrant: int, column: Buffer) -> memoryview[float]:
        """For each seat that it had, the double that `column` has for that game or that seat."""

    def split(
        self, entrant: int, values: Buffer, cuts: Buffer, groups: bytes, by_score: bool
    ) -> list[tuple[int, int, int, int, float, float, float, float, float, list[int]] | None]:
        """The `GroupSums` of each group, or None if the entrant has no seat in it.

        `values` are from `own_values`. One that has reached n of the rising `cuts` is in
        `groups[n]`. The worst games have the lowest result, then the fewest turns, then are latest.
        """
