"""Bomberman for the match loop."""

from collections.abc import Sequence

from bomber._core import Bomberman, bomberman_full_turn
from bomber.errors import InputError
from bomber.games.bomberman import frames
from bomber.games.bomberman.game import BombermanGame
from bomber.games.bomberman.moves import MOVE_OF_ACTION, radio_action
from bomber.match.facts import Facts
from bomber.match.referee import Outcome, Referee


class BombermanReferee(Referee):
    def __init__(self, setup: BombermanGame, players: int, seed: int) -> None:
        try:
            if setup.rows is None:
                game = Bomberman.generate(setup.rules, players, setup.width, setup.height, seed)
            else:
                game = Bomberman.from_map(setup.rules, players, setup.rows)
        except (ValueError, OverflowError) as error:
            raise InputError(f"cannot set up Bomberman: {error}") from None
        self.game, self._start = game, game.copy()
        self._has_radio = setup.rules.radio
        self.acting = game.living()

    def settings(self) -> bytes:
        return frames.full_settings(self.game)

    def view(self, seat: int) -> bytes:
        return bomberman_full_turn(self.game.view(seat))

    def play(self, actions: Sequence[str | None]) -> None:
        game = self.game
        if self._has_radio:
            given = dict(zip(self.acting, actions, strict=False))
            moves = [part for seat in range(game.seats) for part in radio_action(given.get(seat))]
        else:
            moves = [0] * game.seats
            for place, seat in enumerate(self.acting):
                if action := actions[place]:
                    moves[seat] = MOVE_OF_ACTION.get(action.strip(), 0)
        game.step(moves)
        self.turn = game.turn
        self.acting = () if game.over else game.living()

    def outcome(self) -> Outcome:
        game = self.game
        if not game.over:
            return Outcome(game.ranks(), "max_turns", drawn=True)
        if not game.living():
            return Outcome(game.ranks(), "all_dead", drawn=True)
        return Outcome(game.ranks(), "last_alive")

    def record(self) -> int:
        return self.game.digest()

    def facts(self) -> Facts:
        """What the map began with. Its power-ups include those that rocks hid."""
        things = "".join(self._start.rows(hidden=True)).encode().translate(None, b"#.1234")
        return {
            "rocks": len(things.translate(None, b"brk")),
            "power_ups": len(things.translate(None, b"R")),
        }

    def state(self) -> Bomberman:
        return self.game
