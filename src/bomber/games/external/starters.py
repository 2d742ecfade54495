"""`bomber new engine` and `bomber new game`."""

from pathlib import Path

from bomber.entries.starters import (
    Starter,
    Starters,
    bot_starter,
    dispatch_config,
    template,
    tournament_config,
)
from bomber.system.installation import BOT_PYTHON
from bomber.system.programs import join_command

_ENGINE_TEMPLATES = Path(__file__).parent / "engine" / "templates"
_GAME_TEMPLATES = Path(__file__).parent / "python" / "templates"


class EngineStarters(Starters):
    name = "engine"
    languages = ("python",)

    def make(self, language: str, wire: str) -> Starter:
        files = {name: template(_ENGINE_TEMPLATES, name, name) for name in ("engine.py", "bot.py")}
        engine, bot = (join_command((BOT_PYTHON, name)) for name in files)
        files["game.cfg"] = dispatch_config(engine, bot, bot)
        check = "check", f"engine:{engine}", f"frames:{bot}"
        return bot_starter(language, wire, files, check, ("dispatch", "game.cfg", "display"))


class GameStarters(Starters):
    name = "game"
    languages = ("python",)

    def make(self, language: str, wire: str) -> Starter:
        files = {name: template(_GAME_TEMPLATES, name, name) for name in ("game.py", "bot.py")}
        bot = f"frames:{join_command((BOT_PYTHON, 'bot.py'))}"
        files["tournament.toml"] = tournament_config({"game": "game.py"}, bot, "random")
        match = "match", "game.py", bot, "random", "--games", "10"
        return bot_starter(language, wire, files, ("check", "game.py", bot), match)
