"""Finds whose free text made a game raise, by playing the game again with other texts.

To blame the wrong seat is worse than to blame none, which only makes the game void.
"""

import ast
import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, product
from typing import Any, NoReturn

from bomber.games.external.python.failures import message_of

Texts = dict[int, Any]  # one turn's actions, by seat
# Plays these turns from the game's start, and gives what that raised.
Trial = Callable[[Sequence[Texts]], Exception | None]

_TRIED_TEXTS = 3  # in the place of each suspect
_NOT_A_NUMBER = re.compile(
    "(?:invalid literal for int[^:]*|could not convert string to float): (.+)"
)
_MISTAKES = IndexError, ArithmeticError, TypeError, AttributeError, NameError, RecursionError


class Inquiry:
    """Into an `error` that the turn of `texts` raised, after the `earlier` turns."""

    def __init__(
        self, error: Exception, earlier: Sequence[Texts], texts: Texts, trial: Trial
    ) -> None:
        self._error, self._earlier, self._texts, self._trial = error, earlier, texts, trial

    def culprits(self, out: Container[int]) -> Texts:
        """The texts that raised it, by seat. Empty if the game itself may be the cause."""
        texts = self._texts
        absent = {seat: text for seat, text in texts.items() if text == "" or seat in out}
        if (word := _refused_word(self._error)) is not None:
            if sources := self._sources_of(word):
                return self._surely_of(sources)
            if not (absent or any(_holds(text, word) for text in texts.values())):
                return {}
        if self._may_be_kept_text():
            return {}
        if len(seats := [*islice(filter(self._plays_without, texts), 2)]) == 1:
            return {seats[0]: texts[seats[0]]}
        if not seats and len(seats := [*islice(filter(self._raises_alone, texts), 2)]) == 1:
            return {} if self._is_mistake(*seats) else {seats[0]: texts[seats[0]]}
        return absent if absent and (absent == texts or self._plays_without(*absent)) else {}

    def _sources_of(self, word: str) -> Texts:
        """The texts, of any turn, with the word that `int` or `float` refused.

        Others may hold that word too. So it is changed in each, to see where the error follows.
        """
        turns, mark = [*self._earlier, self._texts], ("Q" if "Z" in word else "Z") * len(word)

        def is_source(seat: int) -> bool:
            marked = [
                {seat: turn[seat].replace(word, mark)} | _without(turn, seat)
                if turn.get(seat)
                else turn
                for turn in turns
            ]
            return (_refused_word(self._trial(marked)) or "").upper() == mark

        holders = {s: text for turn in turns for s, text in turn.items() if word in (text or "")}
        return {seat: text for seat, text in holders.items() if word and is_source(seat)}

    def _surely_of(self, sources: Texts) -> Texts:
        texts = self._texts
        if all(texts.get(seat) == text for seat, text in sources.items()):
            # The same word may be right for one seat and wrong for another.
            is_only = len(sources) == 1
            return {s: text for s, text in sources.items() if is_only or self._raises_alone(s)}
        # A later text may have led the game to a word that was never meant as a number.
        others = (seat for seat in texts if seat not in sources)
        return {} if len(sources) > 1 or any(map(self._plays_without, others)) else sources

    def _may_be_kept_text(self) -> bool:
        """Whether the turn is played if only earlier texts of a seat that waits are replaced."""
        earlier, texts = self._earlier, self._texts
        for seat in {seat for turn in earlier for seat in turn} - texts.keys():
            places = [place for place, turn in enumerate(earlier) if seat in turn]
            own = [earlier[place][seat] for place in places[-2:]]
            tries = product(_first([*texts.values(), *own]), {places[-1], 0})
            for text, start in tries:  # its last text alone, or all of them
                turns = [
                    turn | {seat: text} if seat in turn and place >= start else turn
                    for place, turn in enumerate(earlier)
                ]
                if turns != earlier and not self._trial([*turns, texts]):
                    return True
        return False

    def _plays_without(self, *seats: int) -> bool:
        return not all(self._with_other_texts(seats))

    def _raises_alone(self, seat: int) -> bool:
        """Whether the game raises it after reading this seat's text, and before any other."""

        def recurs_without(*seats: int) -> bool:
            unread = {each: _Unread() for each in seats}
            texts = {seat: self._texts[seat]} | self._texts | unread  # with this seat first
            again = self._trial([*self._earlier, texts])
            return self._is_same(again) and not any(map(_was_read, unread.values()))

        return recurs_without(*self._texts.keys() - {seat}) and not recurs_without(*self._texts)

    def _is_mistake(self, seat: int) -> bool:
        """Whether it is no way to refuse a text, and a text that the game has taken raises it."""
        error, text = self._error, self._texts[seat]
        if type(error) is NameError or isinstance(error, ImportError):
            return True
        was_taken = any(text in turn.values() for turn in self._earlier)
        return isinstance(error, _MISTAKES) and (
            was_taken or any(map(self._is_same, self._with_other_texts([seat])))
        )

    def _with_other_texts(self, seats: Sequence[int]) -> Iterator[Exception | None]:
        """What the turn raises with each of some texts of this game in the place of theirs."""
        rivals = [text for seat, text in self._texts.items() if seat not in seats]
        recent = (text for turn in reversed(self._earlier) for text in turn.values())
        changes = [dict.fromkeys(seats, text) for text in _first(rivals or recent)]
        own = (turn for turn in reversed(self._earlier) if turn.keys() >= {*seats})
        changes += [{seat: turn[seat] for seat in seats} for turn in islice(own, 1)]
        return (self._trial([*self._earlier, self._texts | change]) for change in changes)

    def _is_same(self, other: Exception | None) -> bool:
        error = self._error
        return other is not None and (type(other), message_of(other)) == (
            type(error),
            message_of(error),
        )


def _refused_word(error: Exception | None) -> str | None:
    refusal = _NOT_A_NUMBER.fullmatch(message_of(error)) if error else None
    with suppress(SyntaxError, ValueError):  # a long one is cut off
        return str(ast.literal_eval(refusal[1])) if refusal else None
    return None


def _holds(text: str | None, word: str) -> bool:
    return word.lower() in (text or "").lower() if word else not text


def _without(texts: Texts, seat: int) -> Texts:
    return {other: text for other, text in texts.items() if other != seat}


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
