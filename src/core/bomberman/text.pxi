# Cells as characters, both ways.

cdef inline char bm_symbol(BmCell cell, bint show_hidden) noexcept nogil:
    """What a cell with no player shows."""
    cdef const char* grounds = b".brk"
    cdef const char* rocks = b"RBXK"
    cdef int powerup = (cell & BM_POWERUP) // BM_MORE_BOMBS
    if cell & BM_FLAME:
        return b"*"
    if cell & BM_BOMB:
        return b"o"
    if cell & BM_FOG:
        return b"?"
    if cell & BM_WALL:
        return b"#"
    return rocks[powerup if show_hidden else 0] if cell & BM_ROCK else grounds[powerup]


cdef tuple bm_rows(const BmState* state, bint show_hidden):
    cdef int x, y, at, seat, width = state.width, height = state.height
    cdef char row[BM_MAX_SIDE]
    rows = []
    for y in range(height):
        for x in range(width):
            row[x] = bm_symbol(bm_cells(state)[x * height + y], show_hidden)
        for seat in range(state.seats):
            at = state.players[seat].at
            if at % height == y and bm_shown_seat(state, at) == seat:
                row[at // height] = ord("1") + seat
        rows.append(row[:width].decode("ascii"))
    return tuple(rows)


cdef int bm_read_rows(BmState* state, tuple rows, str plain) except -1:
    """Set the cells from rows of the state's size. The characters in `plain` are ground."""
    cdef int x, y, powerup
    cdef Py_UCS4 symbol
    cdef BmCell cell
    cdef str row
    for y in range(state.height):
        row = rows[y]
        if row is None or len(row) != state.width:
            raise ValueError("the rows differ in length")
        for x in range(state.width):
            symbol = row[x]
            if symbol == "#":
                cell = BM_WALL
            elif symbol == "." or symbol == "R":
                cell = BM_ROCK if symbol == "R" else 0
            elif symbol in "brkBXK":
                powerup = "brkBXK".index(symbol)
                cell = BM_MORE_BOMBS * (powerup % 3 + 1) | (BM_ROCK if powerup >= 3 else 0)
            elif symbol not in plain:
                raise ValueError(f"{symbol!r} is not a cell")
            else:
                cell = bm_fogged(state, x, y) if symbol == "?" else 0
            if bm_ring_of(state, x, y) == 0 and not cell & BM_WALL:
                raise ValueError("the edge of the board must be wall")
            bm_cells(state)[x * state.height + y] = cell
    return 0
