"""The likely cause of a program's fault, in words for its author."""

import re
from collections.abc import Sequence

_OUT_OF_MEMORY = re.compile(r"memory|hs_err|bad_alloc|could not reserve|cannot allocate", re.I)
_REFUSED = re.compile(r"permission denied|EACCES", re.I)
_JVM = re.compile(r"java|hs_err|\bVM\b", re.I)
_TRAILER = re.compile(r"\s+at |Node\.js v")  # what Node and Java print below the error itself


def silence_hint(has_read: bool) -> str:
    """Why a program may never have answered."""
    if has_read:
        return "it read its input but never answered, so it is slow or does not flush its output"
    return "it has not read its input, so it is slow to start (--startup-ms) or is stuck"


def was_refused(lines: Sequence[str]) -> bool:
    """Whether a program's last lines say that it was not allowed to do something."""
    return any(map(_REFUSED.search, lines))


def crash_hint(lines: Sequence[str], memory_mb: int, is_confined: bool = False) -> str:
    """Words to put after "exited with code 1", from the last `lines` that a program printed."""
    lines = [line for line in lines if not _TRAILER.match(line)] or lines
    if memory_mb and any(map(_OUT_OF_MEMORY.search, lines)):
        hint = f" when it ran out of memory under --memory-mb {memory_mb}"
        if any(map(_JVM.search, lines)):
            return f"{hint}; give the JVM a heap well below that, such as -Xmx{memory_mb // 4}m"
        return f"{hint}, after printing {lines[-1]!r}"
    hint = f" after printing {lines[-1]!r}" if lines else ""
    if is_confined and was_refused(lines):
        return f"{hint}; a confined bot has no network, and may write only in $TMPDIR"
    return hint
