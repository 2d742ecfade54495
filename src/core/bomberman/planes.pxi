# What a seat sees, as planes of bytes that run row by row.

cdef enum:  # named in games/bomberman/env/observations.py
    PLANE_WALL, PLANE_ROCK, PLANE_FOG, PLANE_MORE_BOMBS, PLANE_MORE_RADIUS, PLANE_GIVES_KICK
    PLANE_FLAME, PLANE_FUSE, PLANE_BLAST, PLANE_SLIDING, PLANE_CLOSING, PLANE_RADIUS, PLANE_KICK
    PLANE_SELF, PLANE_MATE, PLANE_RIVAL, PLANE_SPARE_BOMBS, PLANE_PENDING
    BM_PLANES

cdef enum:  # these may follow, in this order
    OWNER_PLANES = 3  # the seat's bombs, its mate's and its rivals'
    RADIO_PLANES = 2

cdef enum:  # the whole game's planes are a seat's up to PLANE_SELF, and then these
    WHOLE_SEATS = PLANE_SELF  # the first of one for each seat
    WHOLE_SPARE_BOMBS = WHOLE_SEATS + BM_SEATS
    WHOLE_PENDING, WHOLE_OWNER, WHOLE_HIDDEN
    WHOLE_PLANES


cdef inline uint8_t plane_byte(int value) noexcept nogil:
    return max(0, min(value, 255))


cdef inline int plane_index(const BmState* state, unsigned at) noexcept nogil:
    cdef unsigned height = state.height
    return at % height * state.width + at // height


cdef inline void draw_equal(
    uint8_t* plane, const uint8_t* cells, int area, uint8_t mask, uint8_t value
) noexcept nogil:
    # Whole blocks need no loop for the rest. They spill into the next plane, which is drawn later.
    cdef uint8_t block[16]
    cdef int start, offset
    for start in range(0, area, 16):
        memcpy(block, cells + start, 16)
        for offset in range(16):
            block[offset] = block[offset] & mask == value
        memcpy(plane + start, block, 16)


cdef inline void copy_by_rows(uint8_t* rows, const BmState* state) noexcept nogil:
    """The cells' low bytes. Four columns go at a time, and the last four may overlap the rest."""
    cdef Py_ssize_t group, x, y, offset, width = state.width, height = state.height
    cdef const BmCell* columns
    for group in range(0, width, 4):
        x = min(group, width - 4)
        columns = bm_cells(state) + x * height
        for y in range(height):
            for offset in range(4):
                rows[y * width + x + offset] = <uint8_t>columns[offset * height + y]


cdef void draw_terrain(uint8_t* planes, const BmState* state) noexcept nogil:
    """Draw the planes before PLANE_FLAME, and clear the rest."""
    cdef int area = state.width * state.height
    cdef uint8_t* cells = planes + PLANE_SELF * area  # borrowed for the cells in row order
    copy_by_rows(cells, state)
    draw_equal(planes + PLANE_WALL * area, cells, area, BM_WALL, BM_WALL)
    draw_equal(planes + PLANE_ROCK * area, cells, area, BM_ROCK, BM_ROCK)
    draw_equal(planes + PLANE_FOG * area, cells, area, BM_FOG, BM_FOG)
    draw_equal(planes + PLANE_MORE_BOMBS * area, cells, area, BM_ROCK | BM_POWERUP, BM_MORE_BOMBS)
    draw_equal(planes + PLANE_MORE_RADIUS * area, cells, area, BM_ROCK | BM_POWERUP, BM_MORE_RADIUS)
    draw_equal(planes + PLANE_GIVES_KICK * area, cells, area, BM_ROCK | BM_POWERUP, BM_KICK)
    memset(planes + PLANE_FLAME * area, 0, (BM_PLANES - PLANE_FLAME) * area)


cdef void draw_flames(uint8_t* plane, const BmState* state) noexcept nogil:
    cdef const BmCell* cells = bm_cells(state)
    cdef const BmBomb* bomb
    cdef int arm, reach, at, place, step
    cdef uint32_t index
    for index in range(state.cooled, state.exploded):
        bomb = bm_bombs(state) + index
        place = plane_index(state, bomb.at)
        for arm in range(4):
            step = (state.width if arm < 2 else 1) * (1 if arm & 1 else -1)
            for reach in range(arm > 0, bomb.arms[arm] + 1):
                at = bomb.at + reach * state.offsets[BM_UP + arm]
                if cells[at] & BM_FLAME:
                    plane[place + reach * step] = bm_flame_turns(state, cells[at])


cdef void draw_next_ring(uint8_t* plane, const BmState* state) noexcept nogil:
    cdef int y, ring = state.rings, width = state.width, last = state.height - 1 - ring
    cdef uint8_t turns = state.next_close - state.turn
    memset(plane + ring * width + ring, turns, width - 2 * ring)
    memset(plane + last * width + ring, turns, width - 2 * ring)
    for y in range(ring, last):
        plane[y * width + ring] = plane[y * width + width - 1 - ring] = turns


