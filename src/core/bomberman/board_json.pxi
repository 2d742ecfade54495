# The Board of a TCP update, kept encoded a column at a time. A column is encoded again only when
# it differs from the copy it was made from, so nothing depends on how often this is called.

cdef enum:
    BM_JSON_COPY = 32  # every cell is copied as this many bytes, which needs no call or branch
    BM_JSON_LONGEST = 27

cdef struct BmCellJson:
    char text[BM_JSON_COPY - 1]  # with its comma
    uint8_t length

BOMBERMAN_CELL_NAMES = {
    "#": "Wall", ".": "Ground", "R": "Rock", "o": "Bomb", "*": "Flame", "?": "Fog",
    "b": "PowerUp(Bomb)", "r": "PowerUp(Radius)", "k": "PowerUp(Kick)",
    "1": "p1", "2": "p2", "3": "p3", "4": "p4",
}

cdef enum:
    BM_JSON_PLAYERS = 2 * BM_FOG  # the entries below are for a cell's low byte

cdef BmCellJson bm_cell_json[BM_JSON_PLAYERS + BM_SEATS]


cdef void bm_fill_cell_json() except *:
    cdef int code
    cdef bytes text
    for code in range(BM_JSON_PLAYERS + BM_SEATS):
        if code < BM_JSON_PLAYERS:
            symbol = chr(bm_symbol(code, False))
        else:
            symbol = str(code - BM_JSON_PLAYERS + 1)
        text = f'{{"Name":"{BOMBERMAN_CELL_NAMES[symbol]}"}},'.encode()
        memcpy(bm_cell_json[code].text, <const char*>text, len(text))
        bm_cell_json[code].length = len(text)


bm_fill_cell_json()


cdef inline char* bm_append(char* to, const char* text, size_t length) noexcept nogil:
    memcpy(to, text, length)
    return to + length


cdef size_t bm_encode_column(
    char* start, const BmState* state, int x, int top, int bottom
) noexcept nogil:
    """Write `[...],` with fog outside `top` to `bottom`, and up to BM_JSON_COPY bytes of waste."""
    cdef uint8_t codes[BM_MAX_SIDE]
    cdef const BmCell* cells = bm_cells(state) + x * state.height
    cdef char* to = start + 1
    cdef int y, seat, height = state.height
    memset(codes, BM_FOG, height)
    for y in range(top, bottom + 1):
        codes[y] = cells[y] & (BM_JSON_PLAYERS - 1)
    for seat in range(BM_SEATS):
        y = state.players[seat].at - x * height
        if top <= y <= bottom and bm_shown_seat(state, state.players[seat].at) == seat:
            codes[y] = BM_JSON_PLAYERS + seat
    start[0] = b"["
    for y in range(height):
        memcpy(to, &bm_cell_json[codes[y]], BM_JSON_COPY)
        to += bm_cell_json[codes[y]].length
    return bm_append(to - 1, b"],", 2) - start


@cython.final
@cython.internal
cdef class BmBoardJson:
    cdef Bomberman game
    cdef char* columns  # a slot for each, then one for a column of fog
    cdef size_t slot
    cdef uint16_t lengths[BM_MAX_SIDE + 1]  # 0 marks a column to encode again
    cdef BmCell* encoded_cells
    cdef uint16_t encoded_players[BM_SEATS]  # where each was shown

    def __cinit__(self, Bomberman game not None):
        cdef int width = game.state.width, height = game.state.height
        self.game = game
        self.slot = height * BM_JSON_LONGEST + BM_JSON_COPY
        self.columns = <char*>PyMem_Malloc((width + 1) * self.slot)
        self.encoded_cells = <BmCell*>PyMem_Malloc(width * height * sizeof(BmCell))
        if self.columns == NULL or self.encoded_cells == NULL:
            raise MemoryError
        self.lengths[width] = bm_encode_column(
            self.columns + width * self.slot, game.state, 0, 1, 0
        )

    def __dealloc__(self):
        PyMem_Free(self.columns)
        PyMem_Free(self.encoded_cells)

    cdef void patch(self) noexcept:
        cdef const BmState* state = self.game.state
        cdef int x, seat, at, height = state.height
        cdef size_t size = height * sizeof(BmCell)
        cdef const BmCell* cells
        for seat in range(state.seats):
            at = state.players[seat].at
            if bm_shown_seat(state, at) != seat:
                at = BM_NOWHERE
            if at != self.encoded_players[seat]:
                self.lengths[at // height] = self.lengths[self.encoded_players[seat] // height] = 0
                self.encoded_players[seat] = at
        for x in range(state.width):
            cells = bm_cells(state) + x * height
            if not self.lengths[x] or memcmp(self.encoded_cells + x * height, cells, size):
                memcpy(self.encoded_cells + x * height, cells, size)
                self.lengths[x] = bm_encode_column(
                    self.columns + x * self.slot, state, x, 0, height - 1
                )

    cdef size_t refresh(self, const BmWindow* seen) noexcept:
        """Returns how many bytes `append_to` will then write."""
        cdef const BmState* state = self.game.state
        cdef int x, width = state.width
        cdef size_t size = 1
        if state.rules.view_radius:
            # No two seats see the same, and the few columns in sight are quick to encode.
            for x in range(seen.left, seen.right + 1):
                self.lengths[x] = bm_encode_column(
                    self.columns + x * self.slot, state, x, seen.top, seen.bottom
                )
        else:
            self.patch()
        for x in range(width):
            size += self.lengths[x if seen.left <= x <= seen.right else width]
        return size

    cdef char* append_to(self, char* to, const BmWindow* seen) noexcept:
        cdef int x, source, width = self.game.state.width
        to = bm_append(to, b"[", 1)
        for x in range(width):
            source = x if seen.left <= x <= seen.right else width
            to = bm_append(to, self.columns + source * self.slot, self.lengths[source])
        return bm_append(to - 1, b"]", 1)
