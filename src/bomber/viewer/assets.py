"""The page's files."""

from pathlib import Path

PAGE = Path(__file__).parent / "page"

MEDIA_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}


def read_assets() -> dict[str, bytes]:
    files = sorted(file for file in PAGE.iterdir() if file.suffix in MEDIA_TYPES)
    return {file.name: file.read_bytes() for file in files}
