"""A game of Bomberman as the public API shows it."""

import operator
import os
from collections.abc import Sequence
from typing import Any, Self

import msgspec

from bomber._core import (
    Bomberman,
    BombermanBomb,
    BombermanFlame,
    BombermanPlayer,
    bomberman_open_moves,
)
from bomber.api.arguments import as_value_error, seat_names, sides, whole
from bomber.games.bomberman.bots import make_bot
from bomber.games.bomberman.moves import MOVE_OF_ACTION, ActionChoice, Move, action_text, with_words
from bomber.games.bomberman.rules import Rules, load_rules

RulesChoice = str | os.PathLike[str] | Rules

_MOVES = tuple(Move)
_VIEW = len(Move)  # in a history, the record of `view(seat)` is this plus the seat
_SEARCH_NODES = 5000


def chosen_rules(rules: RulesChoice) -> Rules:
    """The rules for a preset's name, a TOML file's path or a `Rules`, which is checked."""
    if isinstance(rules, Rules):
        return msgspec.convert(msgspec.structs.asdict(rules), Rules)
    if not isinstance(rules, (str, os.PathLike)):
        raise TypeError(f"rules must be a name, a path or a Rules, not {type(rules).__name__}")
    with as_value_error():
        return load_rules(os.fspath(rules))


class BombermanState:
    """A game in progress. Seats count from 0, and (0, 0) is the top left cell.

    >>> state = BombermanState("modern", players=2, size=(11, 11), seed=7)
    >>> state.step([Move.BOMB, Move.STAY])
    """

    __module__ = "bomber"  # which a pickle names

    # A pickle holds how the game began and what was done since. Unlike the core's bytes, that is
    # the same on every machine and is checked as it loads.
    __slots__ = ("_game", "_history", "_origin")

    def __init__(
        self,
        rules: RulesChoice = "classic",
        *,
        players: int = 4,
        size: tuple[int, int] = (51, 23),
        seed: int = 0,
    ) -> None:
        """Start on the map that `bomber serve-tcp` draws for this size (width, height) and seed."""
        width, height = sides(size)
        self._begin(("seed", chosen_rules(rules), players, width, height, operator.index(seed)))

    @classmethod
    def from_map(cls, text: str, rules: RulesChoice = "classic", *, players: int = 4) -> Self:
        """Start on the text of a map file."""
        state = cls.__new__(cls)
        state._begin(("map", chosen_rules(rules), players, str.split(text)))
        return state

    def _begin(self, origin: tuple[Any, ...]) -> None:
        """An origin is a key of `_MAKERS`, then the arguments of that maker."""
        self._game: Bomberman = _MAKERS[origin[0]](*origin[1:])
        self._origin: tuple[Any, ...] | Bomberman = origin
        self._history = bytearray()

    @property
    def rules(self) -> Rules:
        return self._game.rules

    @property
    def size(self) -> tuple[int, int]:
        """The width and the height."""
        return self._game.width, self._game.height

    @property
    def turn(self) -> int:
        """The turns played so far."""
        return self._game.turn

    @property
    def over(self) -> bool:
        return self._game.over

    @property
    def result(self) -> tuple[int, ...] | None:
        """Each seat's rank, or None while the game goes on. 1 is the best; ties share a rank."""
        return self._game.ranks() if self._game.over else None

    @property
    def players(self) -> list[BombermanPlayer]:
        return [self._game.player(seat) for seat in range(self._game.seats)]

    @property
    def bombs(self) -> list[BombermanBomb]:
        return self._game.bombs()

    @property
    def flames(self) -> list[BombermanFlame]:
        return self._game.flames()

    @property
    def rows(self) -> tuple[str, ...]:
        """`rows[y][x]` is a map file's character, or `o` a bomb, `*` a flame or `?` fog."""
        return self._game.rows()

    @property
    def key(self) -> int:
        """A 64-bit hash. It is the same for games that go on alike, whatever their turn."""
        return self._game.key()

    def to_map(self) -> str:
        """The board with what its rocks hide. Before the first turn, `from_map` gives this game."""
        return "\n".join(self._game.rows(hidden=True))

    def radio(self, seat: int) -> tuple[int, int]:
        """The two words that `seat` sent in the latest turn."""
        return self._game.said(seat)

    def alive(self, seat: int) -> bool:
        return self._game.alive(seat)

    def legal_moves(self, seat: int) -> list[Move]:
        """STAY and each move that the board does not now block; empty for a seat that is out."""
        return [_MOVES[move] for move in bomberman_open_moves(self._game, seat)]

    def bot_move(self, bot: str, seat: int, *, nodes: int = _SEARCH_NODES, seed: int = 0) -> Move:
        """What a built-in bot would play here. The same state and seed give the same move."""
        game = self._game
        game.alive(seat)  # which checks it
        player = make_bot(bot, game.key() + game.turn + (operator.index(seed) << 32), seat)
        return _MOVES[MOVE_OF_ACTION[player.choose(game, 0, whole("nodes", nodes, 1)) or ""]]

    def save_replay(self, path: str | os.PathLike[str], names: Sequence[str] = ()) -> None:
        """Write the game so far as a replay."""
        save_replay(self, path, names)

    def step(self, moves: Sequence[ActionChoice]) -> None:
        """Play a turn, with a move for every seat, dead or alive. A blocked move is a STAY.

        With the radio, a seat may have `(move, word, word)`.
        """
        parts: Sequence[Any] = moves
        if self._game.rules.radio:
            parts = [part for move in moves for part in with_words(move)]
        record = bytes([*parts])
        self._game.step(record)
        self._history += record

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin._game = self._game.copy()
        twin._origin = self._origin
        twin._history = self._history.copy()
        return twin

    def view(self, seat: int) -> Self:
        """What `seat` can know, as a game to play on: no hidden power-ups, nothing under fog."""
        twin = self.copy()
        twin._game = self._game.view(seat)
        twin._history += bytes([_VIEW + seat]) * _record_size(self._game)
        return twin

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __getstate__(self) -> tuple[Any, ...]:
        origin = _facts(self._origin) if isinstance(self._origin, Bomberman) else self._origin
        kind, rules, *arguments = origin
        return kind, msgspec.structs.asdict(rules), arguments, bytes(self._history)

    def __setstate__(self, stored: tuple[Any, ...]) -> None:
        kind, rules, arguments, history = stored
        self._begin((kind, msgspec.convert(rules, Rules), *arguments))
        size = _record_size(self._game)
        for start in range(0, len(history), size):
            if history[start] >= _VIEW:
                self._game = self._game.view(history[start] - _VIEW)
            else:
                self._game.step(history[start : start + size])
        self._history += history

    def __str__(self) -> str:
        return "\n".join(self._game.rows())

    def __repr__(self) -> str:
        width, height = self.size
        return f"<BombermanState {width}x{height}, turn {self.turn}>"


