# A move is first accepted, then made: in the same turn, or in the next with delayed moves.
# Moves are what a processor cannot predict, so the common cases use masks, not branches.

cdef inline uint64_t bm_any_equal(uint64_t cells, uint64_t others) noexcept nogil:
    """Whether two words of four cell indexes agree in any of the four places."""
    cdef uint64_t differ = cells ^ others
    return (differ - 0x0001000100010001ULL) & ~differ & 0x8000800080008000ULL


cdef inline uint64_t bm_rotated(uint64_t cells, int places) noexcept nogil:
    return cells << 16 * places | cells >> 64 - 16 * places


cdef inline bint bm_can_plant(const BmState* state, int seat) noexcept nogil:
    cdef const BmPlayer* player = &state.players[seat]
    return (player.bombs < player.max_bombs) & (bm_cells(state)[player.at] & BM_BOMB == 0)


cdef inline void bm_accept_bomb(BmState* state, int seat) noexcept nogil:
    cdef BmPlayer* player = &state.players[seat]
    cdef const BmBomb* bombs = bm_bombs(state)
    cdef int32_t due = state.turn + state.rules.delayed_moves + state.rules.fuse
    cdef uint32_t index = state.count
    if state.count == state.capacity:
        return
    while index and bombs[index - 1].due == due:
        index -= 1
        if bombs[index].at == player.at:
            return
    player.bombs += 1
    state.planted |= 1 << seat
    bm_add_bomb(state, due, player.at, player.radius, seat)


cdef enum:  # what becomes of a step
    BM_BLOCKED, BM_FREE, BM_KICKS


cdef inline int bm_way_ahead(const BmState* state, int seat, int offset) noexcept nogil:
    cdef const BmPlayer* player = &state.players[seat]
    # A burning rock or bomb shows as a flame, and a flame does not block.
    cdef uint32_t ahead = bm_cells(state)[player.at + offset]
    ahead &= (BM_WALL | BM_ROCK | BM_BOMB | BM_FLAME) & -<int>(offset != 0)
    # Most bombs simply block, and then no branch has to be guessed.
    if (ahead == BM_BOMB) & ((player.kick != 0) | (state.rules.solid_players == 0)):
        if bm_shown_seat(state, player.at + offset) != BM_NOBODY:
            return BM_BLOCKED if state.rules.solid_players else BM_FREE
        return BM_KICKS if player.kick else BM_BLOCKED
    return ahead - 1 >= BM_FLAME - 1


cdef inline void bm_accept_step(BmState* state, int seat, int move) noexcept nogil:
    """Aim the player; planting, like staying, aims at its own cell."""
    cdef BmPlayer* player = &state.players[seat]
    cdef int offset = state.offsets[move], way = bm_way_ahead(state, seat, offset)
    state.sliding |= way == BM_KICKS
    player.target = player.at + (offset & -<int>(way == BM_FREE))
    player.move = move & -<int>(way != BM_BLOCKED)


cdef inline void bm_accept(BmState* state, const uint8_t* moves) noexcept nogil:
    cdef int seat, planting = 0
    for seat in range(BM_SEATS):
        if bm_stands(state, seat):
            planting |= ((moves[seat] == BM_PLANT) & bm_can_plant(state, seat)) << seat
            bm_accept_step(state, seat, moves[seat])
    while planting:
        bm_accept_bomb(state, bm_lowest_seat(planting))
        planting &= planting - 1


cdef inline int bm_lowest_seat(int seats) noexcept nogil:
    cdef int bit = seats & -seats
    return (bit >> 1) - (bit >> 3)


cdef inline bint bm_may_conflict(const BmState* state) noexcept nogil:
    cdef uint64_t ats = 0, targets = 0
    cdef int seat
    for seat in range(BM_SEATS):
        if bm_stands(state, seat):
            ats |= <uint64_t>state.players[seat].at << 16 * seat
            targets |= <uint64_t>state.players[seat].target << 16 * seat
        else:
            targets |= <uint64_t>(seat + 1) << 16 * seat  # a wall cell of its own
    return (
        bm_any_equal(targets, bm_rotated(targets, 1)) | bm_any_equal(targets, bm_rotated(ats, 1))
        | bm_any_equal(targets, bm_rotated(targets, 2)) | bm_any_equal(targets, bm_rotated(ats, 2))
    ) != 0


cdef void bm_settle_conflicts(BmState* state) noexcept nogil:
    """Solid players who want one cell, or each other's, all stay; so does whoever follows them."""
    cdef BmPlayer* players = state.players
    cdef int seat, other, bounced
    while True:
        bounced = 0
        for seat in range(BM_SEATS):
            for other in range(seat):
                if (players[seat].target == players[other].target) | (
                    (players[seat].target == players[other].at)
                    & (players[other].target == players[seat].at)
                ):
                    if bm_stands(state, seat) and bm_stands(state, other):
                        bounced |= (players[seat].target != players[seat].at) << seat
                        bounced |= (players[other].target != players[other].at) << other
        if not bounced:
            return
        state.bounced |= bounced
        for seat in range(BM_SEATS):
            if bounced >> seat & 1:
                players[seat].target, players[seat].move = players[seat].at, BM_STAY


cdef inline uint16_t bm_raised(uint16_t value, int limit) noexcept nogil:
    return value + (value < (limit if limit else BM_UNLIMITED))


cdef void bm_collect(BmState* state, BmPlayer* player) noexcept nogil:
    cdef BmCell* cell = bm_cells(state) + player.target
    if cell[0] & BM_POWERUP == BM_MORE_BOMBS:
        player.max_bombs = bm_raised(player.max_bombs, state.rules.bomb_limit)
    elif cell[0] & BM_POWERUP == BM_MORE_RADIUS:
        player.radius = bm_raised(player.radius, state.rules.radius_limit)
    else:
        player.kick = True
    cell[0] &= ~BM_POWERUP


cdef inline void bm_make_moves(BmState* state) noexcept nogil:
    cdef BmCell* cells = bm_cells(state)
    cdef const BmBomb* bombs = bm_bombs(state)
    cdef BmPlayer* player
    cdef uint32_t index = state.count
    cdef int seat
    while index and bombs[index - 1].due == state.turn + state.rules.fuse:
        index -= 1
        cells[bombs[index].at] |= BM_BOMB
    if state.sliding:
        for seat in range(BM_SEATS):
            if bm_kicks(&state.players[seat]):
                bm_kick(state, seat)
    if state.rules.solid_players and bm_may_conflict(state):
        bm_settle_conflicts(state)
    for seat in range(BM_SEATS):
        player = &state.players[seat]
        player.last = player.at
        if not bm_stands(state, seat):
            continue
        if cells[player.target] & (BM_FLAME | BM_POWERUP):
            if cells[player.target] & BM_FLAME:
                bm_kill(state, seat)
            else:
                bm_collect(state, player)
                state.collected |= 1 << seat
        player.at = player.target
        player.arrived = max(player.arrived, state.turn & -<int>(player.move != BM_STAY))
        player.move = BM_STAY
    if state.sliding:
        bm_slide(state)
