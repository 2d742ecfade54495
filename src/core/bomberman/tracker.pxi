# Rebuilds a playable game from TCP updates, which show little more than the board.
#
# No update carries the age of a flame or the others' kit, and a classic one carries no fuse and
# hides a bomb or a player under another player. All these follow from earlier updates. A place is
# `y * width + x`, and bombs and flames are kept as `from_facts` takes them.

from libc.stdlib cimport abs

cdef enum:
    BM_UNSEEN = -1
    BM_LONGEST_COVER = 8  # turns that a player is taken to go on sharing another's cell


cdef struct BmTracked:
    bint alive, kick
    int place, last, max_bombs, radius
    int last_shown  # a turn


cdef list bm_places_of(bytes cells, char symbol):
    cdef const char* start = PyBytes_AS_STRING(cells)
    cdef const char* at = <const char*>memchr(start, symbol, len(cells))
    places = []
    while at != NULL:
        places.append(at - start)
        at = <const char*>memchr(at + 1, symbol, len(cells) - (at + 1 - start))
    return places


@cython.final
cdef class BombermanTracker:
    cdef readonly int seat
    cdef object rule_values
    cdef BmRules rules
    cdef int turn, width, seats  # `seats` is 0 before the first update
    cdef bytes cells
    cdef BmTracked players[BM_SEATS]
    cdef dict bombs, flames  # by place
    cdef dict pauses  # a covered cell's last turn and seat
    cdef list refill_turns  # one for each of the seat's bombs in use

    def __cinit__(self, rules, seat, turn, rows):
        self.rule_values, self.rules = rules, bm_checked_rules(rules, BM_SEATS)
        self.seat = in_bounds("a seat", seat, 0, BM_SEATS - 1)
        self.turn = in_bounds("the turn", turn, 0, 1 << 30) - 1
        self.width = in_bounds("the board's width", len(rows[0]) if rows else 0, 1, BM_MAX_SIDE)
        self.cells = "".join(rows).encode()
        self.bombs, self.flames, self.pauses, self.refill_turns = {}, {}, {}, []
        for seat in range(BM_SEATS):
            self.players[seat] = BmTracked(
                False, self.rules.kick, BM_UNSEEN, BM_UNSEEN, self.rules.bombs, self.rules.radius, 0
            )

    def read(self, update, listed_bombs, living, int sent):
        cdef bytes cells = "".join(update.rows).encode()
        cdef int turn = in_bounds("the turn", update.turn, 0, 1 << 30), gap = turn - self.turn
        cdef dict bombs
        if len(cells) != len(self.cells) or len(update.rows[0]) != self.width:
            raise ValueError("the board changed its size")
        cdef int place = self.place_of(update.x, update.y)
        if listed_bombs is None:
            bombs = self.counted_bombs(cells, gap)
        else:
            bombs = {self.place_of(bomb[0], bomb[1]): tuple(bomb) for bomb in listed_bombs}
        planted = self.follow_own_bombs(update, place, gap, bombs)
        self.age_flames(cells, gap, bombs)
        self.turn = turn
        self.place_players(cells, place, gap, living)
        self.cells, self.bombs = cells, bombs
        self.note_pauses()
        players = self.player_facts(update, BM_PLANT if planted else sent if gap == 1 else BM_STAY)
        return Bomberman.from_facts(
            self.rule_values, turn, update.rows, players,
            bombs.values(), self.flames.values(), self.refills(),
        )

    cdef int place_of(self, x, y) except -1:
        cdef int row = in_bounds("y", y, 0, len(self.cells) // self.width - 1)
        return row * self.width + in_bounds("x", x, 0, self.width - 1)

    cdef tuple new_bomb(self, int place, turns, radius, owner):
        return place % self.width, place // self.width, max(turns, 1), radius, owner, BM_STAY

    cdef int owned_bombs(self, int seat) except -1:
        cdef int count = 0
        for _, _, _, _, owner, _ in self.bombs.values():
            count += owner == seat
        return count

    cdef dict counted_bombs(self, bytes cells, int gap):
        cdef int place, turns, seat, widest = 0 if self.seats else self.rules.radius
        bombs = {}
        for place, (_, _, turns, radius, owner, _) in self.bombs.items():
            if cells[place] == ord("o") or (turns > gap and <char>cells[place] in b"1234*"):
                bombs[place] = self.new_bomb(place, turns - gap, radius, owner)
        for seat in range(self.seats):
            widest = max(widest, self.players[seat].radius)
        for place in bm_places_of(cells, b"o"):
            if place not in bombs:
                # Planting looks like a pause, and most step off on the next turn.
                landed, owner = self.pauses.get(place, (self.turn, None))
                radius = widest if owner is None else self.players[<int>owner].radius
                left = landed + self.rules.fuse - (self.turn + gap)
                bombs[place] = self.new_bomb(place, left, radius, owner)
        return bombs

    cdef bint follow_own_bombs(self, update, int place, int gap, dict bombs) except -1:
        """Whether the count of bombs in use shows that one is about to land. It is then added."""
        cdef const BmRules* rules = &self.rules
        cdef int turn = self.turn + gap, turns = rules.fuse + rules.delayed_moves
        due = [each for each in self.refill_turns if each > turn]
        cdef int new = min(
            in_bounds("bombs", update.bombs, 0, BM_UNLIMITED) - len(due),
            rules.fuse + rules.refill_time + 1,
        )
        self.refill_turns = due[max(-new, 0):] + [turn + turns + rules.refill_time] * new
        cdef bint stayed = self.players[self.seat].place == place
        if new <= 0 or place in bombs or not rules.delayed_moves or not (gap == 1 or stayed):
            return False
        bombs[place] = self.new_bomb(place, turns - (gap - 1), update.max_radius, self.seat)
        return gap == 1

    cdef list refills(self):
        cdef int longest = self.rules.fuse + self.rules.refill_time
        cdef int count = max(len(self.refill_turns) - self.owned_bombs(self.seat), 0)
        return [(self.seat, min(turn - self.turn, longest)) for turn in self.refill_turns[:count]]

    cdef int age_flames(self, bytes cells, int gap, dict bombs) except -1:
        cdef int place, step, reach, hit
        cdef dict flames = {}
        for place in bm_places_of(cells, b"*"):
            x, y, turns, rock = self.flames.get(place) or (0, 0, 0, False)
            if turns > gap and place in self.flames:
                flames[place] = x, y, turns - gap, rock
            else:
                rock = self.cells[place] == ord("R")
                flames[place] = place % self.width, place // self.width, self.rules.flame_time, rock
        # A bomb that has just gone may have lit older flames again.
        for place, bomb in self.bombs.items():
            if place in flames and place not in bombs:
                for step in -self.width, self.width, -1, 1:
                    for reach in range(min(bomb[3], BM_MAX_SIDE)):
                        hit = place + reach * step
                        if hit not in flames:
                            break
                        x, y, _, rock = flames[hit]
                        flames[hit] = x, y, self.rules.flame_time, rock
                        if rock:
                            break
        self.flames = flames
        return 0

    cdef int place_players(self, bytes cells, int own_place, int gap, living) except -1:
        cdef int shown[BM_SEATS]
        cdef int seat, place
        cdef BmTracked* player
        cdef bint alive, is_listed
        cdef char taken
        for seat in range(BM_SEATS):
            shown[seat] = BM_UNSEEN
            for place in bm_places_of(cells, ord("1") + seat):
                shown[seat] = place
        shown[self.seat] = own_place
        self.seats = BM_SEATS if self.rules.teams else max(self.seats, 2)
        for seat in range(BM_SEATS):
            player, place = &self.players[seat], shown[seat]
            is_listed = living is not None and seat in living
            alive = place != BM_UNSEEN or is_listed
            if alive:
                self.seats = max(self.seats, seat + 1)
            if place != BM_UNSEEN:
                player.last_shown = self.turn
            else:
                place = self.cover(player.place, shown, gap)
            if living is None:
                alive |= player.alive and (place != BM_UNSEEN or player.place == BM_UNSEEN)
            if not alive or self.turn - player.last_shown > BM_LONGEST_COVER:
                place = BM_UNSEEN
            taken = 0 if place == BM_UNSEEN else self.cells[place]
            player.last = place if BM_UNSEEN in (place, player.place) else player.place
            player.alive, player.place = alive, place
            if taken == b"b":
                player.max_bombs = bm_raised(player.max_bombs, self.rules.bomb_limit)
            elif taken == b"r":
                player.radius = bm_raised(player.radius, self.rules.radius_limit)
            player.kick |= taken == b"k"
        return 0

    cdef int cover(self, int place, const int* shown, int gap) except -2:
        """The cell of a shown player that may hide the one who was last at `place`."""
        cdef int seat, x, y, width = self.width
        if self.rules.solid_players or place == BM_UNSEEN:
            return BM_UNSEEN
        near = []
        for seat in range(BM_SEATS):
            if shown[seat] != BM_UNSEEN:
                x, y = shown[seat] % width, shown[seat] // width
                near.append((abs(x - place % width) + abs(y - place // width), x, y))
        distance, x, y = min(near)
        return y * width + x if distance <= gap else BM_UNSEEN

    cdef int note_pauses(self) except -1:
        """The seat's own are left out, since its count of bombs tells when it has planted."""
        cdef int seat, place
        earlier, self.pauses = self.pauses, {}
        for seat in range(self.seats):
            place = self.players[seat].place
            if seat != self.seat and place == self.players[seat].last:
                self.pauses[place] = self.turn, seat
            elif place in earlier:
                self.pauses.setdefault(place, earlier[place])
        return 0

    cdef list player_facts(self, update, int pending):
        cdef BmTracked* player = &self.players[self.seat]
        cdef int seat, unseen, width = self.width
        player.max_bombs = in_bounds("max_bombs", update.max_bomb, 0, BM_UNLIMITED)
        player.radius = in_bounds("a radius", update.max_radius, 1, BM_UNLIMITED)
        player.kick = update.kick
        facts = []
        for seat in range(self.seats):
            player = &self.players[seat]
            unseen = player.place == BM_UNSEEN
            facts.append((
                player.alive,
                -1 if unseen else player.place % width, -1 if unseen else player.place // width,
                -1 if unseen else player.last % width, -1 if unseen else player.last // width,
                update.bombs if seat == self.seat else self.owned_bombs(seat),
                player.max_bombs, player.radius, player.kick,
                pending if seat == self.seat else BM_STAY,
            ))
        return facts
