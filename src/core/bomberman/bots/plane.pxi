# A set of cells as bits, a word for each column, so that all walks advance at once.

from libc.stdlib cimport abs

cdef enum:
    BOT_SPAN = 23  # the side of the square that a bot plans in
    BOT_WIDTH = BOT_SPAN + 2  # with its border
    BOT_HALF = 12  # columns; the hottest loops leave out the second half of a narrow board
    BOT_HEIGHT = 32  # a cell's index is x * BOT_HEIGHT + y, as in any state

cdef struct BotPlane:
    uint32_t columns[BOT_WIDTH + 1]  # the first and the last stay empty


cdef inline size_t bot_halves(int width) noexcept nogil:
    return 1 + (width - 2 > BOT_HALF)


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


cdef inline uint32_t bot_beside(const BotPlane* plane, size_t x) noexcept nogil:
    """The cells of a column that are one step from the plane."""
    cdef uint32_t column = plane.columns[x]
    return plane.columns[x - 1] | plane.columns[x + 1] | column << 1 | column >> 1


cdef inline uint32_t bot_bits(int first, int last) noexcept nogil:
    return (2U << last) - (1U << first)


cdef inline int bot_count(uint32_t bits) noexcept nogil:
    cdef int count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count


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


cdef inline uint32_t bot_flagged(uint64_t four, BmCell flag) noexcept nogil:
    """A bit for each of a word's four cells that has a one-bit flag."""
    # The product gathers the four bits side by side.
    return (four // flag & 0x0001000100010001ULL) * 0x0001000200040008ULL >> 48 & 15


cdef inline bint bot_is_empty(const BotPlane* plane) noexcept nogil:
    cdef uint32_t cells = 0
    cdef int x
    for x in range(1, BOT_WIDTH):
        cells |= plane.columns[x]
    return not cells


cdef inline bint bot_overlap(const BotPlane* one, const BotPlane* other) noexcept nogil:
    cdef uint32_t cells = 0
    cdef int x
    for x in range(1, BOT_WIDTH):
        cells |= one.columns[x] & other.columns[x]
    return cells != 0


cdef enum:
    BOT_ROCK_STEPS = 4  # the detour that is as good as digging through one rock


cdef int bot_moves_towards(
    const BotPlane* goals, const BotPlane* floor, int width, int at, int moves, int limit
) noexcept nogil:
    """Those of `moves` that lead soonest from `at` to a goal; none if it is over `limit` steps."""
    cdef BotPlane waves[2]  # what the latest two steps reached
    cdef BotPlane* wave = &waves[0]
    cdef BotPlane* following = &waves[1]
    cdef size_t half, offset, x
    if bot_is_empty(goals):
        return 0
    waves[0] = waves[1] = goals[0]
    for _ in range(limit):
        if moves & bot_moves_into(wave, at):
            return moves & bot_moves_into(wave, at)
        for half in range(bot_halves(width)):
            for offset in range(BOT_HALF):
                x = 1 + half * BOT_HALF + offset
                following.columns[x] = wave.columns[x] | bot_beside(wave, x) & floor.columns[x]
        wave, following = following, wave
    return 0


cdef int bot_moves_digging_towards(
    const BotPlane* goals, const BotPlane* floor, const BotPlane* rocks, int width, int at,
    int moves, int limit
) noexcept nogil:
    """The same, where a rock counts as BOT_ROCK_STEPS steps."""
    cdef BotPlane waves[BOT_ROCK_STEPS + 1]  # what the latest steps reached
    cdef BotPlane* following
    cdef const BotPlane* wave
    cdef const BotPlane* oldest
    cdef unsigned step
    cdef size_t half, offset, x
    memset(waves, 0, sizeof(waves))
    waves[0] = goals[0]
    for step in range(<unsigned>limit):
        wave = &waves[step % (BOT_ROCK_STEPS + 1)]
        if moves & bot_moves_into(wave, at):
            return moves & bot_moves_into(wave, at)
        following = &waves[(step + 1) % (BOT_ROCK_STEPS + 1)]
        oldest = &waves[(step + 2) % (BOT_ROCK_STEPS + 1)]
        for half in range(bot_halves(width)):
            for offset in range(BOT_HALF):
                x = 1 + half * BOT_HALF + offset
                following.columns[x] = wave.columns[x] | (
                    bot_beside(wave, x) & floor.columns[x]
                    | bot_beside(oldest, x) & rocks.columns[x]
                )
    return 0
