"""A person's seat in a game that bomber knows only by its views."""

import re
from time import perf_counter

from bomber._core import decode_action, winner_in
from bomber.errors import GameError, ProtocolError
from bomber.match.game import Game
from bomber.match.pictures import parse_picture
from bomber.match.referee import IllegalActionError
from bomber.match.seats.seating import Seating
from bomber.system.reactor import Steps
from bomber.text import printable
from bomber.web.play.controls import OwnView, Press, TakenBack
from bomber.web.play.person import Person, Playing, TerminalGame
from bomber.web.play.session import PlaySession

_LEGAL = re.compile(r"^LEGAL\b(.*)\n", re.MULTILINE)
_SHOWN_MOVES = 9
_NO_WAY_BACK = "not taken back, since the game does not repeat from its seed"


class ViewPerson(Person):
    spectates = True

    def __init__(self, seating: Seating) -> None:
        super().__init__(seating)
        self.own_view = OwnView("", [], False, None, False)
        self._referee, self._game = seating.referee, seating.spec.game
        self._times_asked = 0
        self._taken_back: TakenBack | None = None
        self._insists = False  # on the latest move
        self._referee.keep_turns()
        self.play_turn = self._play_unless_out

    @property
    def turn(self) -> int:
        return self._times_asked

    def ask(self) -> None:
        self.waiting = winner_in(self._referee.view(self.index)) is None
        self.asked_at = perf_counter()
        self._show(self._times_asked + 1)

    def spectate(self) -> None:
        self._show(self._times_asked)

    def _show(self, times_asked: int) -> None:
        text = self._referee.view(self.index).decode(errors="replace")
        lines = _LEGAL.findall(text)
        legal = lines[-1].split() if lines else None
        text, scene = _LEGAL.sub("", text), self._referee.picture(self.index)
        # An engine does not say whether it takes a pass, so its list of moves is taken as whole.
        may_pass = self._game.may_pass and (self._game.allows_retries or not legal)
        picture = parse_picture(scene)
        self.own_view = OwnView(text, picture, self.waiting, legal, may_pass, self._taken_back)
        # Other threads must find the turn no sooner than its view, and no later than the news.
        self._times_asked = times_asked
        self.on_view(text, scene)

    def insist(self, action: str | None) -> None:
        self.press(action, insists=True)

    def press(self, action: str | None, insists: bool = False) -> None:
        """Play a person's move. A bad one raises ValueError, and unlike a bot's does not lose."""
        assert self.own_view
        legal, move = self.own_view.legal, (action or "").strip()
        if not self.waiting:
            raise ValueError("it is not your turn")
        if action is None and not self.own_view.may_pass:
            raise ValueError("there is no passing")
        if action is not None and not move:
            raise ValueError("type a move first")
        if move and legal is not None and move not in legal:
            raise ValueError(f"{move[:40]!r} is not a legal move")
        if why := self._referee.why_illegal(self.index, move):
            raise ValueError(why)
        try:
            action = decode_action(f"{move}\n".encode(errors="replace"))
        except ProtocolError:
            raise ValueError("a move cannot start with START or STOP") from None
        self._insists, self._taken_back = insists, None
        self.answer(action)
        self.spectate()

    def _play_unless_out(self, actions: list[str | None]) -> Steps:
        """Play a turn. If it puts the person out, take it back and ask them again.

        The other seats' actions wait, and those seats see nothing until the turn stands.
        """
        referee = self._referee
        while self.index in referee.acting and self.status == "ok" and not self._insists:
            place = referee.acting.index(self.index)
            try:
                referee.play(actions)
                return
            except (IllegalActionError, GameError) as error:
                if not (why := self._why_refused(error)):
                    raise
                if not referee.take_back():
                    if isinstance(error, IllegalActionError):
                        error.faults = {**error.faults, self.index: f"{why} ({_NO_WAY_BACK})"}
                    raise
            self._taken_back, took = TakenBack(actions[place], why), self.took
            self.moves -= 1
            self.waiting, self.asked_at = True, perf_counter()
            self.spectate()
            while self.waiting:
                yield
            actions[place], self.took = self.collect(), self.took + took
        referee.play(actions)

    def _why_refused(self, error: IllegalActionError | GameError) -> str | None:
        """None if the person's move is not what went wrong."""
        assert self.own_view
        if isinstance(error, IllegalActionError):
            why = error.faults.get(self.index)
            return "not legal" if why == "" else why
        # The error's own words would tell the other seats' actions, and perhaps more.
        return "the game fails on it" if self.own_view.legal is None else None


class ViewTerminal:
    KEYS = "arrows: choose   enter: move   n: new game   q: quit"

    def __init__(self, session: PlaySession) -> None:
        self._session = session
        self._chosen = 0
        self._turn: str | None = None  # the one on the screen

    def lines(self) -> list[str]:
        self._turn = self._session.controls().turn
        view, moves = self._view(), self._moves()
        names = {shape[1]: shape[2] for shape in view.picture if shape[0] == "LABEL"}
        first = max(0, min(self._chosen - _SHOWN_MOVES // 2, len(moves) - _SHOWN_MOVES))
        choices = [
            f"{'>' if place == self._chosen else ' '} {names.get(move, move) if move else 'pass'}"
            for place, move in enumerate(moves[first : first + _SHOWN_MOVES], first)
        ]
        if view.is_asked and view.legal is None:
            choices.append("This turn lists no moves. To type one, play in a browser.")
        if view.taken_back:
            choices += ["", f"Not played: {view.taken_back.why}", "!: play it anyway"]
        return [printable(line) for line in (*view.text.splitlines(), "", *choices)]

    def press(self, key: str) -> str:
        moves = self._moves()
        if key in ("up", "left", "down", "right") and moves:
            self._chosen = (self._chosen + (1 if key in ("down", "right") else -1)) % len(moves)
        elif key in ("\n", " ") and moves:
            move, self._chosen = moves[min(self._chosen, len(moves) - 1)], 0
            self._session.send(Press(move, self._turn))
        elif key == "!" and (taken_back := self._view().taken_back):
            self._session.send(Press(taken_back.action, self._turn, insists=True))
        return ""

    def _view(self) -> OwnView:
        view = self._session.controls().own_view
        assert view
        return view

    def _moves(self) -> list[str | None]:
        view = self._view()
        return [*(view.legal or ()), *[None] * view.may_pass] if view.is_asked else []


class ViewPlaying(Playing):
    has_secrets = True

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.opponents = ("random",) * (game.seats[0] - 1) if "random" in game.bots else ()

    def person(self, seating: Seating) -> Person:
        return ViewPerson(seating)

    def terminal(self, session: PlaySession) -> TerminalGame:
        return ViewTerminal(session)
