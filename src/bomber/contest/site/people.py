"""The people of a site, and the tokens by which they and the host are known."""

import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from bomber.contest.site.database import SiteDatabase
from bomber.errors import InputError

USUAL_PORT = 8400

_COLUMNS = "number, name, id, entrant, has_left"
_LINK = re.compile(rb"#token=t[0-9a-f]{32}")
_SEARCHED_BYTES = 1 << 16


class Person(NamedTuple):
    number: int
    name: str
    id: str  # as the gradebook has it; may be empty
    entrant: str  # spelled as in the league's roster
    has_left: bool


HOST = Person(0, "host", "", "", False)  # for `giving_tokens`; it is not among the people


def everyone(site: SiteDatabase) -> list[Person]:
    """Those who have left too."""
    return [Person(*row) for row in site.execute(f"SELECT {_COLUMNS} FROM people ORDER BY number")]


def person_with(site: SiteDatabase, token: str) -> Person | None:
    query = f"SELECT {_COLUMNS} FROM people WHERE token_digest = ? AND NOT has_left"
    return next((Person(*row) for row in site.execute(query, (_digest(token),))), None)


def without_token(site: SiteDatabase) -> list[Person]:
    query = f"SELECT {_COLUMNS} FROM people WHERE token_digest IS NULL AND NOT has_left"
    return [Person(*row) for row in site.execute(f"{query} ORDER BY number")]


def emails(site: SiteDatabase) -> dict[int, str]:
    return dict(site.execute("SELECT number, email FROM people WHERE email NOT NULL"))


@contextmanager
def giving_tokens(site: SiteDatabase, people: Sequence[Person]) -> Iterator[list[str]]:
    """New tokens to show. They count only if the block ends well, since none is shown twice."""
    tokens = [_new_token() for _ in people]
    yield tokens
    with site.transaction():
        for person, token in zip(people, tokens, strict=True):
            if person is HOST:
                site.set("host", _digest(token))
            else:
                query = "UPDATE people SET token_digest = ? WHERE number = ? AND NOT has_left"
                site.execute(query, (_digest(token), person.number))


def renew_token(site: SiteDatabase, person: Person) -> str:
    """The earlier token stops working."""
    with giving_tokens(site, [person]) as [token]:
        return token


def is_hosts(site: SiteDatabase, token: str) -> bool:
    return site.setting("host") == _digest(token)


def link_of(site: SiteDatabase, token: str) -> str:
    """The token follows `#`, so it reaches no log and no referrer."""
    return f"{address_of(site)}#token={token}"


def holds_link(path: Path) -> bool:
    """Whether the start of a file has a sign-in link, as what `enrol` or `serve` prints does."""
    with suppress(OSError), path.open("rb") as file:
        return bool(_LINK.search(file.read(_SEARCHED_BYTES).replace(b"\0", b"")))  # or in UTF-16
    return False


def address_of(site: SiteDatabase) -> str:
    """Where the site was last served, or will be by default."""
    return str(site.setting("url") or f"http://127.0.0.1:{USUAL_PORT}/")


def checked_address(text: str) -> str:
    """As a browser writes it, with a slash at its end. The setting `url` holds it so."""
    form = r"(?ai)(https?)://([\w.-]+|\[[\da-f:.]+\])(?::(\d{1,5}))?(/[\w./~%+-]*)?"
    if not (found := re.fullmatch(form, text.strip())) or not 0 < int(found[3] or 1) < 65536:
        raise InputError(f"{text!r:.200} is not an address such as https://bots.example.edu/")
    scheme, port = found[1].lower(), int(found[3] or 0)
    shown_port = "" if port in (0, 443 if scheme == "https" else 80) else f":{port}"
    return f"{scheme}://{found[2].lower()}{shown_port}{(found[4] or '').rstrip('/')}/"


def _new_token() -> str:
    """A letter comes first, so that neither a shell nor a spreadsheet takes it for anything."""
    return f"t{secrets.token_hex(16)}"


def _digest(token: str) -> str:
    """A token is too long to guess, so a quick hash is enough."""
    return sha256(token.encode(errors="replace")).hexdigest()
