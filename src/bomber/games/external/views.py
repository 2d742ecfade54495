"""What a bot in the host's own process looks at, in a game that bomber knows by its views."""

from bomber.match.referee import Referee


class Views:
    """What the seats are shown now."""

    def __init__(self, referee: Referee, seats: int) -> None:
        self.settings, self.view = referee.settings, referee.view
        self._seats = seats

    def copy(self) -> "Views":
        """One that stays as it is while the game goes on."""
        still, settings = object.__new__(Views), self.settings()
        views = list(map(self.view, range(self._seats)))
        still.settings, still.view = lambda: settings, lambda seat: views[seat]
        return still


def legal_in(view: str) -> list[str]:
    """The moves in a view's last `LEGAL` line, if it has one."""
    start = view.rfind("\nLEGAL") + 1
    word, *moves = view[start:].partition("\n")[0].split() or [""]
    return moves if word == "LEGAL" else []
