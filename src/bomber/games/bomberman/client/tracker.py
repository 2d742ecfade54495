"""Rebuilds a playable game from TCP updates, which show little more than the board.

No update carries the age of a flame or the others' kit, and a classic one carries no fuse and
hides a bomb or a player under another player. All these follow from earlier updates.
"""

import re
from collections.abc import Iterator

from bomber._core import (
    Bomberman,
    BombermanBomb,
    BombermanFlame,
    BombermanPlayer,
    BombermanRefill,
)
from bomber.games.bomberman.client.updates import SEAT_OF_NAME, Fuse, Update
from bomber.games.bomberman.moves import MOVE_OF_ACTION, Move

Place = tuple[int, int]

_UNSEEN = -1, -1
_LONGEST_COVER = 8  # turns that a player is taken to go on sharing another's cell


class Tracker:
    """Follows one seat through one game. It raises ValueError for an impossible update."""

    def __init__(self, first: Update) -> None:
        if first.name not in SEAT_OF_NAME:
            raise ValueError(f"{first.name!r} is not p1, p2, p3 or p4")
        self.seat = SEAT_OF_NAME[first.name]
        self._rules = first.rules()
        self._turn = first.turn - 1
        self._rows = first.rows()
        self._players: list[BombermanPlayer] = []
        self._last_shown: dict[int, int] = {}
        self._bombs: dict[Place, BombermanBomb] = {}
        self._flames: dict[Place, BombermanFlame] = {}
        self._pauses: dict[Place, tuple[int, int]] = {}  # a covered cell's last turn and seat
        self._refill_turns: list[int] = []  # one for each of the seat's bombs in use

    def read(self, update: Update, sent: int) -> Bomberman:
        """The game at a later turn. `sent` is the move that answered the previous update."""
        rows, gap = update.rows(), update.turn - self._turn
        if (len(rows), len(rows[0])) != (len(self._rows), len(self._rows[0])):
            raise ValueError("the board changed its size")
        if update.fuses is None:
            bombs = self._counted_bombs(rows, gap)
        else:
            bombs = {(fuse.x, fuse.y): _listed_bomb(fuse) for fuse in update.fuses}
        planted = self._follow_own_bombs(update, gap, bombs)
        self._flames = self._aged_flames(rows, gap, bombs)
        pending = Move.BOMB if planted else sent if gap == 1 else Move.STAY
        self._players = self._placed_players(update, rows, gap, bombs, pending)
        self._turn, self._rows, self._bombs = update.turn, rows, bombs
        self._note_pauses()
        return Bomberman.from_facts(
            self._rules,
            update.turn,
            rows,
            self._players,
            bombs.values(),
            self._flames.values(),
            self._refills(),
        )

    def _note_pauses(self) -> None:
        """The seat's own are left out, since its count of bombs tells when it has planted."""
        pauses = self._pauses | {
            (one.x, one.y): (self._turn, seat)
            for seat, one in enumerate(self._players)
            if seat != self.seat and (one.x, one.y) == (one.last_x, one.last_y)
        }
        covered = {(one.x, one.y) for one in self._players}
        self._pauses = {place: pause for place, pause in pauses.items() if place in covered}

    def _counted_bombs(self, rows: list[str], gap: int) -> dict[Place, BombermanBomb]:
        bombs = {
            place: bomb._replace(turns=max(bomb.turns - gap, 1))
            for place, bomb in self._bombs.items()
            if (cell := rows[bomb.y][bomb.x]) == "o" or (bomb.turns > gap and cell in "1234*")
        }
        for x, y in _find("o", rows):
            if (x, y) not in bombs:
                # Planting looks like a pause, and most step off on the next turn.
                landed, owner = self._pauses.get((x, y), (self._turn, None))
                radii = [one.radius for one in self._players] or [self._rules.radius]
                radius = max(radii) if owner is None else radii[owner]
                turns = max(landed + self._rules.fuse - (self._turn + gap), 1)
                bombs[x, y] = BombermanBomb(x, y, turns, radius, owner, Move.STAY)
        return bombs

    def _follow_own_bombs(
        self, update: Update, gap: int, bombs: dict[Place, BombermanBomb]
    ) -> bool:
        """Whether the count of bombs in use shows that one is about to land. It is then added."""
        rules, place = self._rules, (update.x, update.y)
        turns = rules.fuse + rules.delayed_moves
        due = [turn for turn in self._refill_turns if turn > update.turn]
        new = min(update.bombs - len(due), rules.fuse + rules.refill_time + 1)
        self._refill_turns = due[max(-new, 0) :] + [update.turn + turns + rules.refill_time] * new
        stayed = self._players and self._players[self.seat][1:3] == place
        if new <= 0 or place in bombs or not rules.delayed_moves or not (gap == 1 or stayed):
            return False
        turns = max(turns - (gap - 1), 1)
        bombs[place] = BombermanBomb(*place, turns, update.max_radius, self.seat, Move.STAY)
        return gap == 1

    def _refills(self) -> list[BombermanRefill]:
        ticking = sum(bomb.owner == self.seat for bomb in self._bombs.values())
        longest = self._rules.fuse + self._rules.refill_time
        return [
            BombermanRefill(self.seat, min(turn - self._turn, longest))
            for turn in self._refill_turns[: max(len(self._refill_turns) - ticking, 0)]
        ]

    def _aged_flames(
        self, rows: list[str], gap: int, bombs: dict[Place, BombermanBomb]
    ) -> dict[Place, BombermanFlame]:
        flames = {}
        for x, y in _find(r"\*", rows):
            old = self._flames.get((x, y))
            if old and old.turns > gap:
                flames[x, y] = old._replace(turns=old.turns - gap)
            else:
                flames[x, y] = BombermanFlame(x, y, self._rules.flame_time, self._rows[y][x] == "R")
        for place, bomb in self._bombs.items():
            if place in flames and place not in bombs:
                for hit in _burning_arms(bomb, flames):
                    flames[hit] = flames[hit]._replace(turns=self._rules.flame_time)
        return flames

    def _placed_players(
        self,
        update: Update,
        rows: list[str],
        gap: int,
        bombs: dict[Place, BombermanBomb],
        pending: int,
    ) -> list[BombermanPlayer]:
        rules = self._rules
        shown = {int(rows[y][x]) - 1: (x, y) for x, y in _find("[1-4]", rows)}
        shown[self.seat] = update.x, update.y
        self._last_shown |= dict.fromkeys(shown, update.turn)
        living = {SEAT_OF_NAME.get(name, self.seat) for name in update.living or ()}
        seats = 4 if rules.teams else max(2, len(self._players), max(living | shown.keys()) + 1)
        kit = rules.bombs, rules.radius, rules.kick
        stranger = BombermanPlayer(False, -1, -1, -1, -1, 0, *kit, Move.STAY)
        players = []
        for seat in range(seats):
            old = self._players[seat] if seat < len(self._players) else stranger
            place = shown.get(seat) or self._cover(old, shown, gap)
            alive = seat in shown or seat in living
            if update.living is None:
                alive |= old.alive and (place != _UNSEEN or old.x < 0)
            if not alive or update.turn - self._last_shown.get(seat, 0) > _LONGEST_COVER:
                place = _UNSEEN
            x, y = place
            last_x, last_y = (old.x, old.y) if old.x >= 0 and x >= 0 else place
            taken = self._rows[y][x] if x >= 0 else ""
            players.append(
                BombermanPlayer(
                    alive, x, y, last_x, last_y,
                    sum(bomb.owner == seat for bomb in bombs.values()),
                    _raised(old.max_bombs, taken == "b", rules.bomb_limit),
                    _raised(old.radius, taken == "r", rules.radius_limit),
                    old.kick or taken == "k",
                    Move.STAY,
                )
            )  # fmt: skip
        players[self.seat] = players[self.seat]._replace(
            bombs=update.bombs,
            max_bombs=update.max_bomb,
            radius=update.max_radius,
            kick=update.kick,
            pending=pending,
        )
        return players

    def _cover(self, player: BombermanPlayer, shown: dict[int, Place], gap: int) -> Place:
        """The cell of a shown player that may hide this one."""
        if self._rules.solid_players or player.x < 0:
            return _UNSEEN
        distance, place = min(
            (abs(x - player.x) + abs(y - player.y), (x, y)) for x, y in shown.values()
        )
        return place if distance <= gap else _UNSEEN


def _find(pattern: str, rows: list[str]) -> Iterator[Place]:
    for found in re.finditer(pattern, "".join(rows)):
        y, x = divmod(found.start(), len(rows[0]))
        yield x, y


def _listed_bomb(fuse: Fuse) -> BombermanBomb:
    owner, sliding = SEAT_OF_NAME.get(fuse.owner), MOVE_OF_ACTION.get(fuse.sliding, Move.STAY)
    return BombermanBomb(fuse.x, fuse.y, fuse.turns, fuse.radius, owner, sliding)


def _burning_arms(bomb: BombermanBomb, flames: dict[Place, BombermanFlame]) -> Iterator[Place]:
    """The flames that a bomb which has just gone may have lit again."""
    for step_x, step_y in (0, -1), (0, 1), (-1, 0), (1, 0):
        for reach in range(bomb.radius):
            place = bomb.x + reach * step_x, bomb.y + reach * step_y
            if place not in flames:
                break
            yield place
            if flames[place].rock:
                break


def _raised(value: int, collected: bool, limit: int) -> int:
    return value + (collected and value != limit)
