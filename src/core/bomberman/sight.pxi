# What one seat can know, as a state that can be played on.

cdef struct BmWindow:  # inclusive
    int left, right, top, bottom


cdef inline BmWindow bm_window(const BmState* state, int seat) noexcept nogil:
    """The square that a seat sees. The dead go on seeing from where they fell."""
    cdef int radius = state.rules.view_radius if state.rules.view_radius else BM_MAX_SIDE
    cdef int x = state.players[seat].at // state.height, y = state.players[seat].at % state.height
    return BmWindow(
        max(x - radius, 0), min(x + radius, state.width - 1),
        max(y - radius, 0), min(y + radius, state.height - 1),
    )


cdef inline bint bm_sees(const BmWindow* seen, int x, int y) noexcept nogil:
    return seen.left <= x <= seen.right and seen.top <= y <= seen.bottom


cdef inline int bm_known_owner(const BmState* state, const BmBomb* bomb, int seat) noexcept nogil:
    return BM_NOBODY if state.rules.view_radius and bomb.owner != seat else bomb.owner


cdef inline BmCell bm_fogged(const BmState* state, int x, int y) noexcept nogil:
    # The rules alone say where the closed rings are.
    return BM_FOG | (BM_WALL if bm_ring_of(state, x, y) < state.rings else 0)


cdef inline void bm_add_flame(BmState* state, int at, int32_t until) noexcept nogil:
    """A burning cell whose blast is not known stands as a blast of its own."""
    bm_cells(state)[at] = bm_cells(state)[at] & 0xFF | bm_flame_until(until)
    bm_add_bomb(state, until - state.rules.flame_time, at, 1, BM_NOBODY)


cdef void bm_find_cursors(BmState* state) noexcept nogil:
    cdef const BmBomb* bombs = bm_bombs(state)
    cdef uint32_t index
    state.cooled = state.refilled = state.exploded = 0
    for index in range(state.count):
        state.cooled += bombs[index].due + state.rules.flame_time <= state.turn
        state.refilled += bombs[index].due + state.rules.refill_time <= state.turn
        state.exploded += bombs[index].due <= state.turn
        state.sliding |= bombs[index].due > state.turn and bombs[index].sliding != BM_STAY


cdef inline uint32_t bm_view_capacity(const BmState* state) noexcept nogil:
    cdef int side = 2 * state.rules.view_radius + 1
    return state.capacity + (
        min(side * side, state.width * state.height) if state.rules.view_radius else 0
    )


cdef inline size_t bm_view_size(const BmState* state) noexcept nogil:
    """The bytes to allocate for bm_view."""
    return state.bombs_offset + bm_view_capacity(state) * sizeof(BmBomb)


cdef inline void bm_view_flame(
    BmState* view, const BmState* state, int at, int32_t until
) noexcept nogil:
    if not bm_cells(view)[at] & (BM_FOG | BM_FLAME):
        if bm_burns_with(bm_cells(state)[at], bm_flame_until(until)):
            bm_add_flame(view, at, until)


cdef void bm_apply_fog(BmState* view, const BmState* state, int seat) noexcept nogil:
    cdef BmWindow seen = bm_window(state, seat)
    cdef BmCell* cells = bm_cells(view)
    cdef const BmBomb* bomb
    cdef int x, y, other, arm, reach
    cdef int32_t until
    cdef uint32_t index
    for x in range(state.width):
        for y in range(state.height):
            if bm_sees(&seen, x, y):
                cells[x * state.height + y] &= 0xFF & ~BM_FLAME
            else:
                cells[x * state.height + y] = bm_fogged(state, x, y)
    for other in range(state.seats):
        if other != seat:
            bm_equip(view, other)
            view.players[other].bombs = 0
            view.players[other].last = view.players[other].at
            if cells[view.players[other].at] & BM_FOG or not bm_stands(view, other):
                bm_place(view, other, BM_NOWHERE)
                view.players[other].arrived = 0
                view.standing &= ~(1 << other)
    view.count = 0
    for index in range(state.count):
        bomb = bm_bombs(state) + index
        if index >= state.exploded and not cells[bomb.at] & BM_FOG and bomb.at != BM_NOWHERE:
            if bomb.owner == seat or bm_has_landed(state, bomb):
                bm_add_bomb(
                    view, bomb.due, bomb.at, bomb.radius, bm_known_owner(state, bomb, seat)
                ).sliding = bomb.sliding
        elif bomb.owner == seat and index >= state.refilled:
            bm_add_bomb(view, bomb.due, BM_NOWHERE, 0, seat)
        if state.cooled <= index < state.exploded:
            until = bomb.due + state.rules.flame_time
            bm_view_flame(view, state, bomb.at, until)
            for arm in range(4):
                for reach in range(1, bomb.arms[arm] + 1):
                    bm_view_flame(view, state, bm_along(state, bomb, arm, reach), until)
    bm_find_cursors(view)


cdef void bm_view(BmState* view, const BmState* state, int seat) noexcept nogil:
    """Copy a state less its hidden power-ups, the others' moves and words, and all fogged."""
    cdef BmCell* cells = bm_cells(view)
    cdef BmBomb* bombs
    cdef BmPlayer* player
    cdef int at, other
    cdef uint32_t index
    bm_copy(view, state)
    view.capacity = bm_view_capacity(state)
    for at in range(state.width * state.height):
        cells[at] &= ~BM_POWERUP if cells[at] & BM_ROCK else 0xFFFF
    for other in range(state.seats):
        if other != seat:
            view.players[other].move, view.players[other].target = BM_STAY, view.players[other].at
        if not bm_team(state, seat) >> other & 1:
            bm_say(view, other, 0, 0)
    if state.rules.view_radius:
        bm_apply_fog(view, state, seat)
        return
    bombs = bm_bombs(view)
    view.count = state.exploded
    for index in range(state.exploded, state.count):
        if bombs[index].owner == seat or bm_has_landed(state, bombs + index):
            bombs[view.count] = bombs[index]
            view.count += 1
        elif bombs[index].owner != BM_NOBODY:
            player = &view.players[bombs[index].owner]
            player.bombs -= player.bombs > 0
