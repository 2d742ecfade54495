# The state as a Python object. bomber/_core.pyi is its manual.

from cpython.mem cimport PyMem_Free, PyMem_Malloc

cdef object bm_constructing = object()


@cython.final
cdef class Bomberman:
    cdef BmState* state
    cdef readonly object rules

    def __cinit__(self, key=None):
        # Only the constructors below can make one, so `state` is never NULL.
        if key is not bm_constructing:
            raise TypeError("use Bomberman.generate, from_map or from_facts")

    def __dealloc__(self):
        PyMem_Free(self.state)

    @staticmethod
    def generate(rules, seats, width, height, seed):
        cdef Bomberman game = bm_blank_game(rules, seats, width, height, 0)
        cdef uint64_t random = seed_state(seed)
        bm_generate(game.state, &random)
        return game

    @staticmethod
    def from_map(rules, seats, rows):
        cdef tuple lines = tuple(rows)
        cdef Bomberman game = bm_blank_game(
            rules, seats, len(lines[0]) if lines else 0, len(lines), 0
        )
        cdef int seat
        bm_read_rows(game.state, lines, "1234")
        text = "".join(lines)
        for seat in range(game.state.seats):
            if text.count(str(seat + 1)) != 1:
                raise ValueError(f"the map must have one spawn '{seat + 1}'")
            y, x = divmod(text.index(str(seat + 1)), game.width)
            bm_place(game.state, seat, bm_open_cell(game.state, x, y))
        return game

    @staticmethod
    def from_facts(rules, turn, rows, players, bombs=(), flames=(), refills=()):
        cdef tuple lines = tuple(rows)
        players, bombs, flames, refills = list(players), list(bombs), list(flames), list(refills)
        cdef int events = in_bounds(
            "the number of facts", len(bombs) + len(flames) + len(refills), 0, 1 << 18
        )
        cdef Bomberman game = bm_blank_game(
            rules, len(players), len(lines[0]) if lines else 0, len(lines), events
        )
        game.state.turn = in_bounds("the turn", turn, 0, 1 << 30)
        while 0 < game.state.next_close <= game.state.turn:
            bm_count_ring(game.state)
        bm_read_rows(game.state, lines, "1234o*?")
        bm_observe_events(game.state, bombs, flames, refills)
        bm_observe_players(game.state, players)
        return game

    @property
    def width(self):
        return self.state.width

    @property
    def height(self):
        return self.state.height

    @property
    def seats(self):
        return self.state.seats

    @property
    def turn(self):
        return self.state.turn

    @property
    def over(self):
        return <bint>self.state.over

    @property
    def next_close(self):
        return self.state.next_close if self.state.next_close > 0 else None

    cdef int checked_seat(self, int seat) except -1:
        if not 0 <= seat < self.state.seats:
            raise IndexError(f"there is no seat {seat}")
        return seat

    def step(self, actions):
        cdef uint8_t checked[BM_SEATS * 3]
        cdef int place, value, size = bm_action_size(self.state)
        cdef tuple given = tuple(actions)
        if len(given) != self.state.seats * size:
            raise ValueError(f"a turn takes {self.state.seats} moves, not {len(given) // size}")
        for place in range(len(given)):
            value = given[place]
            if place % size:
                in_bounds("a word", value, 0, BM_WORDS - 1)
            elif not 0 <= value < BM_MOVES:
                raise ValueError(f"{value} is not a move")
            checked[place] = value
        if self.state.over:
            raise ValueError("the game is over")
        bm_play(self.state, checked)

    def say(self, int seat, first, second):
        bm_say(
            self.state, self.checked_seat(seat),
            in_bounds("a word", first, 0, BM_WORDS - 1 if self.state.rules.radio else 0),
            in_bounds("a word", second, 0, BM_WORDS - 1 if self.state.rules.radio else 0),
        )

    def said(self, int seat):
        return self.state.said[self.checked_seat(seat)][0], self.state.said[seat][1]

    def copy(self):
        cdef Bomberman game = bm_allocate_game(self.rules, bm_block_size(self.state))
        bm_copy(game.state, self.state)
        return game

    def view(self, int seat):
        cdef Bomberman game = bm_allocate_game(self.rules, bm_view_size(self.state))
        bm_view(game.state, self.state, self.checked_seat(seat))
        return game

    def alive(self, int seat):
        return <bint>(self.state.alive >> self.checked_seat(seat) & 1)

    def living(self):
        cdef int seat
        return tuple([seat for seat in range(self.state.seats) if self.state.alive >> seat & 1])

    def ranks(self):
        cdef int seat
        return tuple([bm_rank(self.state, seat) for seat in range(self.state.seats)])

    def player(self, int seat):
        return bm_player_fact(self.state, self.checked_seat(seat))

    def bombs(self):
        return bm_bomb_facts(self.state)

    def flames(self):
        return bm_flame_facts(self.state)

    def refills(self):
        return bm_refill_facts(self.state)

    def coming_blasts(self):
        cdef Bomberman future = self.copy()
        return bm_coming_blasts(future.state)

    def killers(self, int seat):
        cdef int other, killers = bm_killers(self.state, self.checked_seat(seat))
        return tuple([other for other in range(BM_SEATS) if killers >> other & 1])

    def rows(self, *, bint hidden=False):
        return bm_rows(self.state, hidden)

    def digest(self):
        return bm_digest(self.state)

    def key(self):
        return bm_key(self.state)


cdef Bomberman bm_allocate_game(object rules, size_t size):
    """A game whose block the caller must fill."""
    cdef Bomberman game = Bomberman.__new__(Bomberman, bm_constructing)
    game.rules = rules
    game.state = <BmState*>PyMem_Malloc(size)
    if game.state == NULL:
        raise MemoryError
    return game


cdef Bomberman bm_blank_game(rules, seats, width, height, int spare_bombs):
    cdef int players = in_bounds("the number of players", seats, 2, BM_SEATS)
    cdef BmRules checked = bm_checked_rules(rules, players)
    cdef BmState header
    bm_lay_out(
        &header, &checked, players,
        in_bounds("the board's width", width, BM_MIN_SIDE, BM_MAX_SIDE),
        in_bounds("the board's height", height, BM_MIN_SIDE, BM_MAX_SIDE),
        spare_bombs,
    )
    cdef Bomberman game = bm_allocate_game(rules, bm_block_size(&header))
    memset(game.state, 0, header.bombs_offset)
    game.state[0] = header
    return game
