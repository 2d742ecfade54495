"""Until when an entrant may hand in."""

from datetime import datetime

from bomber.contest.site.database import SiteDatabase
from bomber.errors import InputError
from bomber.text import folded


def parse_time(text: str) -> float | None:
    """ISO 8601, in local time if it has no zone; or `none`. A day alone lasts until its end."""
    if (text := text.strip().upper()) == "NONE":
        return None
    try:
        is_day = len(text) <= len("2027-01-31")
        return datetime.fromisoformat(f"{text}T23:59:59.999" if is_day else text).timestamp()
    except (ValueError, OverflowError, OSError):
        raise InputError(f"{text!r:.60} is not a time such as 2027-01-31T18:00, or none") from None


def shown_time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds).astimezone().isoformat(" ", "seconds")


def common_deadline(site: SiteDatabase) -> float | None:
    value = site.setting("deadline")
    return value if isinstance(value, float) else None


def set_deadline(site: SiteDatabase, seconds: float | None) -> None:
    site.set("deadline", seconds)


def extensions(site: SiteDatabase) -> dict[str, float]:
    return dict(site.execute("SELECT entrant, until FROM extensions"))


def extend(site: SiteDatabase, entrant: str, until: float | None) -> None:
    for name in extensions(site):
        if folded(name) == folded(entrant):
            site.execute("DELETE FROM extensions WHERE entrant = ?", (name,))
    if until is not None:
        site.execute("INSERT INTO extensions VALUES (?, ?)", (entrant, until))


def deadline_of(site: SiteDatabase, entrant: str) -> float | None:
    """An extension never makes it earlier."""
    common = common_deadline(site)
    own = (until for name, until in extensions(site).items() if folded(name) == folded(entrant))
    return common and max([common, *own])
