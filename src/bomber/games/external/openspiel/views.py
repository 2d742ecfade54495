"""What a seat is shown of an OpenSpiel game: all that it may know, and no more."""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import takewhile
from typing import Any

import pyspiel

_RESERVED = re.compile(r"\s*(START|STOP|WINNER|LEGAL)")
_FOLD, _CONTINUE = 0, 3  # actions of repeated_leduc_poker
_SUITS = "Clubs", "Diamonds", "Hearts", "Spades"


def view_of(state: Any, kind: Any, seat: int) -> str:
    # An information state holds all that a seat has seen. Where nothing is hidden it is only the
    # list of moves, and an observation is the board. A seat that plays alone misses no turn.
    is_open = kind.information == pyspiel.GameType.Information.PERFECT_INFORMATION
    is_open |= kind.max_num_players == 1
    if kind.provides_information_state_string and not (
        is_open and kind.provides_observation_string
    ):
        text = state.information_state_string(seat)
    else:
        text = state.observation_string(seat)
    if correct := _CORRECTIONS.get(kind.short_name):
        text = correct(text, state, seat)
    lines = filter(str.strip, text.splitlines())
    return "\n".join(f"| {line}" if _RESERVED.match(line) else line for line in lines)


def why_no_view(game: Any) -> str | None:
    """Why the seats of `game` cannot be shown what they should see, if that is so."""
    kind = game.get_type()
    if not (kind.provides_observation_string or kind.provides_information_state_string):
        return "it cannot show a seat's view as text"
    for depth, parameters in enumerate(_nested({**game.get_parameters(), "name": kind.short_name})):
        name = parameters["name"]
        if name == "repeated_poker":
            return f"a seat's view of {name} lacks the cards on the table"
        if name == "negotiation" and parameters.get("enable_proposals") is False:
            return f"{name} shows the proposals even with enable_proposals=False"
        if depth and name in _CORRECTIONS:
            return (
                f"the view of {name} needs a correction, which cannot be made inside another game"
            )
    return None


def _nested(parameters: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    """A game's parameters, then those of each game inside it."""
    yield parameters
    for value in parameters.values():
        if isinstance(value, dict) and "name" in value:
            yield from _nested(value)


def _with_moves(text: str, state: Any, seat: int) -> str:
    """Add the moves since the seat's own last one, in a game whose moves are all public."""
    recent = takewhile(lambda move: move.player != seat, reversed(state.full_history()))
    lines = [
        f"MOVE {move.player + 1} {move.action} {state.action_to_string(move.player, move.action)}"
        for move in recent
        if move.player >= 0
    ]
    return "\n".join([text, *reversed(lines)])


def _with_die(text: str, state: Any, seat: int) -> str:
    return text if state.is_terminal() else f"{text}\nDIE {state.history()[-1] + 1}"


def _with_trump(text: str, state: Any, seat: int) -> str:
    suit = state.trump_suit()
    return text if suit < 0 else f"{text}\nTRUMP {_SUITS[suit]}"


def _with_stone_counts(text: str, state: Any, seat: int) -> str:
    """The text tells only of the last move, so a seat would never hear of its own captures."""
    black, white = state.observation_tensor(seat)[:2]
    return f"{text}\nPIECES {black:.0f} {white:.0f}"


def _with_piece_counts(text: str, state: Any, seat: int) -> str:
    """As for stones, but this tensor starts with each count as a row that has a single 1."""
    tensor = state.observation_tensor(seat)
    row = 2 * state.get_game().get_parameters()["board_size"] + 1
    return f"{text}\nPIECES {tensor.index(1)} {tensor.index(1, row) - row}"


def _without_move_count(text: str, state: Any, seat: int) -> str:
    """The count includes the rival's failed tries, which tell how many stones it has found."""
    return re.sub(r"(?m)^\d+$", "?", text)


def _without_drawn_ranks(text: str, state: Any, seat: int) -> str:
    """A rival's draw is shown as a request to player -3, with the card's rank."""
    return re.sub(r"(asked -3 for) \d+", r"\1 ?", text)


def _without_unshown_cards(text: str, state: Any, seat: int) -> str:
    """Between hands, OpenSpiel lists every card. Only those of a showdown may be seen."""
    if not (found := re.search(r"(?m)^(Cards \(.*\): \S+) (.*)$", text)):
        return text
    moves = state.full_history()
    while moves[-1].player >= 0 and moves[-1].action == _CONTINUE:
        moves.pop()
    hand = takewhile(lambda move: move.player < 0 or move.action != _CONTINUE, reversed(moves))
    folded = {move.player for move in hand if move.player >= 0 and move.action == _FOLD}
    cards = found[2].split()
    left = set(range(len(cards))) - folded
    shown = {seat} | (left if len(left) > 1 else set())
    masked = (card if holder in shown else "?" for holder, card in enumerate(cards))
    return text.replace(found[0], " ".join([found[1], *masked]))


# The games whose own text has too little or too much. docs/researcher.md lists them too.
_CORRECTIONS: dict[str, Callable[[str, Any, int], str]] = {
    "crazy_eights": _with_moves,
    "dark_hex": _without_move_count,
    "dou_dizhu": _with_moves,
    "einstein_wurfelt_nicht": _with_die,
    "euchre": _with_trump,
    "go_fish": _without_drawn_ranks,
    "hanabi": _with_moves,
    "phantom_go": _with_stone_counts,
    "rbc": _with_piece_counts,
    "repeated_leduc_poker": _without_unshown_cards,
}
