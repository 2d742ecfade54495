"""What a first visit shows: the rules, the limits and the starters.

The host's `rules.md` and `starter/`, in the league's directory, replace those of the game.
"""

import io
import zipfile
from functools import lru_cache
from pathlib import Path

import msgspec

from bomber.contest.site.database import SiteDatabase
from bomber.entries.building import BUILD_SECONDS
from bomber.entries.files import MOST_BYTES, MOST_FILES, stamp_of, walk
from bomber.entries.introduction import Introduction
from bomber.errors import InputError
from bomber.games.registry import game_part
from bomber.match.spec import Clock
from bomber.replay.redaction import public_game
from bomber.text import as_utf8
from bomber.web.league_site import requests
from bomber.web.league_site.handlers import Download
from bomber.web.league_site.views import View

RULES, STARTER = "rules.md", "starter"

_RULES_BYTES = 256 << 10
_STARTER_BYTES = 16 << 20


class Welcome(msgspec.Struct):
    title: str
    rules: str
    protocol: str
    starters: list[str]  # the names of their zips, in the order of their numbers
    seats: int
    max_turns: int  # 0 is no limit, like a clock's fields and the next two
    memory_mb: int
    tasks: int
    clock: Clock
    may_pass: bool
    is_confined: bool
    build_seconds: int
    upload_bytes: int
    unpacked_bytes: int
    files: int
    uploads_an_hour: int
    games_an_hour: int


def welcome(view: View, site: SiteDatabase) -> Welcome:
    plan, told = view.whole.reading().board.plan, _introduction(view)
    rules = site.directory / RULES
    return Welcome(
        title=public_game(plan.game).title,
        rules=_hosts_rules(rules) if rules.is_file() else told.rules,
        protocol=told.protocol,
        starters=[STARTER] if (site.directory / STARTER).is_dir() else list(told.starters),
        seats=plan.seats,
        max_turns=plan.max_turns,
        memory_mb=plan.limits.memory_limit_mb,
        tasks=plan.limits.task_limit,
        clock=plan.clock,
        may_pass=plan.game.may_pass,
        is_confined=plan.limits.sandbox,
        build_seconds=BUILD_SECONDS,
        upload_bytes=requests.UPLOAD_BYTES,
        unpacked_bytes=MOST_BYTES,
        files=MOST_FILES,
        uploads_an_hour=requests.UPLOADS_AN_HOUR,
        games_an_hour=requests.GAMES_AN_HOUR,
    )


def starter(view: View, site: SiteDatabase, number: int) -> Download:
    if (folder := site.directory / STARTER).is_dir() and not number:
        try:
            return Download(f"{STARTER}.zip", _hosts_starter(folder, stamp_of(folder)))
        except OSError as error:
            raise InputError(f"{STARTER}/ cannot be read: {error.strerror}") from None
    starters = [] if folder.is_dir() else list(_introduction(view).starters.items())
    if number >= len(starters):
        raise LookupError("there is no such starter")
    language, files = starters[number]
    readme = f"Edit {next(iter(files))}, and hand in this folder or a zip of it.\n"
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, text in (files | {"README.md": readme}).items():
            archive.writestr(f"{STARTER}/{name}", text)
    return Download(f"{STARTER}-{language}.zip", packed.getvalue())


def _introduction(view: View) -> Introduction:
    game = view.whole.reading().board.plan.game
    return game_part(game, "introduction", game) or Introduction("", "")


def _hosts_rules(path: Path) -> str:
    try:
        with path.open("rb") as file:
            text = file.read(_RULES_BYTES + 1)
    except OSError as error:
        return f"The host's {RULES} cannot be read: {error.strerror}."
    if len(text) > _RULES_BYTES:
        return f"The host's {RULES} is larger than the limit of {_RULES_BYTES >> 10} kB."
    return text.decode("utf-8-sig", "replace")


@lru_cache(1)
def _hosts_starter(folder: Path, stamp: str) -> bytes:
    """Links are left out, since one may lead to the game's own files."""
    packed, size = io.BytesIO(), 0
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for count, path in enumerate(walk(folder), 1):
            size += path.lstat().st_size
            if size > _STARTER_BYTES or count >= MOST_FILES:
                limits = f"{_STARTER_BYTES >> 20} MB and {MOST_FILES:,} files"
                raise ValueError(f"The host's {STARTER}/ is over the limits of {limits}.")
            if path.is_file() and not path.is_symlink():
                archive.write(path, as_utf8(path.relative_to(folder.parent).as_posix()))
    return packed.getvalue()
