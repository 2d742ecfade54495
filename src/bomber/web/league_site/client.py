"""The other end of a league's site, for `bomber submit`."""

import operator
import os
import re
import time
import zipfile
from collections.abc import Callable
from http.client import HTTPException
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar
from urllib.error import HTTPError
from urllib.parse import parse_qs, urlsplit
from urllib.request import HTTPRedirectHandler, ProxyHandler, Request, build_opener

import msgspec

from bomber.entries.files import MADE_FOLDERS, walk
from bomber.errors import BomberError, InputError
from bomber.system.sockets import is_loopback_name
from bomber.text import as_utf8, printable

_T = TypeVar("_T")

_SECONDS = 120  # of silence
_PAUSES = 0.25, 3.0  # between looks, at the front of the queue and further back
_AWAY_SECONDS = 300  # for which a server may be away, as for a restart
_ANSWER_BYTES = 8 << 20


class Upload(msgspec.Struct):
    number: int
    entrant: str
    state: str
    version: int | None
    place: int | None
    log: str | None


class _Own(msgspec.Struct):
    closed: str | None
    most_bytes: int


class _Me(msgspec.Struct):
    own: _Own | None


class _AwayError(BomberError):
    pass


class _NoRedirects(HTTPRedirectHandler):
    """Python would send the token on to the other address."""

    def redirect_request(self, *arguments: object) -> None:
        return None


class SiteClient:
    def __init__(self, address: str, token: str | None) -> None:
        try:
            url = urlsplit(address.strip())
        except ValueError:
            url = urlsplit("")
        if url.scheme not in ("http", "https") or not url.hostname:
            raise InputError("the site's address must start with https://")
        if url.scheme == "http" and not is_loopback_name(url.hostname):
            raise InputError("over http:// anyone on the way could read your token; use https://")
        self._base = f"{url.scheme}://{url.netloc}{url.path.rstrip('/')}/"
        # A proxy from the environment could read a token that is sent without TLS.
        self._opener = build_opener(
            _NoRedirects, ProxyHandler({} if url.scheme == "http" else None)
        )
        in_link = parse_qs(url.fragment).get("token", [""])[0]
        self._token = (token or in_link or os.environ.get("BOMBER_TOKEN", "")).strip()
        if not re.fullmatch(r"[!-~]{1,200}", self._token):
            raise InputError("give your token with --token, or in BOMBER_TOKEN")

    def hand_in(self, path: Path, say: Callable[[str], None]) -> int:
        """Returns the upload's number, once the site has it safe."""
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
        # Most refusals are known before the upload, which may be long.
        if not (own := self._ask("api/me", _Me).own):
            raise InputError("the site knows no entrant with this token; it may have been renewed")
        if own.closed:
            raise InputError(printable(own.closed))
        try:
            with TemporaryDirectory() as scratch:
                file = _zipped(path, Path(scratch), own.most_bytes, say) if path.is_dir() else path
                with file.open("rb") as content:
                    data = content.read(own.most_bytes + 1)
        except OSError as error:
            raise InputError(printable(f"{error.filename or path}: {error.strerror}")) from None
        boundary, name = os.urandom(16).hex(), re.sub(r'["\\\r\n]', "_", as_utf8(file.name))
        head = f'--{boundary}\r\nContent-Disposition: form-data; name="file"; filename="{name}"'
        body = b"%b\r\n\r\n%b\r\n--%b--\r\n" % (head.encode(), data, boundary.encode())
        if len(body) > own.most_bytes:
            raise InputError(f"{path}: larger than the site's limit of {own.most_bytes >> 20} MB")
        return self._ask(
            "hand-in", Upload, body, f"multipart/form-data; boundary={boundary}"
        ).number

    def follow(self, number: int, say: Callable[[str], None]) -> Upload:
        """Say its place in the queue and then its log, until it is in or has failed."""
        shown: list[str] = []
        status, heard_at = "", time.perf_counter()
        while True:
            try:
                upload, heard_at = self._ask(f"api/uploads/{number}", Upload), time.perf_counter()
            except _AwayError:
                if time.perf_counter() - heard_at > _AWAY_SECONDS:
                    raise
                time.sleep(_PAUSES[1])
                continue
            now = f"Number {upload.place} in the queue." if upload.state == "queued" else ""
            if now and now != status:
                say(status := now)
            lines = (upload.log or "").splitlines()
            # A build that is tried in another way takes back some lines.
            same = sum(takewhile(bool, map(operator.eq, shown, lines)))
            for line in lines[same:]:
                say(line)
            if upload.state in ("in", "failed"):
                return upload
            shown = lines
            time.sleep(_PAUSES[(upload.place or 9) > 3])

    def _ask(self, path: str, shape: type[_T], body: bytes | None = None, kind: str = "") -> _T:
        headers = {"Authorization": f"Bearer {self._token}"} | (
            {"Content-Type": kind} if kind else {}
        )
        try:
            with self._opener.open(
                Request(self._base + path, body, headers), None, _SECONDS
            ) as answer:
                return msgspec.json.decode(answer.read(_ANSWER_BYTES), type=shape)
        except HTTPError as error:
            is_ours = error.headers.get_content_type() == "text/plain"
            words = error.read(1000).decode(errors="replace") if is_ours else ""
            why = printable(words.strip() or f"{self._base}: {error.code} {error.reason}")
            raise (InputError if error.code < 500 else _AwayError)(why) from None
        except (OSError, HTTPException, ValueError) as error:
            if isinstance(error, msgspec.DecodeError):
                raise InputError(f"{self._base}: this is not a league's site") from None
            raise _AwayError(
                printable(f"{self._base}: {getattr(error, 'reason', error)}")
            ) from None


def _zipped(folder: Path, scratch: Path, most_bytes: int, say: Callable[[str], None]) -> Path:
    made = [
        folder / name
        for name, signs in MADE_FOLDERS.items()
        if (folder / name).is_dir() and any((folder / sign).exists() for sign in signs)
    ]
    for path in made:
        say(printable(f"left out {path}, which the site makes anew"))
    archive = scratch / f"{as_utf8(folder.resolve().name) or 'bot'}.zip"
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as writer:
        for path in walk(folder):
            if any(map(path.is_relative_to, made)):
                continue
            if path.is_symlink():
                say(printable(f"left out {path}: it is a link"))
            elif path.is_file():
                writer.write(path, as_utf8(path.relative_to(folder).as_posix()))
                if archive.stat().st_size > most_bytes:
                    break
    return archive
