"""What CodinGame's machines give every bot, in any of that site's games."""

import json
import os
import shutil
from functools import cache
from pathlib import Path

_PRELUDE = Path(__file__).with_name("codingame_prelude.cjs")


@cache
def launcher() -> tuple[str, ...]:
    """JavaScript gets `readline` and `print`, and C's stdout is flushed at each newline."""
    require = f"--require {json.dumps(str(_PRELUDE), ensure_ascii=False)}"
    words = "env", f"NODE_OPTIONS={require} {os.environ.get('NODE_OPTIONS', '')}"
    if not shutil.which("stdbuf"):
        return words
    # stdbuf preloads a library, which a program built with AddressSanitizer would refuse.
    sanitizer = f"ASAN_OPTIONS=verify_asan_link_order=0:{os.environ.get('ASAN_OPTIONS', '')}"
    return *words, sanitizer, "stdbuf", "-oL"
