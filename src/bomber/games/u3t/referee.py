"""Ultimate Tic-Tac-Toe for the match loop. docs/dispatch.md gives the frames."""

from collections.abc import Sequence

from bomber._core import U3t
from bomber.games.u3t.game import U3tGame
from bomber.games.u3t.openings import Opening, random_opening, written_opening
from bomber.games.u3t.prover import U3tProver, claimed_result
from bomber.games.u3t.u3tp import MOVE_NAMES, MOVE_NUMBERS, parse_move
from bomber.match.facts import LABEL_CHARACTERS, Facts
from bomber.match.referee import PROVED, IllegalActionError, Outcome, Referee

_ACTING = ((0,), (1,))
_NO_MOVE = "no move was given, and there is no passing"
_PLIES_IN_A_LABEL = LABEL_CHARACTERS // 3
_RANKS = {1: (1, 2), -1: (2, 1), 0: (1, 1)}  # by the result for X


class U3tReferee(Referee):
    """Seat 0 is X. An action is a move such as `35`; an illegal one, or none, loses."""

    def __init__(self, setup: U3tGame, seed: int) -> None:
        self.position, self.history = _opening(setup, seed)
        self.acting = _ACTING[self.position.to_move]
        self._rules, self._opening_plies = setup.rules, len(self.history)
        self._early_end: Outcome | None = None
        if setup.prove_nodes:
            self.prover = U3tProver(self.position, setup.prove_nodes)

    def settings(self) -> bytes:
        return f"RULES {self._rules}\n".encode()

    def view(self, seat: int) -> bytes:
        text = self.position.text()
        lines = [
            *[text[start : start + 9] for start in range(0, 81, 9)],
            f"YOU {'XO'[seat]}",
            f"LAST {self.history[-1] if self.history else '-'}",
            f"NEXT {text[81]}",
            f"BOARDS {self.position.boards()}",
            " ".join(["LEGAL", *[MOVE_NAMES[move] for move in self.position.legal_moves()]]),
            "",
        ]
        return "\n".join(lines).encode()

    def play(self, actions: Sequence[str | None]) -> None:
        action, position = actions[0], self.position
        if action is None:
            raise self._lose("forfeit", _NO_MOVE)
        try:
            move = MOVE_NUMBERS.get(action)
            if move is None:
                move = _written_move(action)
            position.play(move)
        except ValueError as error:
            raise self._lose("illegal_move", str(error)) from None
        self.history.append(MOVE_NAMES[move])
        self.turn += 1
        self.acting = _ACTING[position.to_move] if position.result is None else ()

    def why_illegal(self, seat: int, action: str | None) -> str | None:
        if action is None:
            return _NO_MOVE
        try:
            self.position.copy().play(_written_move(action))
        except ValueError as error:
            return str(error)
        return None

    def end_as_proved(self, claim: str) -> None:
        result = claimed_result(claim)
        self._early_end = Outcome(_RANKS[result], PROVED, drawn=not result)
        self.acting = ()

    def outcome(self) -> Outcome:
        if self._early_end:
            return self._early_end
        result = self.position.result
        if not result:
            return Outcome(_RANKS[0], "max_turns" if result is None else "no_line", drawn=True)
        return Outcome(_RANKS[result], "line" if self._won_by_line() else "most_boards")

    def record(self) -> int:
        return self.position.key & 0xFFFFFFFF

    def facts(self) -> Facts:
        facts: Facts = {"first_move": self.history[0]} if self.history else {}
        if opening := self.history[: min(self._opening_plies, _PLIES_IN_A_LABEL)]:
            facts["opening"] = " ".join(opening)
        return facts

    def state(self) -> U3t:
        return self.position

    def _won_by_line(self) -> bool:
        if not self.position.codingame:
            return True
        standard = U3t()  # whose scoring names a winner only for a line
        for move in self.history:
            standard.play(MOVE_NUMBERS[move])
        return bool(standard.result)

    def _lose(self, reason: str, fault: str) -> IllegalActionError:
        self._early_end = Outcome(_RANKS[1 if self.position.to_move else -1], reason)
        self.turn += 1
        self.acting = ()
        return IllegalActionError({self.position.to_move: fault})


def position_from_view(settings: bytes, body: bytes) -> U3t:
    """The position that a frames bot was shown. ValueError if `body` shows none."""
    words = body.decode().split()
    if "NEXT" not in words[9:-1]:
        raise ValueError("not a u3t turn: it has no NEXT line after the nine rows")
    text = "".join(words[:9]) + words[words.index("NEXT", 9) + 1]
    return U3t.from_text(text, b"codingame" in settings.split())


def _written_move(action: str) -> int:
    return parse_move(action.strip()[:40])


def _opening(setup: U3tGame, seed: int) -> Opening:
    codingame = setup.rules == "codingame"
    if setup.openings:
        return written_opening(setup.opening(seed), codingame)
    return random_opening(setup.opening_plies, codingame, seed)
