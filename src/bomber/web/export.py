"""The page with its code and its data in one file."""

import gzip
import json
import re
from base64 import b64encode
from hashlib import sha256
from pathlib import PurePath

import msgspec

from bomber.web.assets import MEDIA_TYPES, SITE_ONLY, read_assets
from bomber.web.site import Answers, Site


def export(site: Site) -> str:
    """The site as one HTML page. Users' text goes in as base64, so none is taken for markup."""
    assets = {
        name: body
        for name, body in read_assets(site.page).items()
        if not name.startswith(SITE_ONLY)
    }
    addresses = {name: _data_address(name, body) for name, body in assets.items()}
    page = assets["index.html"].decode()
    page = re.sub(r'(?<=")assets/([\w.-]+)', lambda asset: addresses[asset[1]], page)
    modules = json.dumps({"imports": {n: a for n, a in addresses.items() if n.endswith(".js")}})
    answers = {
        path: b64encode(gzip.compress(msgspec.json.encode(answer), 6, mtime=0)).decode()
        for path, answer in _answers(site)
    }
    digest = b64encode(sha256(modules.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; script-src data: 'sha256-{digest}'; style-src data:; img-src data:;"
        " base-uri 'none'; form-action 'none'"
    )
    return page.replace(
        "<title>",
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        f'<script type="importmap">{modules}</script>\n'
        f'<script type="application/json" id="answers">{json.dumps(answers)}</script>\n<title>',
    )


def _answers(site: Site) -> Answers:
    yield from site.exported()
    yield "home", site.home  # last, since it says what the others lack


def _data_address(name: str, body: bytes) -> str:
    # A module at a data: address has no neighbours, so its imports go through the import map.
    body = body.replace(b' from "./', b' from "')
    media_type = MEDIA_TYPES[PurePath(name).suffix].replace(" ", "")
    return f"data:{media_type};base64,{b64encode(body).decode()}"
