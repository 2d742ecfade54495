"""`bomber new bomberman`."""

from pathlib import Path

from bomber.entries.starters import (
    LANGUAGES,
    Starter,
    Starters,
    bot_starter,
    dispatch_config,
    template,
    tournament_config,
)
from bomber.system.programs import join_command

_TEMPLATES = Path(__file__).with_name("templates")


class BombermanStarters(Starters):
    name = "bomberman"
    wires = "frames", "tcp"

    def make(self, language: str, wire: str) -> Starter:
        kit, folder = LANGUAGES[language], _TEMPLATES / language
        files = {kit.strategy: template(folder, "bomberman", kit.strategy)}
        if kit.main not in files:
            files[kit.main] = template(folder, wire, kit.main)
        run = join_command(kit.run)
        play: tuple[str, ...]
        if wire == "frames":
            bot, play = f"frames-full:{run}", ("dispatch", "game.cfg", "display")
            engine = "bomber engine bomberman --format full --rules modern --size 15x13"
            files["game.cfg"] = dispatch_config(engine, run, "bomber bot simple")
        else:
            bot, play = f"tcp:{run} {{host}} {{port}}", ("tournament", "tournament.toml")
            settings = {"game": "bomberman", "rules": "modern", "size": "15x13"}
            files["tournament.toml"] = tournament_config(settings, bot, "simple")
        check = "check", "--rules", "modern", "bomberman", bot
        return bot_starter(
            language, bot.partition(":")[0], files, check, play, imports_bomber=language == "python"
        )
