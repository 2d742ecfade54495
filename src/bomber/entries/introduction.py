"""What a game tells a newcomer to a league's site. None of it may quote the host's files."""

from collections.abc import Mapping
from typing import NamedTuple

from bomber.entries import bot_file
from bomber.entries.starters import LANGUAGES, Starters, make_starter

Files = dict[str, str]  # by name; the first is the one to edit


class Introduction(NamedTuple):
    """Its texts have paragraphs, `#` headings, `-` lists and code, as in Markdown."""

    rules: str  # empty if only the game's author knows them
    protocol: str
    starters: Mapping[str, Files] = {}  # by language; each passes `check` as it is


def bots_of(starters: Starters) -> dict[str, Files]:
    """The bots of `bomber new`. Its configs are left out, since they hold this machine's paths."""
    bots = {}
    for language in starters.languages:
        files, kit = make_starter(starters, language, None).files, LANGUAGES[language]
        kept = kit.strategy, kit.main, bot_file.NAME
        bots[language] = {name: text for name, text in files.items() if name in kept}
    return bots


def frames_protocol(settings: str, turn: str, action: str) -> str:
    """The arguments are what each frame holds."""
    return f"""\
A bot reads frames on stdin and answers on stdout. A frame is a line `START label`, some lines, and
a line `STOP label`. Flush after each answer, and print your own notes to stderr.

- First comes the frame `player`, with your seat, from 1.
- Then comes `settings`, with {settings}.
- When you must act you get `turn`, with {turn}.
- A `turn` with a line `WINNER k` ends the game, and needs no answer.

Answer each other turn like this:

```
START action
{action}
STOP action
```
"""
