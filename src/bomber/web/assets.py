"""The page's files."""

import sys
from pathlib import Path

from bomber.match.game import Game

PAGE = Path(__file__).parent / "page"
SITE_ONLY = "site"  # how the names begin of the files that only a league's site loads

MEDIA_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}


def page_of(game: Game) -> Path | None:
    """The folder `page` beside the game's module, if it has one."""
    folder = Path(sys.modules[type(game).__module__].__file__ or "").with_name("page")
    return folder if folder.is_dir() else None


def read_assets(game_page: Path | None) -> dict[str, bytes]:
    """Our files and a game's, by name. Its plugin.js and plugin.css replace our empty ones."""
    folders = filter(None, (PAGE, game_page))
    files = [
        file for each in folders for file in sorted(each.iterdir()) if file.suffix in MEDIA_TYPES
    ]
    return {file.name: file.read_bytes() for file in files}
