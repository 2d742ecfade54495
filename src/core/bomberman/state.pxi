# A game is one flat block with no pointers: a BmState, its cells, then its bombs.
# The outermost cells are always walls and all else stands inside them, so no walk leaves the board.

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy, memmove, memset

cdef enum:
    BM_SEATS = 4
    BM_NOBODY = BM_SEATS  # in place of a seat
    BM_NOWHERE = 0  # in place of a cell; it is a corner wall
    BM_MIN_SIDE = 5
    BM_MAX_SIDE = 255
    BM_UNLIMITED = 0xFFFF
    BM_WORDS = 9  # of the radio, with 0 for silence

cdef enum:  # moves
    BM_STAY, BM_UP, BM_DOWN, BM_LEFT, BM_RIGHT, BM_PLANT, BM_MOVES

cdef enum:  # a cell's low byte; while it burns, its high byte is that of the turn when it stops
    BM_WALL = 1
    BM_ROCK = 2
    BM_BOMB = 4
    BM_FLAME = 8
    BM_POWERUP = 0x30  # a mask for the next three; a rock hides it
    BM_MORE_BOMBS = 0x10
    BM_MORE_RADIUS = 0x20
    BM_KICK = 0x30
    BM_FOG = 0x40  # in a seat's view only: not seen, and played as ground

ctypedef uint16_t BmCell

cdef struct BmRules:  # described in bomber/games/bomberman/rules.py
    int32_t close_start
    uint8_t close_interval
    uint8_t delayed_moves, solid_players, chain_reactions, kick, teams, symmetric, radio
    uint8_t fuse, flame_time, refill_time
    uint8_t bombs, radius, bomb_limit, radius_limit, view_radius
    uint8_t pillar_percent, rock_percent
    uint8_t bomb_powerup_percent, radius_powerup_percent, kick_powerup_percent

cdef struct BmPlayer:
    int32_t arrived  # the turn of its last step; of two in a cell, the later is shown
    int32_t died  # the turn, once it is dead
    uint16_t at  # x * height + y; the dead keep it, and the unseen are at BM_NOWHERE
    uint16_t last  # `at` one turn earlier
    uint16_t target  # where the accepted move leads; `at` for none, a bomb or a kick
    uint16_t fatal  # once it is dead, the cell that killed it: `at`, or a flame that it walked into
    uint16_t bombs  # in use
    uint16_t max_bombs
    uint16_t radius
    uint8_t move  # accepted and not yet made
    uint8_t kick

cdef struct BmBomb:  # kept until its flames are out and its owner is refilled
    int32_t due  # the turn of its blast
    uint16_t at  # BM_NOWHERE if only the refill is left of it
    uint16_t radius
    uint8_t arms[4]  # once exploded, the cells hit up, down, left and right
    uint8_t owner
    uint8_t sliding  # a direction, or BM_STAY

cdef struct BmState:
    BmRules rules
    BmPlayer players[BM_SEATS]
    int32_t turn
    int32_t next_close  # the turn when the next ring closes, or -1
    int32_t offsets[BM_MOVES]  # what each move adds to a cell's index
    uint32_t bombs_offset  # in bytes from the start of the block
    # Bombs are sorted by `due`, so these cursors find a turn's events without a search.
    uint32_t cooled  # the flames of the bombs before this one are out
    uint32_t refilled  # the bombs before this one are back with their owners
    uint32_t exploded  # the bombs from this one on are ticking
    uint32_t count
    uint32_t capacity
    uint8_t width, height, seats
    uint8_t rings  # of wall round the board, the border included
    uint8_t alive  # a bit for each seat
    uint8_t standing  # alive and on the board; less than `alive` only in a view with fog
    uint8_t sliding  # whether any bomb may be sliding, or about to be kicked
    uint8_t over
    uint8_t said[BM_SEATS][2]  # over the radio, in the latest turn
    # A bit for each seat that did so in the latest turn.
    uint8_t planted, collected, kicked, bounced


cdef inline BmCell* bm_cells(const BmState* state) noexcept nogil:
    return <BmCell*>(state + 1)


cdef inline BmBomb* bm_bombs(const BmState* state) noexcept nogil:
    return <BmBomb*>(<char*>state + state.bombs_offset)


cdef inline size_t bm_block_size(const BmState* state) noexcept nogil:
    """The bytes to allocate for this state, or for any that follows from it."""
    return state.bombs_offset + state.capacity * sizeof(BmBomb)