def observed_state(view: Bomberman) -> BombermanState:
    """The public form of a game that `Bomberman.from_facts` made, which must not change later."""
    state = BombermanState.__new__(BombermanState)
    state._game, state._origin, state._history = view.copy(), view, bytearray()
    return state


def continued_state(
    start: BombermanState | tuple[Any, ...], game: Bomberman, actions: bytes
) -> BombermanState:
    """The state of `game`, to which `actions` have led from `start`: a state or an origin."""
    state = BombermanState.__new__(BombermanState)
    state._game = game
    if isinstance(start, BombermanState):
        state._origin, state._history = start._origin, start._history + actions
    else:
        state._origin, state._history = start, bytearray(actions)
    return state


def save_replay(
    state: BombermanState, path: str | os.PathLike[str], names: Sequence[str], max_turns: int = 0
) -> None:
    from pathlib import Path

    from bomber.games.bomberman.game import BombermanGame
    from bomber.replay.scripted import write_scripted

    origin, history = state._origin, state._history
    size = _record_size(state._game)
    if (
        isinstance(origin, Bomberman)
        or origin[0] == "facts"
        or max(history[::size], default=0) >= _VIEW
    ):
        raise ValueError("a seat's view lacks part of the game, so it cannot be saved as a replay")
    kind, rules, seats, *_, source = origin
    if kind == "seed":
        game, seed = BombermanGame(rules, *state.size), source % 2**64
    else:
        game, seed = BombermanGame(rules, *state.size, tuple(source)), 0
    actions = [history[at : at + 3] for at in range(0, len(history), 3)] if rules.radio else history
    texts = [action_text(with_words(action)) or None for action in actions]
    script = [texts[start : start + seats] for start in range(0, len(texts), seats)]
    names = seat_names(names, [f"p{seat + 1}" for seat in range(seats)])
    with as_value_error():
        write_scripted(Path(path), game, seed, names, script, max_turns)


def core_game(state: BombermanState) -> Bomberman:
    """The core's game inside `state`, which the caller must not change."""
    if not isinstance(state, BombermanState):
        raise TypeError(f"expected a BombermanState, not {type(state).__name__}")
    return state._game


def _record_size(game: Bomberman) -> int:
    return game.seats * (3 if game.rules.radio else 1)


def _from_facts(rules: Rules, *facts: Any) -> Bomberman:
    game = Bomberman.from_facts(rules, *facts[:6])
    for seat, words in enumerate(facts[6:]):
        game.say(seat, *words)
    return game


def _facts(game: Bomberman) -> tuple[Any, ...]:
    players = [game.player(seat) for seat in range(game.seats)]
    facts = players, game.bombs(), game.flames(), game.refills()
    plain = [[tuple(fact) for fact in kind] for kind in facts]
    said = [game.said(seat) for seat in range(game.seats) if game.rules.radio]
    return "facts", game.rules, game.turn, game.rows(hidden=True), *plain, *said


_MAKERS: dict[str, Any] = {
    "seed": Bomberman.generate,
    "map": Bomberman.from_map,
    "facts": _from_facts,
}
