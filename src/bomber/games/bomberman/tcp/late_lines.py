"""Which turn a client's line is for, when turns wait for it. Lines carry no turn number."""


class LateLines:
    """The n-th line answers the n-th update, so a line that comes after its turn is dropped.

    But the protocol lets a client stay by sending nothing. So if a turn reaches its deadline with
    only a dropped line, that line was meant for it, and is played after all.
    """

    def __init__(self) -> None:
        self.owed = 0  # updates whose turns ended with no line
        self.dropped: list[str | None] = []  # the move of the latest, if it came in this turn

    def drop(self, move: str | None) -> None:
        self.owed -= 1
        self.dropped = [move]

    def at_deadline(self) -> list[str | None]:
        """The move to play, if there is one."""
        moves, self.dropped = self.dropped, []
        self.owed = 0 if moves else self.owed + 1
        return moves
