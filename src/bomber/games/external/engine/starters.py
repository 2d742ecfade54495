"""`bomber new engine`."""

from pathlib import Path

from bomber.entries.starters import (
    PYTHON,
    Starter,
    Starters,
    bot_starter,
    dispatch_config,
    template,
)
from bomber.system.programs import join_command

_TEMPLATES = Path(__file__).with_name("templates")


class EngineStarters(Starters):
    name = "engine"
    languages = ("python",)

    def make(self, language: str, wire: str) -> Starter:
        files = {name: template(_TEMPLATES, name, name) for name in ("engine.py", "bot.py")}
        engine, bot = (join_command((PYTHON, name)) for name in files)
        files["game.cfg"] = dispatch_config(engine, bot, bot)
        check = "check", f"engine:{engine}", f"frames:{bot}"
        return bot_starter(language, files, check, ("dispatch", "game.cfg", "display"))
