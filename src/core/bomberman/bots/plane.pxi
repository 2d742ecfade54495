# A set of cells as bits, a word for each column, so that all walks advance at once.

from libc.stdlib cimport abs

cdef enum:
    BOT_SPAN = 23  # the side of the square that a bot plans in
    BOT_WIDTH = BOT_SPAN + 2  # with its border
    BOT_HEIGHT = 32  # a cell's index is x * BOT_HEIGHT + y, as in any state

cdef struct BotPlane:
    uint32_t columns[BOT_WIDTH + 1]  # the first and the last stay empty


cdef inline BotPlane bot_no_cells() noexcept nogil:
    cdef BotPlane plane
    memset(&plane, 0, sizeof(BotPlane))
    return plane


cdef inline bint bot_has(const BotPlane* plane, uint32_t at) noexcept nogil:
    return plane.columns[at // BOT_HEIGHT] >> at % BOT_HEIGHT & 1


cdef inline void bot_add(BotPlane* plane, uint32_t at) noexcept nogil:
    plane.columns[at // BOT_HEIGHT] |= 1U << at % BOT_HEIGHT


cdef inline void bot_remove(BotPlane* plane, uint32_t at) noexcept nogil:
    plane.columns[at // BOT_HEIGHT] &= ~(1U << at % BOT_HEIGHT)


cdef inline void bot_add_all(BotPlane* plane, const BotPlane* other) noexcept nogil:
    cdef int x
    for x in range(1, BOT_WIDTH):
        plane.columns[x] |= other.columns[x]


cdef inline void bot_remove_all(BotPlane* plane, const BotPlane* other) noexcept nogil:
    cdef int x
    for x in range(1, BOT_WIDTH):
        plane.columns[x] &= ~other.columns[x]


cdef inline uint32_t bot_beside(const BotPlane* plane, int x) noexcept nogil:
    """The cells of a column that are one step from the plane."""
    cdef uint32_t column = plane.columns[x]
    return plane.columns[x - 1] | plane.columns[x + 1] | column << 1 | column >> 1


cdef inline uint32_t bot_bits(int first, int last) noexcept nogil:
    return (2U << last) - (1U << first)


cdef inline int bot_distance(uint32_t one, uint32_t other) noexcept nogil:
    return (
        abs(<int>(one // BOT_HEIGHT - other // BOT_HEIGHT))
        + abs(<int>(one % BOT_HEIGHT - other % BOT_HEIGHT))
    )


cdef inline int bot_moves_into(const BotPlane* plane, uint32_t at) noexcept nogil:
    """A bit for each of the five moves from BM_STAY to BM_RIGHT that ends in the plane."""
    return (
        bot_has(plane, at) << BM_STAY
        | bot_has(plane, at - 1) << BM_UP
        | bot_has(plane, at + 1) << BM_DOWN
        | bot_has(plane, at - BOT_HEIGHT) << BM_LEFT
        | bot_has(plane, at + BOT_HEIGHT) << BM_RIGHT
    )


cdef inline BotPlane bot_cells_with(const BmState* state, BmCell flag) noexcept nogil:
    """The cells that have a one-bit flag."""
    cdef BotPlane plane = bot_no_cells()
    cdef const BmCell* cells
    cdef uint64_t four
    cdef int x, y
    for x in range(1, BOT_SPAN + 1):
        for y in range(0, BOT_SPAN + 1, 4):
            cells = bm_cells(state) + x * BOT_HEIGHT + y
            four = bm_word(cells[0], cells[1], cells[2], cells[3]) // flag & 0x0001000100010001ULL
            # The product gathers the four bits side by side.
            plane.columns[x] |= (four * 0x0001000200040008ULL >> 48 & 15) << y
    return plane


cdef enum:
    BOT_ROCK_STEPS = 4  # the detour that is as good as digging through one rock


cdef int bot_moves_towards(
    const BotPlane* goals, const BotPlane* floor, const BotPlane* rocks, int at, int moves,
    int limit
) noexcept nogil:
    """Those of `moves` that lead soonest from `at` to a goal; none if it is over `limit` steps."""
    cdef BotPlane waves[BOT_ROCK_STEPS]  # what the latest steps reached
    cdef BotPlane wave = goals[0]
    cdef const BotPlane* latest
    cdef const BotPlane* oldest
    cdef int step, x
    for step in range(BOT_ROCK_STEPS):
        waves[step] = bot_no_cells()
    for step in range(limit):
        if moves & bot_moves_into(&wave, at):
            return moves & bot_moves_into(&wave, at)
        waves[step % BOT_ROCK_STEPS] = wave
        latest, oldest = &waves[step % BOT_ROCK_STEPS], &waves[(step + 1) % BOT_ROCK_STEPS]
        for x in range(1, BOT_WIDTH):
            wave.columns[x] |= (
                bot_beside(latest, x) & floor.columns[x] | bot_beside(oldest, x) & rocks.columns[x]
            )
    return 0
