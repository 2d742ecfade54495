"""Shared memory in which a child tells its parent what it is doing, without waking it."""

import marshal
import mmap
import os
import sys
from contextlib import ExitStack
from typing import Any

_SIZE = 64 << 10
_NOTE = 16  # where the note starts, after two numbers
_STEP, _IS_TIMED = 0, 1


class Heartbeat:
    """The child's count of its timed steps, and a note. Both processes open it by one name."""

    def __init__(self, name: str) -> None:
        if sys.platform == "win32":
            self._memory = mmap.mmap(-1, _SIZE, tagname=name)
        else:
            with open(name, "r+b") as file:
                self._memory = mmap.mmap(file.fileno(), _SIZE)
        self._numbers = memoryview(self._memory)[:_NOTE].cast("q")

    @staticmethod
    def new_name(until: ExitStack) -> str:
        """Make the name of a new heartbeat. Both processes must open it before `until` closes."""
        if sys.platform == "win32":
            return f"bomber-{os.urandom(16).hex()}"
        else:  # noqa: RET505
            import tempfile

            file = until.enter_context(tempfile.NamedTemporaryFile(prefix="bomber-"))  # noqa: SIM115
            file.write(bytes(_SIZE))
            file.flush()
            return file.name

    @property
    def step(self) -> int:
        """The number of the timed step that the child is in, or 0."""
        return self._numbers[_STEP] if self._numbers[_IS_TIMED] else 0

    def begin_step(self) -> None:
        numbers = self._numbers
        numbers[_STEP] += 1
        numbers[_IS_TIMED] = 1

    def end_steps(self) -> None:
        self._numbers[_IS_TIMED] = 0

    def write_note(self, note: Any) -> None:
        """Leave a small plain value, which the parent can read even after the child crashes."""
        data = marshal.dumps(note)
        self._memory[_NOTE : _NOTE + len(data)] = data

    def read_note(self) -> Any:
        try:
            return marshal.loads(self._memory[_NOTE:])
        except (ValueError, EOFError, TypeError):  # there is none, or it was half written
            return None

    def close(self) -> None:
        self._numbers.release()
        self._memory.close()
