"""An OpenSpiel game behind the interface that a user's own game has."""

import difflib
import random
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, ClassVar

import pyspiel

from bomber.errors import InputError
from bomber.games.external.openspiel.game import MOVE_NAMES
from bomber.games.external.openspiel.views import view_of, why_no_view
from bomber.games.external.own_options import declared_options
from bomber.games.external.python.code import RefusalError
from bomber.games.external.python.source import Source
from bomber.games.external.python.state import GameState
from bomber.match.pictures import LIMIT
from bomber.match.sizes import MOST_SCORE, MOST_SEATS
from bomber.text import printable

_Type = pyspiel.GameType
_SEED_PARAMETER = "rng_seed"
_TEAM_GAMES = "bridge", "euchre", "spades", "team_dominoes", "tiny_bridge_4p"


class _NamedMove(int):
    """An action's number, which bots see as its name."""

    name: str

    def __str__(self) -> str:
        return self.name


class OpenSpielState(GameState):
    game: ClassVar[Any]

    def __init__(self, seats: int, random: random.Random) -> None:
        game, kind = self.game, self.game.get_type()
        if kind.chance_mode == _Type.ChanceMode.SAMPLED_STOCHASTIC:
            # Such a game draws its own chances, from a generator that lives as long as it does.
            seed = {_SEED_PARAMETER: random.randrange(1 << 31)}
            game = pyspiel.load_game(kind.short_name, game.get_parameters() | seed)
        self._kind, self._has_names = kind, self.options[MOVE_NAMES]
        # The name of each seat's action in the latest turn. None where nobody needs them.
        self._labels: dict[int, str] | None = None if self._has_names else {}
        self._seats, self._random, self._state = seats, random, game.new_initial_state()
        self._play_chances()

    def acting(self) -> list[int]:
        state = self._state
        if state.is_simultaneous_node():
            return [seat for seat in range(self._seats) if state.legal_actions(seat)]
        return [] if state.is_terminal() else [state.current_player()]

    def view(self, seat: int) -> str:
        return view_of(self._state, self._kind, seat)

    def legal_moves(self, seat: int) -> list[int]:
        actions: list[int] = self._state.legal_actions(seat)
        return self._named(seat, actions) if self._has_names else actions

    def play(self, actions: dict[int, Any]) -> None:
        if self._labels is not None:
            self._labels = {seat: self._label(seat, move) for seat, move in actions.items()}
        if self._state.is_simultaneous_node():
            self._state.apply_actions([actions.get(seat, 0) for seat in range(self._seats)])
        else:
            self._state.apply_action(*actions.values())
        self._play_chances()

    def scores(self) -> Sequence[float]:
        return list(self._state.returns())

    def scene(self, seat: int | None) -> str:
        """Names for the latest turn's actions, and for a person's moves."""
        if self._labels is None:
            return ""
        if seat is None:
            lines = set(self._labels.values())
            # Seats that act at once may mean different things by one number.
            if len(lines) > 1 and len({line.split()[1] for line in lines if line}) < len(lines):
                return ""
            return "".join(sorted(lines))
        moves = self.legal_moves(seat) if seat in self.acting() else []
        text = self._labels.get(seat, "") + "".join(self._label(seat, move) for move in moves)
        return text if len(text) <= LIMIT else ""

    def bomber_copy(self) -> "OpenSpielState":
        """For `search`, which would otherwise pickle it."""
        copy = object.__new__(type(self))
        vars(copy).update(vars(self), _state=self._state.clone(), _has_names=False, _labels=None)
        return copy

    def _label(self, seat: int, action: int) -> str:
        name = " ".join(self._state.action_to_string(seat, action).split())
        return f"LABEL {action} {name}\n" if name else ""

    def _named(self, seat: int, actions: Sequence[int]) -> list[int]:
        names = ["_".join(self._state.action_to_string(seat, each).split()) for each in actions]
        counts, moves = Counter(names), list[int]()
        for action, name in zip(actions, names, strict=True):
            moves.append(move := _NamedMove(action))
            is_fit = name and counts[name] == 1 and not name.startswith(("START", "STOP", "#"))
            move.name = name if is_fit else f"{action}:{name}"
        return moves

    def _play_chances(self) -> None:
        while self._state.is_chance_node():
            outcomes, weights = zip(*self._state.chance_outcomes(), strict=True)
            self._state.apply_action(self._random.choices(outcomes, weights)[0])


def load(found: Source) -> type[GameState]:
    """Make the `GameState` class of an OpenSpiel game, or raise RefusalError to say why not."""
    source = found.name
    name, names = source.partition("(")[0], pyspiel.registered_names()
    if name not in names:
        near = ", ".join(difflib.get_close_matches(name, names))
        hint = f"; it has {near}" if near else ""
        raise RefusalError(f"OpenSpiel has no game {name!r}{hint}")
    try:
        game = pyspiel.load_game(source)
    except Exception as error:  # its class depends on the game
        why = printable(str(error).strip().partition("\n")[0][:300])
        needs = "" if "(" in source else f", so give it parameters, as in {name}(key=value)"
        raise RefusalError(f"OpenSpiel cannot load {source}{needs}: {why}") from None
    if reason := _why_unplayable(game):
        raise RefusalError(f"OpenSpiel's {source} cannot be played here: {reason}")
    kind, worst, best = game.get_type(), game.min_utility(), game.max_utility()
    declared = {
        "game": game,
        "title": kind.long_name[:100],
        "seats": game.num_players(),
        "simultaneous": kind.dynamics == _Type.Dynamics.SIMULTANEOUS,
        "max_turns": 0,  # it has an end of its own
        "ranked_by": "score",
        "score_range": (worst, best) if -MOST_SCORE <= worst < best <= MOST_SCORE else None,
        "has_teams": name in _TEAM_GAMES or None,
        # A game that draws its own chances holds the later ones.
        "has_secrets": kind.information != _Type.Information.PERFECT_INFORMATION
        or kind.chance_mode == _Type.ChanceMode.SAMPLED_STOCHASTIC,
        "options": {**_plain_parameters(game), MOVE_NAMES: False},
    }
    return type(name, (OpenSpielState,), declared)


def _plain_parameters(game: Any) -> dict[str, object]:
    """Those that can be options. The others, such as an inner game, go only in brackets."""
    plain: dict[str, object] = {}
    for name, value in (game.get_type().parameter_specification | game.get_parameters()).items():
        with suppress(InputError):
            plain.update(declared_options({name: value}) if name != _SEED_PARAMETER else ())
    return plain


def _why_unplayable(game: Any) -> str | None:
    kind = game.get_type()
    if kind.dynamics == _Type.Dynamics.MEAN_FIELD:
        return "it is a mean-field game, which has a population in place of seats"
    if getattr(kind, "action_structs_only", False):  # older releases have no such games
        return "it does not list its moves"
    if game.num_players() > MOST_SEATS:
        return f"a match takes at most {MOST_SEATS} players, and it has {game.num_players()}"
    is_sampled = kind.chance_mode == _Type.ChanceMode.SAMPLED_STOCHASTIC
    if is_sampled and _SEED_PARAMETER not in kind.parameter_specification:
        return "it draws its own chances, and takes no seed"
    return why_no_view(game)
