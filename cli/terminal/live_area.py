"""Lines that are redrawn in place on a terminal."""

import os
import sys


class LiveArea:
    """The last lines of the terminal, which are drawn over. Other output goes in between."""

    def __init__(self) -> None:
        self._lines: list[str] = []

    def draw(self, lines: list[str]) -> None:
        self._write(self._to_top() + "\x1b[K\n".join(lines) + "\x1b[J")
        self._lines = lines

    def lift(self) -> None:
        """Wipe the area, so that the next line printed takes its place."""
        self._write(self._to_top() + "\x1b[J")
        self._lines = []

    def keep(self) -> None:
        """Leave the area as it is drawn, and go on below it."""
        self._write("\n" if self._lines else "")
        self._lines = []

    def _to_top(self) -> str:
        return f"\r\x1b[{len(self._lines) - 1}A" if len(self._lines) > 1 else "\r"

    def _write(self, text: str) -> None:
        sys.stderr.write(text)
        sys.stderr.flush()


def can_redraw() -> bool:
    """Redrawing takes escape sequences, which a pipe and NO_COLOR both rule out."""
    return sys.stderr.isatty() and not os.environ.get("NO_COLOR")
