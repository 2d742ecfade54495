"""A person's seat in a game that bomber knows only by its views."""

import re
from time import perf_counter

from bomber._core import decode_action, winner_in
from bomber.errors import ProtocolError
from bomber.match.game import Game
from bomber.match.pictures import parse_picture
from bomber.match.seats.seating import Seating
from bomber.text import printable
from bomber.web.play.controls import NewGame, OwnView, Press
from bomber.web.play.person import Person, Playing, TerminalGame
from bomber.web.play.session import PlaySession

_LEGAL = re.compile(r"^LEGAL\b(.*)\n", re.MULTILINE)
_SHOWN_MOVES = 9


class ViewPerson(Person):
    spectates = True

    def __init__(self, seating: Seating) -> None:
        super().__init__(seating)
        self.own_view = OwnView("", [], False, None)
        self._referee = seating.referee

    def ask(self) -> None:
        self.waiting = winner_in(self._referee.view(self.index)) is None
        self.asked_at = perf_counter()
        self.spectate()

    def spectate(self) -> None:
        text = self._referee.view(self.index).decode(errors="replace")
        lines = _LEGAL.findall(text)
        legal = lines[-1].split() if lines else None
        picture = parse_picture(self._referee.picture(self.index))
        self.own_view = OwnView(_LEGAL.sub("", text), picture, self.waiting, legal)
        self.changed()

    def press(self, action: str) -> None:
        """Play a person's move. A bad one raises ValueError, and unlike a bot's does not lose."""
        assert self.own_view
        legal, action = self.own_view.legal, action.strip()
        if not self.waiting:
            raise ValueError("it is not your turn")
        if legal and action not in legal:
            raise ValueError(f"{action[:40]!r} is not a legal move")
        try:
            self.answer(decode_action(f"{action}\n".encode(errors="replace")))
        except ProtocolError:
            raise ValueError("a move cannot start with START or STOP") from None
        self.spectate()


class ViewTerminal:
    KEYS = "arrows: choose   enter: move   n: new game   q: quit"

    def __init__(self, session: PlaySession) -> None:
        self._session = session
        self._chosen = 0

    def lines(self) -> list[str]:
        view, moves = self._view(), self._moves()
        names = {shape[1]: shape[2] for shape in view.picture if shape[0] == "LABEL"}
        first = max(0, min(self._chosen - _SHOWN_MOVES // 2, len(moves) - _SHOWN_MOVES))
        choices = [
            f"{'>' if place == self._chosen else ' '} {names.get(move, move) or 'no move'}"
            for place, move in enumerate(moves[first : first + _SHOWN_MOVES], first)
        ]
        if view.is_asked and view.legal is None:
            choices.append("This turn lists no moves. To type one, play in a browser.")
        return [printable(line) for line in (*view.text.splitlines(), "", *choices)]

    def press(self, key: str) -> str:
        moves = self._moves()
        if key == "n":
            self._session.send(NewGame())
        elif key in ("up", "left", "down", "right") and moves:
            self._chosen = (self._chosen + (1 if key in ("down", "right") else -1)) % len(moves)
        elif key in ("\n", " ") and moves:
            move, self._chosen = moves[min(self._chosen, len(moves) - 1)], 0
            self._session.send(Press(move))
        return ""

    def _view(self) -> OwnView:
        view = self._session.controls().own_view
        assert view
        return view

    def _moves(self) -> list[str]:
        view = self._view()
        return (view.legal or [""]) if view.is_asked else []


class ViewPlaying(Playing):
    has_secrets = True

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.opponents = ("random",) * (game.seats[0] - 1) if "random" in game.bots else ()

    def person(self, seating: Seating) -> Person:
        return ViewPerson(seating)

    def terminal(self, session: PlaySession) -> TerminalGame:
        return ViewTerminal(session)