cdef void draw_shared(uint8_t* planes, const BmState* state, int* places) noexcept nogil:
    """Draw what all seats see alike where there is no fog, and note where each stands."""
    cdef int seat, place, area = state.width * state.height
    cdef const BmBomb* bomb
    cdef const BmPlayer* player
    cdef uint32_t index
    draw_terrain(planes, state)
    draw_flames(planes + PLANE_FLAME * area, state)
    for index in range(state.exploded, state.count):
        bomb = bm_bombs(state) + index
        if bomb.at != BM_NOWHERE and bm_has_landed(state, bomb):
            place = plane_index(state, bomb.at)
            planes[PLANE_FUSE * area + place] = bomb.due - state.turn
            planes[PLANE_BLAST * area + place] = plane_byte(bomb.radius)
            planes[PLANE_SLIDING * area + place] = bomb.sliding
    if 0 < state.next_close - state.turn <= 255:
        draw_next_ring(planes + PLANE_CLOSING * area, state)
    for seat in range(state.seats):
        if bm_stands(state, seat):
            player = &state.players[seat]
            places[seat] = place = plane_index(state, player.at)
            planes[PLANE_RADIUS * area + place] = plane_byte(player.radius)
            planes[PLANE_KICK * area + place] = player.kick != 0


cdef inline void draw_own(
    uint8_t* planes, const BmState* state, const int* places, int seat
) noexcept nogil:
    cdef int other, area = state.width * state.height, team = bm_team(state, seat)
    cdef const BmPlayer* player = &state.players[seat]
    cdef uint8_t* own
    for other in range(BM_SEATS):
        if other != seat and bm_stands(state, other):
            planes[(PLANE_MATE if team >> other & 1 else PLANE_RIVAL) * area + places[other]] = 1
    if bm_stands(state, seat):
        own = planes + places[seat]
        own[PLANE_SELF * area] = 1
        own[PLANE_RADIUS * area] = plane_byte(player.radius)  # over another's in the same cell
        own[PLANE_KICK * area] = player.kick != 0
        own[PLANE_SPARE_BOMBS * area] = plane_byte(player.max_bombs - player.bombs)
        own[PLANE_PENDING * area] = player.move


cdef void draw_view(uint8_t* planes, const BmState* view, int seat) noexcept nogil:
    cdef int places[BM_SEATS]
    draw_shared(planes, view, places)
    draw_own(planes, view, places, seat)


cdef inline int bm_plane_count(const BmState* state, bint owners) noexcept nogil:
    return BM_PLANES + OWNER_PLANES * owners + RADIO_PLANES * (state.rules.radio != 0)


cdef void draw_optional(
    uint8_t* planes, const BmState* state, int seat, bint owners
) noexcept nogil:
    """The planes after BM_PLANES. Under fog, `state` must be the seat's view."""
    cdef int word, kind, area = state.width * state.height
    cdef const BmBomb* bomb
    cdef uint32_t index
    planes += BM_PLANES * area
    if owners:
        memset(planes, 0, OWNER_PLANES * area)
        for index in range(state.exploded, state.count):
            bomb = bm_bombs(state) + index
            if bomb.at != BM_NOWHERE and bomb.owner != BM_NOBODY and bm_has_landed(state, bomb):
                kind = 0 if bomb.owner == seat else 2 - (bm_team(state, seat) >> bomb.owner & 1)
                planes[kind * area + plane_index(state, bomb.at)] = 1
        planes += OWNER_PLANES * area
    for word in range(RADIO_PLANES if state.rules.radio else 0):
        memset(planes + word * area, state.said[bm_mate(seat)][word], area)


cdef void draw_whole(uint8_t* planes, const BmState* state) noexcept nogil:
    cdef int places[BM_SEATS]
    cdef int seat, at, area = state.width * state.height
    cdef const BmPlayer* player
    cdef const BmBomb* bomb
    cdef uint32_t index
    draw_shared(planes, state, places)
    memset(planes + BM_PLANES * area, 0, (WHOLE_PLANES - BM_PLANES) * area)
    for seat in range(state.seats):
        if bm_stands(state, seat):
            player = &state.players[seat]
            at = places[seat]
            planes[(WHOLE_SEATS + seat) * area + at] = 1
            planes[WHOLE_SPARE_BOMBS * area + at] = plane_byte(player.max_bombs - player.bombs)
            planes[WHOLE_PENDING * area + at] = player.move
    for index in range(state.exploded, state.count):
        bomb = bm_bombs(state) + index
        if bomb.at != BM_NOWHERE and bomb.owner != BM_NOBODY and bm_has_landed(state, bomb):
            planes[WHOLE_OWNER * area + plane_index(state, bomb.at)] = bomb.owner + 1
    for at in range(area):
        if bm_cells(state)[at] & BM_ROCK:
            planes[WHOLE_HIDDEN * area + plane_index(state, at)] = (
                (bm_cells(state)[at] & BM_POWERUP) // BM_MORE_BOMBS
            )


def bomberman_planes(Bomberman game not None, int seat, out, bint owners=False):
    cdef int area = game.state.width * game.state.height
    cdef Borrowed planes = Borrowed(out, bm_plane_count(game.state, owners) * area, 1)
    cdef Bomberman view = game.view(seat)
    draw_view(<uint8_t*>planes.view.buf, view.state, seat)
    draw_optional(<uint8_t*>planes.view.buf, view.state, seat, owners)
