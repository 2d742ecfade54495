# A move is first accepted, then made: in the same turn, or in the next with delayed moves.

cdef inline bint bm_can_plant(const BmState* state, int seat) noexcept nogil:
    cdef const BmPlayer* player = &state.players[seat]
    return player.bombs < player.max_bombs and not bm_cells(state)[player.at] & BM_BOMB


cdef inline void bm_accept_bomb(BmState* state, int seat) noexcept nogil:
    cdef BmPlayer* player = &state.players[seat]
    cdef const BmBomb* bombs = bm_bombs(state)
    cdef int32_t due = state.turn + state.rules.delayed_moves + state.rules.fuse
    cdef uint32_t index = state.count
    if not bm_can_plant(state, seat) or state.count == state.capacity:
        return
    while index and bombs[index - 1].due == due:
        index -= 1
        if bombs[index].at == player.at:
            return
    player.bombs += 1
    bm_add_bomb(state, due, player.at, player.radius, seat)


cdef inline void bm_accept_step(BmState* state, int seat, int move) noexcept nogil:
    """Aim the player; planting, like staying, aims at its own cell."""
    cdef BmPlayer* player = &state.players[seat]
    cdef int target = player.at + state.offsets[move]
    # A burning rock or bomb shows as a flame, and a flame does not block.
    cdef BmCell cell = bm_cells(state)[target] & (BM_WALL | BM_ROCK | BM_BOMB | BM_FLAME)
    cdef bint free = (target == player.at) | (cell == 0) | (cell >= BM_FLAME)
    if (cell == BM_BOMB) & (not free):
        if bm_shown_seat(state, target) != BM_NOBODY:
            free = not state.rules.solid_players
        elif player.kick:
            target, free = player.at, True
    player.target = target if free else player.at
    player.move = move if free else BM_STAY


cdef inline void bm_accept(BmState* state, const uint8_t* moves) noexcept nogil:
    cdef int seat
    for seat in range(BM_SEATS):
        if bm_stands(state, seat):
            bm_accept_step(state, seat, moves[seat])
            if moves[seat] == BM_PLANT:
                bm_accept_bomb(state, seat)


cdef inline void bm_settle_conflicts(BmState* state) noexcept nogil:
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
    for seat in range(BM_SEATS):
        if state.players[seat].kick and bm_kicks(&state.players[seat]):
            bm_kick(state, seat)
    if state.rules.solid_players:
        bm_settle_conflicts(state)
    for seat in range(BM_SEATS):
        player = &state.players[seat]
        player.last = player.at
        if cells[player.target] & (BM_FLAME | BM_POWERUP) and bm_stands(state, seat):
            if cells[player.target] & BM_FLAME:
                bm_kill(state, seat)
            else:
                bm_collect(state, player)
        player.at = player.target
        player.arrived = state.turn if player.move else player.arrived
        player.move = BM_STAY
    if state.sliding:
        bm_slide(state)
