# Kicked bombs slide a cell a turn until something is in their way.

cdef inline bint bm_kicks(const BmPlayer* player) noexcept nogil:
    return player.target == player.at and BM_UP <= player.move <= BM_RIGHT


cdef void bm_kick(BmState* state, int seat) noexcept nogil:
    """Send off the bomb that `seat` walked into. Kicked by two at once, it stops."""
    cdef BmBomb* bombs = bm_bombs(state)
    cdef const BmPlayer* rival
    cdef int other, direction = state.players[seat].move
    cdef int at = state.players[seat].at + state.offsets[direction]
    cdef uint32_t index
    state.kicked |= 1 << seat
    for other in range(BM_SEATS):
        rival = &state.players[other]
        if other != seat and bm_kicks(rival) and rival.at + state.offsets[rival.move] == at:
            direction = BM_STAY
    for index in range(state.exploded, state.count):
        if bombs[index].at == at:
            bombs[index].sliding = direction


cdef inline int bm_slide_target(const BmState* state, const BmBomb* bomb) noexcept nogil:
    return bomb.at + state.offsets[bomb.sliding]


cdef void bm_slide(BmState* state) noexcept nogil:
    """All bombs slide at once: two that head for one cell both stop."""
    cdef BmBomb* bombs = bm_bombs(state)
    cdef BmCell* cells = bm_cells(state)
    cdef uint32_t index, other
    cdef int target
    for index in range(state.exploded, state.count):
        if not bombs[index].sliding:
            continue
        target = bm_slide_target(state, bombs + index)
        if cells[target] & (BM_WALL | BM_ROCK | BM_BOMB | BM_POWERUP):
            bombs[index].sliding = BM_STAY
        elif bm_shown_seat(state, target) != BM_NOBODY:
            bombs[index].sliding = BM_STAY
        else:
            for other in range(index + 1, state.count):
                if bombs[other].sliding and bm_slide_target(state, bombs + other) == target:
                    bombs[index].sliding = bombs[other].sliding = BM_STAY
    state.sliding = False
    for index in range(state.exploded, state.count):
        if bombs[index].sliding:
            state.sliding = True
            target = bm_slide_target(state, bombs + index)
            cells[bombs[index].at] &= ~BM_BOMB
            cells[target] |= BM_BOMB
            bombs[index].at = target
            if cells[target] & BM_FLAME and state.rules.chain_reactions:
                # This only moves bombs that have had their turn, so none slides twice.
                bm_set_off(state, target)
