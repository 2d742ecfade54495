"""`bomber new game`."""

from pathlib import Path

from bomber.entries.starters import (
    PYTHON,
    Starter,
    Starters,
    bot_starter,
    template,
    tournament_config,
)
from bomber.system.programs import join_command

_TEMPLATES = Path(__file__).with_name("templates")


class GameStarters(Starters):
    name = "game"
    languages = ("python",)

    def make(self, language: str, wire: str) -> Starter:
        files = {name: template(_TEMPLATES, name, name) for name in ("game.py", "bot.py")}
        bot = f"frames:{join_command((PYTHON, 'bot.py'))}"
        files["tournament.toml"] = tournament_config({"game": "game.py"}, bot, "random")
        match = "match", "game.py", bot, "random", "--games", "10"
        return bot_starter(language, files, ("check", "game.py", bot), match)
