# The walls close in a whole ring at a time, which favours no corner.

cdef inline int bm_ring_of(const BmState* state, int x, int y) noexcept nogil:
    """0 for the border, rising inwards."""
    return min(x, y, state.width - 1 - x, state.height - 1 - y)


cdef inline void bm_count_ring(BmState* state) noexcept nogil:
    state.rings += 1
    if 2 * state.rings < min(state.width, state.height):
        state.next_close += state.rules.close_interval
    else:
        state.next_close = -1


cdef void bm_close_ring(BmState* state) noexcept nogil:
    cdef BmCell* cells = bm_cells(state)
    cdef BmBomb* bombs = bm_bombs(state)
    cdef int x, y, ring = state.rings, width = state.width, height = state.height
    cdef uint32_t index
    for x in range(ring, width - ring):
        cells[x * height + ring] = cells[x * height + height - 1 - ring] = BM_WALL
    for y in range(ring, height - ring):
        cells[ring * height + y] = cells[(width - 1 - ring) * height + y] = BM_WALL
    for index in range(state.exploded, state.count):
        if cells[bombs[index].at] & BM_WALL:
            bombs[index].at, bombs[index].sliding = BM_NOWHERE, BM_STAY
    bm_count_ring(state)
    bm_kill_caught(state)
