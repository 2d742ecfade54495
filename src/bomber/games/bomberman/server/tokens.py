"""Named players: the host's file of secrets, and the join line that proves one."""

import hmac
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from stat import S_ISREG

from bomber.errors import InputError
from bomber.system.disks import file_stamp
from bomber.text import printable, read_text

_LONGEST_WORD = 200


def read_tokens(path: Path) -> dict[str, str]:
    """Each name's token, from a file with one `NAME TOKEN` a line."""
    tokens: dict[str, str] = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        words = line.split()
        if not words or words[0].startswith("#"):
            continue
        if len(words) != 2:
            raise InputError(f"{path}:{number}: write a name and a token, with no spaces in either")
        if max(map(len, words)) > _LONGEST_WORD:
            raise InputError(f"{path}:{number}: longer than {_LONGEST_WORD} characters")
        if words[0] in tokens:
            raise InputError(f"{path}:{number}: {words[0]!r} is listed twice")
        tokens[words[0]] = words[1]
    if not tokens:
        raise InputError(f"{path}: lists nobody; write one `NAME TOKEN` a line")
    return tokens


class TokenFile:
    """The --tokens file, read again when it changes. A faulty one leaves the last list in force."""

    def __init__(self, path: Path, say: Callable[[str], None]) -> None:
        self._path, self._say = path, say
        self._stamp = self._present_stamp()
        self._tokens = read_tokens(path)

    def current(self) -> Mapping[str, str]:
        if (stamp := self._present_stamp()) != self._stamp and stamp:
            self._stamp = stamp
            try:
                self._tokens = read_tokens(self._path)
                self._say(printable(f"read {self._path} again: {len(self._tokens)} names"))
            except InputError as error:
                self._say(printable(f"warning: {error}; the last list of names stays in force"))
        return self._tokens

    def _present_stamp(self) -> object:
        """None for a pipe, which cannot be read twice, and for a file that is being replaced."""
        with suppress(OSError):
            if S_ISREG((status := self._path.stat()).st_mode):
                return file_stamp(status)
        return None


def joiner(line: bytes, tokens: Mapping[str, str]) -> str:
    """The name that a `join NAME TOKEN` line proves. ValueError says why it proves none."""
    words = line.decode(errors="replace").split()
    if len(words) != 3 or words[0].lower() != "join":
        raise ValueError("the first line must be: join NAME TOKEN")
    _, name, token = words
    if not hmac.compare_digest(tokens.get(name, "").encode(), token.encode()):
        raise ValueError("unknown name or wrong token")
    return name
