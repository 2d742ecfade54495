"""What CodinGame's machines give every bot, in any of that site's games."""

import json
import os
from functools import cache
from pathlib import Path

from bomber.system.programs import line_buffering

_PRELUDE = Path(__file__).with_name("codingame_prelude.cjs")


@cache
def launcher() -> tuple[str, ...]:
    """A prefix for a bot's command: Node gets `readline` and `print`, and C flushes each line."""
    require = f"--require {json.dumps(str(_PRELUDE), ensure_ascii=False)}"
    options = f"NODE_OPTIONS={require} {os.environ.get('NODE_OPTIONS', '')}"
    return "env", options, *line_buffering()
