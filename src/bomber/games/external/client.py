"""A Python function in a user's game, in `run_match` or through `play_frames`."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from bomber._core import Random, decode_action, winner_in
from bomber.api.frames import BotFunction, Chooser, Client
from bomber.errors import InputError, ProtocolError
from bomber.games.external.views import Views, legal_in
from bomber.system.stdout import call_quietly

_LEGAL_LINE = re.compile(r"^LEGAL\b.*\n?", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class GameObservation:
    """A turn of a Python, OpenSpiel or engine game in which it is the bot's move."""

    seat: int  # from 0
    text: str  # its view, without the `LEGAL` line
    legal: list[str]  # empty if the game does not list them
    settings: str
    move_ms: int = 0  # the time for this move; 0 if the wire does not say


class ViewClient(Client):
    def recognises(self, settings: bytes) -> bool:
        return settings.split()[:1] == [b"PLAYERS"]

    def answerer(self, bot: BotFunction, settings: bytes, seat: int) -> Callable[[bytes], str]:
        return lambda view: f"{_ask(bot, seat, view, settings, 0) or ''}\n"

    def chooser(self, bot: BotFunction, seat: int) -> Chooser:
        def choose(game: Views, move_ms: int, nodes: int) -> str | None:
            if winner_in(view := game.view(seat)) is not None:  # an engine tells the result so
                return None
            return _ask(bot, seat, view, game.settings(), move_ms)

        return choose

    def builtin(
        self, name: str, seed: int, limits: Callable[[int], tuple[int, int]]
    ) -> BotFunction:
        if name != "random":
            raise InputError(f"only random can play a user's game as a program, not {name}")
        rng = Random(seed)
        return lambda seen: seen.legal[rng.below(len(seen.legal))] if seen.legal else None


def _ask(bot: BotFunction, seat: int, view: bytes, settings: bytes, move_ms: int) -> str | None:
    """Call the bot. The game judges its answer, as it does a program's."""
    text, said = view.decode(errors="replace"), settings.decode(errors="replace")
    seen = GameObservation(seat, _LEGAL_LINE.sub("", text), legal_in(text), said, move_ms)
    answer = call_quietly(bot, seen)
    action = "" if answer is None else str(answer)
    try:
        return decode_action(f"{action}\n".encode(errors="replace"))
    except ProtocolError:  # it would end its frame
        return repr(action)
