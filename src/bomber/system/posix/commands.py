"""Commands as a POSIX shell reads them."""

import io
import os
import re
import shlex
import shutil
from pathlib import Path

CANNOT_START = 126, 127
SHELL = "sh", "-c"

_COMMENT = re.compile(r"\s*#")

join_words = shell_line = shlex.join
shell_word = shlex.quote


def split_words(text: str) -> list[str]:
    """The words of a command, up to any comment. ValueError says what is wrong."""
    stream = io.StringIO(text)
    lexer = shlex.shlex(stream, posix=True)
    lexer.whitespace_split = True
    lexer.whitespace += "\xa0"
    lexer.commenters = ""  # shlex would also cut `C#/bot` short
    words = []
    while not _COMMENT.match(text, stream.tell()) and (word := lexer.get_token()) is not None:
        words.append(word)
    return words


def find_program(program: str, cwd: str | None) -> Path | None:
    found = shutil.which(os.path.join(cwd or "", program) if os.sep in program else program)
    return Path(found).absolute() if found else None


def why_not_found(program: str, path: str) -> str:
    """Why `program` cannot be started. `path` is the file that it would name."""
    if os.sep not in program:
        advice = f"; write ./{program} to run the file of that name" if os.path.isfile(path) else ""
        return f"no such program on PATH{advice}"
    if os.path.isdir(path):
        return "it is a directory"
    if os.path.exists(path):
        return "it is not executable; run chmod +x on it, or name its interpreter first"
    return "no such file"


def line_buffering() -> tuple[str, ...]:
    """What follows `env`, to have a C program's stdout flushed at each newline."""
    if not shutil.which("stdbuf"):
        return ()
    # stdbuf preloads a library, which a program built with AddressSanitizer would refuse.
    sanitizer = f"ASAN_OPTIONS=verify_asan_link_order=0:{os.environ.get('ASAN_OPTIONS', '')}"
    return sanitizer, "stdbuf", "-oL"


def is_program(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4).startswith((b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe"))


def is_of_another_system(path: str) -> bool:
    """Whether `path` is a program for Windows that cannot run here, as it can under WSL."""
    with open(path, "rb") as file:
        is_windows = file.read(2) == b"MZ" or path.lower().endswith((".bat", ".cmd"))
    return is_windows and "WSL_INTEROP" not in os.environ
