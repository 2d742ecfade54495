"""Prints new tokens and their links, for `enrol` and `renew`."""

import sys
from collections.abc import Sequence

import msgspec

from bomber.cli.terminal.output import log
from bomber.contest.site.database import SiteDatabase
from bomber.contest.site.people import Person, address_of, emails, giving_tokens, link_of
from bomber.contest.store.export import as_csv
from bomber.errors import BomberError

_COLUMNS = "name", "entrant", "token", "link", "id", "email"


def print_links(site: SiteDatabase, people: Sequence[Person], as_json: bool) -> None:
    addresses = emails(site)
    with giving_tokens(site, people) as tokens:
        rows = [
            (one.name, one.entrant, token, link_of(site, token), one.id, addresses.get(one.number))
            for one, token in zip(people, tokens, strict=True)
        ]
        objects = (dict(zip(_COLUMNS, row, strict=True)) for row in rows)
        encoder = msgspec.json.Encoder()
        _write(encoder.encode_lines(objects) if as_json else as_csv([_COLUMNS, *rows]))
    if people and not site.setting("url"):
        log(f"note: the links lead to {address_of(site)}, which only this machine can reach")


def _write(data: bytes) -> None:
    try:
        with open(sys.stdout.fileno(), "wb", closefd=False) as stdout:
            stdout.write(data)
    except OSError as error:
        raise BomberError(
            f"cannot print the links: {error.strerror}. None of them counts; run the command again"
        ) from None
