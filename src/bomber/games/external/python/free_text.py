"""Finds whose free text made a game raise, by playing the game again with other texts."""

from collections.abc import Callable, Container, Iterable, Sequence
from itertools import islice
from typing import Any, NoReturn

Texts = dict[int, Any]  # one turn's actions, by seat
# Plays these turns from the game's start, and gives what that raised.
Trial = Callable[[Sequence[Texts]], Exception | None]

_TRIED_TEXTS = 3  # in the place of each suspect


def culprits(
    error: Exception, earlier: Sequence[Texts], texts: Texts, out: Container[int], trial: Trial
) -> set[int]:
    """The seats whose `texts` raised `error`. None, if it may be the game's or another's doing."""

    def plays_without(seats: set[int]) -> bool:
        rivals = [text for seat, text in texts.items() if seat not in seats]
        recent = (text for turn in reversed(earlier) for text in turn.values())
        changes = [dict.fromkeys(seats, text) for text in _first(rivals or recent)]
        own = (turn for turn in reversed(earlier) if turn.keys() >= seats)
        changes += [{seat: turn[seat] for seat in seats} for turn in islice(own, 1)]
        return any(not trial([*earlier, texts | change]) for change in changes)

    found = set(islice((seat for seat in texts if plays_without({seat})), 2))
    if len(found) == 1:
        return found
    if len(texts) == 1:
        return set() if _has_other_cause(error, earlier, texts, trial) else set(texts)
    absent = {seat for seat, text in texts.items() if text == "" or seat in out}
    return absent if absent and (absent == texts.keys() or plays_without(absent)) else set()


def _has_other_cause(
    error: Exception, earlier: Sequence[Texts], texts: Texts, trial: Trial
) -> bool:
    """For a lone text in whose place no other text of this game can be played."""
    if type(error) is NameError or isinstance(error, ImportError):
        return True
    [(seat, text)], unread = texts.items(), _Unread()
    again = trial([*earlier, {seat: unread}])
    if repr(again) == repr(error) and not _was_read(unread):
        return True
    # A game may keep a rival's text, and read it only now.
    latest = {rival: place for place, turn in enumerate(earlier) for rival in turn}
    return any(
        not trial([*earlier[:place], earlier[place] | {rival: text}, *earlier[place + 1 :], texts])
        for rival, place in latest.items()
        if rival != seat
    )


def _first(texts: Iterable[Any]) -> list[Any]:
    return list(dict.fromkeys(islice(texts, 20)))[:_TRIED_TEXTS]


class _Unread:
    """Stands in for a text, and notes any use of it."""

    def _use(self, *arguments: object) -> NoReturn:
        object.__setattr__(self, "was_read", True)
        raise TypeError("not a text")

    __getattribute__ = __eq__ = __hash__ = __bool__ = __str__ = __repr__ = _use
    __int__ = __float__ = __len__ = __iter__ = __getitem__ = __contains__ = _use


def _was_read(text: _Unread) -> bool:
    return "was_read" in object.__getattribute__(text, "__dict__")
