"""The page's files."""

from pathlib import Path

PAGE = Path(__file__).parent / "page"

MEDIA_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}


def read_assets(game_page: Path | None) -> dict[str, bytes]:
    """A game's files lie beside ours, and its plugin.js and plugin.css replace our empty ones."""
    folders = filter(None, (PAGE, game_page))
    files = [
        file for each in folders for file in sorted(each.iterdir()) if file.suffix in MEDIA_TYPES
    ]
    return {file.name: file.read_bytes() for file in files}
