"""Bomberman for `play_frames` and `bomber bot`."""

from collections.abc import Callable
from functools import cache, partial

from bomber._core import Bomberman
from bomber.api.frames import BotFunction, Chooser, Client, readable
from bomber.games.bomberman.bots import make_bot
from bomber.games.bomberman.client.observation import BombermanObservation, ask_bomberman
from bomber.games.bomberman.frames import TurnReader
from bomber.games.bomberman.moves import LETTERS, action_text
from bomber.games.bomberman.state import core_game


class BombermanClient(Client):
    def recognises(self, settings: bytes) -> bool:
        return not {b"format", b"nb_bombs"}.isdisjoint(settings.lower().split())

    def answerer(self, bot: BotFunction, settings: bytes, seat: int) -> Callable[[bytes], str]:
        reader = TurnReader(settings)

        def answer(body: bytes) -> str:
            with readable():
                view = reader.read(body)
            if seat not in view.living():
                return ""
            return action_text(ask_bomberman(bot, BombermanObservation(view, seat)), LETTERS) + "\n"

        return answer

    def chooser(self, bot: BotFunction, seat: int) -> Chooser:
        def choose(game: Bomberman, move_ms: int, nodes: int) -> str | None:
            seen = BombermanObservation(game.view(seat), seat, move_ms)
            return action_text(ask_bomberman(bot, seen)) or None

        return choose

    def builtin(
        self, name: str, seed: int, limits: Callable[[int], tuple[int, int]]
    ) -> BotFunction:
        bot_in = cache(partial(make_bot, name, seed))  # the seat is not known yet

        def choose(seen: BombermanObservation) -> str | None:
            return bot_in(seen.seat).choose(core_game(seen.model()), *limits(seen.move_ms))

        return choose

    def connect(
        self, bot: BotFunction, address: str, name: str | None, token: str | None
    ) -> str | None:
        from bomber.games.bomberman.client.tcp import play_tcp

        return play_tcp(bot, address, name=name, token=token)