cdef inline void bm_copy(BmState* to, const BmState* state) noexcept nogil:
    memcpy(to, state, state.bombs_offset + state.count * sizeof(BmBomb))


cdef inline uint64_t bm_word(uint64_t a, uint64_t b, uint64_t c, uint64_t d) noexcept nogil:
    return a | b << 16 | c << 32 | d << 48


cdef inline bint bm_stands(const BmState* state, int seat) noexcept nogil:
    return state.standing >> seat & 1


cdef inline int bm_team(const BmState* state, int seat) noexcept nogil:
    """The bits of the seats that win with `seat`."""
    return 3 << (seat & 2) if state.rules.teams else 1 << seat


cdef inline int bm_mate(int seat) noexcept nogil:
    """In a game of teams."""
    return seat ^ 1


cdef inline int bm_shown_seat(const BmState* state, int at) noexcept nogil:
    """The player who last stepped into the cell, or BM_NOBODY."""
    cdef int seat, shown = BM_NOBODY
    for seat in range(BM_SEATS):
        if state.players[seat].at == at and bm_stands(state, seat):
            if shown == BM_NOBODY or state.players[seat].arrived >= state.players[shown].arrived:
                shown = seat
    return shown


cdef inline bint bm_has_landed(const BmState* state, const BmBomb* bomb) noexcept nogil:
    return bomb.due <= state.turn + state.rules.fuse


cdef inline BmBomb* bm_add_bomb(
    BmState* state, int32_t due, int at, int radius, int owner
) noexcept nogil:
    """Append a bomb. The caller sees to it that there is room and that none is due later."""
    cdef BmBomb* bomb = bm_bombs(state) + state.count
    memset(bomb, 0, sizeof(BmBomb))
    bomb.due, bomb.at, bomb.radius, bomb.owner = due, at, radius, owner
    state.count += 1
    return bomb


cdef inline void bm_kill(BmState* state, int seat) noexcept nogil:
    state.alive &= ~(1 << seat)
    state.standing &= ~(1 << seat)
    state.players[seat].died = state.turn
    state.players[seat].fatal = state.players[seat].target
    state.players[seat].move = BM_STAY
    state.players[seat].target = state.players[seat].at
    bm_judge(state)


cdef inline void bm_judge(BmState* state) noexcept nogil:
    """The game is over once the living are all of one team."""
    cdef int seat
    for seat in range(BM_SEATS):
        state.over |= state.alive & ~bm_team(state, seat) == 0


cdef void bm_kill_caught(BmState* state) noexcept nogil:
    """Kill whoever stands in a flame or a wall."""
    cdef int seat
    for seat in range(BM_SEATS):
        if bm_cells(state)[state.players[seat].at] & (BM_FLAME | BM_WALL) * bm_stands(state, seat):
            bm_kill(state, seat)


cdef void bm_lay_out(
    BmState* state, const BmRules* rules, int seats, int width, int height, int spare_bombs
) noexcept nogil:
    """Fill in a header for turn 0, with the players at BM_NOWHERE. It touches no cell."""
    cdef int seat
    memset(state, 0, sizeof(BmState))
    state.rules = rules[0]
    state.width, state.height, state.seats, state.rings = width, height, seats, 1
    state.alive = state.standing = (1 << seats) - 1
    state.next_close = rules.close_start if rules.close_start > 0 else -1
    state.offsets[BM_UP], state.offsets[BM_DOWN] = -1, 1
    state.offsets[BM_LEFT], state.offsets[BM_RIGHT] = -height, height
    state.bombs_offset = sizeof(BmState) + (width * height + 3) // 4 * 4 * sizeof(BmCell)
    # A player plants one bomb a turn at most, and each is kept for a bounded time.
    state.capacity = spare_bombs + seats * (
        2 + rules.fuse + max(rules.flame_time, rules.refill_time)
    )
    for seat in range(seats):
        bm_equip(state, seat)


cdef inline void bm_equip(BmState* state, int seat) noexcept nogil:
    state.players[seat].max_bombs = state.rules.bombs
    state.players[seat].radius = state.rules.radius
    state.players[seat].kick = state.rules.kick


cdef inline void bm_place(BmState* state, int seat, int at) noexcept nogil:
    state.players[seat].at = state.players[seat].last = state.players[seat].target = at
