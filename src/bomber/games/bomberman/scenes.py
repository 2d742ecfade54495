"""What the page draws of each turn of Bomberman. Every state comes from the core."""

from collections.abc import Iterator, Sequence
from copy import copy
from itertools import islice, repeat, zip_longest

import msgspec

from bomber._core import Bomberman, BombermanBlast, BombermanBomb, BombermanFlame, BombermanPlayer
from bomber.games.bomberman.referee import BombermanReferee
from bomber.replay.replayer import RefereeReplayer, Replayer
from bomber.web.scenes import CHUNK_TURNS, Death, Scenes, Sight


class BombermanScene(msgspec.Struct):
    rows: list[str | None]  # None is the row of the scene before
    players: list[BombermanPlayer]
    bombs: list[BombermanBomb]
    flames: list[BombermanFlame]
    next_close: int | None
    blasts: list[BombermanBlast]


class BombermanScenes(Scenes):
    """Keeps one state for each chunk, and plays on from it when asked."""

    has_secrets = True

    def __init__(self, replayer: Replayer) -> None:
        assert isinstance(replayer, RefereeReplayer)
        assert isinstance(replayer.referee, BombermanReferee)
        self._referee = referee = replayer.referee
        self._checkpoints = [_fork(referee)]
        self._living = referee.game.living()
        self.rules = rules = referee.game.rules
        self.secret_turns = None if rules.view_radius or rules.radio else int(rules.delayed_moves)

    def note_turn(self) -> list[Death]:
        game = self._referee.game
        if game.turn % CHUNK_TURNS == 0:
            self._checkpoints.append(_fork(self._referee))
        before, self._living = self._living, game.living()
        if before == self._living:
            return []
        return [Death(seat, game.killers(seat)) for seat in before if seat not in self._living]

    def states(
        self, first: int, actions: Sequence[Sequence[str | None]], sight: Sight
    ) -> Iterator[Bomberman]:
        chunk, skipped = divmod(first, CHUNK_TURNS)
        games = islice(self._played(chunk, actions), skipped, None)
        if not sight.over and (seat := sight.seat) is not None:
            return (game.view(seat) for game in games)
        if not sight.over and sight.guarded:
            # Each view drops the other seats' secrets, which leaves what every seat knows.
            return (game.view(0).view(1) for game in games)
        return games

    def draw(self, states: Iterator[Bomberman], sight: Sight) -> Iterator[BombermanScene | None]:
        if sight.guarded and not sight.over and self._referee.game.rules.view_radius:
            yield from repeat(None)  # under fog, the seats know nothing in common
        before: Sequence[str] = ()
        for game in states:
            # Another table may be playing on the same map, so spectators never see under rocks.
            rows = game.rows(hidden=not sight.guarded)
            changed = [None if row == was else row for row, was in zip_longest(rows, before)]
            players = [game.player(seat) for seat in range(game.seats)]
            yield BombermanScene(
                changed, players, game.bombs(), game.flames(), game.next_close, game.coming_blasts()
            )
            before = rows

    def _played(self, chunk: int, actions: Sequence[Sequence[str | None]]) -> Iterator[Bomberman]:
        """The chunk's first state, then the same object after each turn of `actions`."""
        referee = _fork(self._checkpoints[chunk])
        yield referee.game
        for turn in actions:
            referee.play(turn)
            yield referee.game


def _fork(referee: BombermanReferee) -> BombermanReferee:
    fork = copy(referee)
    fork.game = referee.game.copy()
    return fork
