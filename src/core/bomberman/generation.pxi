# Seeded maps. A replay stores only the seed, so a seed's map must never change.

cdef inline int bm_from_edge(int position, int side) noexcept nogil:
    return min(position, side - 1 - position)


cdef inline bint bm_is_pillar_site(const BmState* state, int x, int y) noexcept nogil:
    # Counting from the nearer edge keeps the corners alike when a side is even.
    return not (bm_from_edge(x, state.width) | bm_from_edge(y, state.height)) & 1


cdef inline int bm_spawn(const BmState* state, int seat) noexcept nogil:
    cdef int x = state.width - 2 if seat == 1 or seat == 3 else 1
    cdef int y = state.height - 2 if seat == 1 or seat == 2 else 1
    return x * state.height + y


cdef void bm_scatter(
    BmState* state, int last_x, int last_y, BmCell on, BmCell what, uint32_t wanted,
    uint64_t* random
) noexcept nogil:
    """Turn `wanted` of the inner cells that equal `on` into `what`, or all if there are fewer."""
    cdef uint32_t left = bm_tally(state, last_x, last_y, on)
    cdef BmCell* cells = bm_cells(state)
    cdef int x, y
    for x in range(1, last_x + 1):
        for y in range(1, last_y + 1):
            if not wanted:
                return
            if cells[x * state.height + y] == on:
                if random_below(random, left) < wanted:
                    cells[x * state.height + y] = what
                    wanted -= 1
                left -= 1


cdef uint32_t bm_tally(const BmState* state, int last_x, int last_y, BmCell kind) noexcept nogil:
    cdef int x, y
    cdef uint32_t tally = 0
    for x in range(1, last_x + 1):
        for y in range(1, last_y + 1):
            tally += bm_cells(state)[x * state.height + y] == kind
    return tally


cdef void bm_generate(BmState* state, uint64_t* random) noexcept nogil:
    """Draw the map and place the players of a state fresh from bm_lay_out."""
    cdef const BmRules* rules = &state.rules
    cdef BmCell* cells = bm_cells(state)
    cdef int x, y, seat, kind, width = state.width, height = state.height
    # A symmetric map is drawn in its top left quarter, then mirrored.
    cdef int last_x = (width - 1) // 2 if rules.symmetric else width - 2
    cdef int last_y = (height - 1) // 2 if rules.symmetric else height - 2
    cdef uint32_t wanted, rocks
    cdef int percents[3]
    percents[:] = [
        rules.bomb_powerup_percent, rules.radius_powerup_percent, rules.kick_powerup_percent
    ]
    for x in range(width):
        for y in range(height):
            cells[x * height + y] = bm_ring_of(state, x, y) == 0 or bm_is_pillar_site(state, x, y)
    wanted = bm_tally(state, last_x, last_y, BM_WALL) * (100 - rules.pillar_percent) // 100
    bm_scatter(state, last_x, last_y, BM_WALL, 0, wanted, random)
    rocks = bm_tally(state, last_x, last_y, 0) * rules.rock_percent // 100
    bm_scatter(state, last_x, last_y, 0, BM_ROCK, rocks, random)
    for seat in range(state.seats):
        bm_place(state, seat, bm_spawn(state, seat))
        for x in range(-1, 2):
            for y in range(-1, 2):
                cells[bm_spawn(state, seat) + x * height + y] &= ~BM_ROCK
    for kind in range(3):
        wanted = (rocks * percents[kind] + 50) // 100
        bm_scatter(
            state, last_x, last_y, BM_ROCK, BM_ROCK | BM_MORE_BOMBS * (kind + 1), wanted, random
        )
    if rules.symmetric:
        for x in range(width):
            for y in range(height):
                cells[x * height + y] = cells[
                    bm_from_edge(x, width) * height + bm_from_edge(y, height)
                ]
