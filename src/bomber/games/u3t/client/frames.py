"""u3t for `play_frames` and `bomber bot`."""

from collections.abc import Callable

from bomber.api.frames import BotFunction, Chooser, Client, readable
from bomber.errors import InputError
from bomber.games.u3t.bots import NAMES, make_bot
from bomber.games.u3t.client.observation import U3tObservation, ask_u3t
from bomber.games.u3t.referee import position_from_view
from bomber.games.u3t.state import core_position


class U3tClient(Client):
    def recognises(self, settings: bytes) -> bool:
        return settings.split()[:1] == [b"RULES"]

    def answerer(self, bot: BotFunction, settings: bytes, seat: int) -> Callable[[bytes], str]:
        def answer(body: bytes) -> str:
            with readable():
                position = position_from_view(settings, body)
            if position.to_move != seat or position.result is not None:
                return ""
            return ask_u3t(bot, U3tObservation(position)) + "\n"

        return answer

    def chooser(self, bot: BotFunction, seat: int) -> Chooser:
        return lambda position, ms, nodes: ask_u3t(bot, U3tObservation(position.copy(), ms))

    def builtin(
        self, name: str, seed: int, limits: Callable[[int], tuple[int, int]]
    ) -> BotFunction:
        if name not in NAMES:
            raise InputError(f"{name} does not play u3t; {' and '.join(NAMES)} do")
        bot = make_bot(name, seed)
        return lambda seen: bot.choose(core_position(seen.model()), *limits(seen.move_ms))
