# A bomb's life after its fuse: the blast, the end of its flames, and the refill.

cdef enum:
    BM_ENDS_ARM = BM_ROCK | BM_POWERUP  # hit, but not passed; a wall is not even hit


cdef inline BmCell bm_flame_until(int32_t turn) noexcept nogil:
    return BM_FLAME | (turn & 0xFF) << 8


cdef inline int bm_flame_turns(const BmState* state, BmCell cell) noexcept nogil:
    """In how many turns a burning cell is clear."""
    return ((cell >> 8) - state.turn) & 0xFF


cdef inline bint bm_burns_with(BmCell cell, BmCell flame) noexcept nogil:
    return cell & (0xFF00 | BM_FLAME) == flame


cdef inline int bm_longest_arm(const BmBomb* bomb) noexcept nogil:
    return max(bomb.arms[0], bomb.arms[1], bomb.arms[2], bomb.arms[3])


cdef inline int bm_along(
    const BmState* state, const BmBomb* bomb, int arm, int reach
) noexcept nogil:
    """The cell `reach` along an arm, or its last: so one loop walks all arms with no branch."""
    return bomb.at + min(reach, bomb.arms[arm]) * state.offsets[BM_UP + arm]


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
    """Grow the four arms at once, which spares the branches."""
    cdef const BmCell* cells = bm_cells(state)
    cdef int arm, reach, cell, hit, passed = 0
    cdef int lengths[4]
    cdef int growing[4]
    for arm in range(4):
        lengths[arm], growing[arm] = 0, 1
    for reach in range(1, bomb.radius):
        for arm in range(4):
            cell = cells[bomb.at + (lengths[arm] + 1) * state.offsets[BM_UP + arm]]
            hit = growing[arm] & (cell & BM_WALL == 0)
            lengths[arm] += hit
            passed |= cell * hit
            growing[arm] = hit & (cell & BM_ENDS_ARM == 0)
        if reach > 2 and not growing[0] | growing[1] | growing[2] | growing[3]:
            break
    for arm in range(4):
        bomb.arms[arm] = lengths[arm]
    if state.rules.chain_reactions and passed & BM_BOMB:
        bm_set_off_in_blast(state, bomb)


cdef void bm_set_off_in_blast(BmState* state, const BmBomb* bomb) noexcept nogil:
    cdef int arm, reach
    for arm in range(4):
        for reach in range(1, bomb.arms[arm] + 1):
            if bm_cells(state)[bm_along(state, bomb, arm, reach)] & BM_BOMB:
                bm_set_off(state, bm_along(state, bomb, arm, reach))


cdef inline void bm_burn(BmCell* cell, BmCell flame) noexcept nogil:
    cell[0] = cell[0] & 0xFF & ~(BM_POWERUP * (cell[0] & BM_ROCK == 0)) | flame


cdef void bm_explode(BmState* state) noexcept nogil:
    """All blasts are measured before any burns, so the order of the bombs cannot matter."""
    cdef BmBomb* bombs = bm_bombs(state)
    cdef BmCell* cells = bm_cells(state)
    cdef BmCell flame = bm_flame_until(state.turn + state.rules.flame_time)
    cdef uint32_t index, first = state.exploded
    cdef int arm, reach
    while state.exploded < state.count and bombs[state.exploded].due <= state.turn:
        if bombs[state.exploded].at != BM_NOWHERE:
            bm_measure_blast(state, bombs + state.exploded)
        state.exploded += 1
    for index in range(first, state.exploded):
        if bombs[index].at != BM_NOWHERE:
            for reach in range(1, bm_longest_arm(bombs + index) + 1):
                for arm in range(4):
                    bm_burn(cells + bm_along(state, bombs + index, arm, reach), flame)
            cells[bombs[index].at] &= ~BM_BOMB
            bm_burn(cells + bombs[index].at, flame)
    bm_kill_caught(state)


cdef inline void bm_put_out(BmCell* cell, BmCell flame) noexcept nogil:
    # A cell that a later blast has hit burns on.
    cell[0] &= ~((0xFF00 | BM_FLAME | BM_ROCK) * bm_burns_with(cell[0], flame))


cdef inline void bm_end_flames(BmState* state) noexcept nogil:
    cdef const BmBomb* bomb
    cdef BmCell flame = bm_flame_until(state.turn)
    cdef int arm, reach
    while state.cooled < state.exploded:
        bomb = bm_bombs(state) + state.cooled
        if bomb.due + state.rules.flame_time > state.turn:
            return
        state.cooled += 1
        bm_put_out(bm_cells(state) + bomb.at, flame)
        for reach in range(1, bm_longest_arm(bomb) + 1):
            for arm in range(4):
                bm_put_out(bm_cells(state) + bm_along(state, bomb, arm, reach), flame)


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
