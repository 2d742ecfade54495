# A bomb's life after its fuse: the blast, the end of its flames, and the refill.

cdef inline BmCell bm_flame_until(int32_t turn) noexcept nogil:
    return BM_FLAME | (turn & 0xFF) << 8


cdef inline int bm_flame_turns(const BmState* state, BmCell cell) noexcept nogil:
    """In how many turns a burning cell is clear."""
    return ((cell >> 8) - state.turn) & 0xFF


cdef inline bint bm_burns_with(BmCell cell, BmCell flame) noexcept nogil:
    return cell & (0xFF00 | BM_FLAME) == flame


cdef inline int bm_arm(const BmState* state, int at, int direction, int radius) noexcept nogil:
    """How many cells a blast at `at` would hit in one direction."""
    cdef const BmCell* cell = bm_cells(state) + at
    cdef int length, offset = state.offsets[direction]
    for length in range(radius - 1):
        cell += offset
        if cell[0] & (BM_WALL | BM_ROCK | BM_POWERUP):
            return length + 1 - (cell[0] & BM_WALL)
    return radius - 1


cdef void bm_set_off(BmState* state, int at) noexcept nogil:
    """Make the bomb in a cell due now, keeping the bombs sorted."""
    cdef BmBomb* bombs = bm_bombs(state)
    cdef BmBomb lit
    cdef uint32_t index, first = state.exploded
    while first < state.count and bombs[first].due <= state.turn:
        first += 1
    for index in range(first, state.count):
        if bombs[index].at == at:
            lit = bombs[index]
            lit.due = state.turn
            memmove(bombs + first + 1, bombs + first, (index - first) * sizeof(BmBomb))
            bombs[first] = lit
            return


cdef inline void bm_measure_blast(BmState* state, BmBomb* bomb) noexcept nogil:
    cdef int arm, _, at
    for arm in range(4):
        bomb.arms[arm] = bm_arm(state, bomb.at, BM_UP + arm, bomb.radius)
        if state.rules.chain_reactions:
            at = bomb.at
            for _ in range(bomb.arms[arm]):
                at += state.offsets[BM_UP + arm]
                if bm_cells(state)[at] & BM_BOMB:
                    bm_set_off(state, at)


cdef inline void bm_burn(BmCell* cell, BmCell flame) noexcept nogil:
    cell[0] = cell[0] & (0xFF if cell[0] & BM_ROCK else 0xFF & ~BM_POWERUP) | flame


cdef void bm_explode(BmState* state) noexcept nogil:
    """All blasts are measured before any burns, so the order of the bombs cannot matter."""
    cdef BmBomb* bombs = bm_bombs(state)
    cdef BmCell flame = bm_flame_until(state.turn + state.rules.flame_time)
    cdef BmCell* cell
    cdef uint32_t index, first = state.exploded
    cdef int arm, _
    while state.exploded < state.count and bombs[state.exploded].due <= state.turn:
        if bombs[state.exploded].at != BM_NOWHERE:
            bm_measure_blast(state, bombs + state.exploded)
        state.exploded += 1
    for index in range(first, state.exploded):
        if bombs[index].at == BM_NOWHERE:
            continue
        cell = bm_cells(state) + bombs[index].at
        cell[0] &= ~BM_BOMB
        bm_burn(cell, flame)
        for arm in range(4):
            cell = bm_cells(state) + bombs[index].at
            for _ in range(bombs[index].arms[arm]):
                cell += state.offsets[BM_UP + arm]
                bm_burn(cell, flame)
    bm_kill_caught(state)


cdef inline void bm_put_out(BmCell* cell, BmCell flame) noexcept nogil:
    # A cell that a later blast has hit burns on.
    cell[0] &= 0xFF & ~(BM_FLAME | BM_ROCK) if bm_burns_with(cell[0], flame) else 0xFFFF


cdef inline void bm_end_flames(BmState* state) noexcept nogil:
    cdef const BmBomb* bomb
    cdef BmCell flame = bm_flame_until(state.turn)
    cdef BmCell* cell
    cdef int arm, _
    while state.cooled < state.exploded:
        bomb = bm_bombs(state) + state.cooled
        if bomb.due + state.rules.flame_time > state.turn:
            return
        state.cooled += 1
        bm_put_out(bm_cells(state) + bomb.at, flame)
        for arm in range(4):
            cell = bm_cells(state) + bomb.at
            for _ in range(bomb.arms[arm]):
                cell += state.offsets[BM_UP + arm]
                bm_put_out(cell, flame)


cdef inline void bm_refill(BmState* state) noexcept nogil:
    """Give bombs back to their owners, and forget those of which nothing is left."""
    cdef BmBomb* bombs = bm_bombs(state)
    cdef const BmBomb* bomb
    cdef uint32_t spent
    while state.refilled < state.exploded:
        bomb = bombs + state.refilled
        if bomb.due + state.rules.refill_time > state.turn:
            break
        state.refilled += 1
        if bomb.owner != BM_NOBODY and state.players[bomb.owner].bombs:
            state.players[bomb.owner].bombs -= 1
    spent = min(state.cooled, state.refilled)
    if spent:
        state.cooled -= spent
        state.refilled -= spent
        state.exploded -= spent
        state.count -= spent
        memmove(bombs, bombs + spent, state.count * sizeof(BmBomb))
