"""`bomber new u3t`."""

from pathlib import Path

from bomber.entries.starters import (
    LANGUAGES,
    Starter,
    Starters,
    bot_starter,
    template,
    tournament_config,
)
from bomber.system.programs import join_command

_TEMPLATES = Path(__file__).with_name("templates")


class U3tStarters(Starters):
    name = "u3t"
    wires = ("u3tp",)

    def make(self, language: str, wire: str) -> Starter:
        kit = LANGUAGES[language]
        bot = f"u3tp:{join_command(kit.run)}"
        files = {
            kit.main: template(_TEMPLATES / language, wire, kit.main),
            "tournament.toml": tournament_config({"game": "u3t"}, bot, "random"),
        }
        commands = ("check", "u3t", bot), ("tournament", "tournament.toml")
        return bot_starter(language, wire, files, *commands, imports_bomber=language == "python")
