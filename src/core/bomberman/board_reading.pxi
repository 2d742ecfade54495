# The Board of a TCP update, as a client reads it. A JSON library takes longer merely to skip it.

cdef enum:
    BM_CELL_KINDS = 13

cdef struct BmCellKind:
    char name[16]
    uint8_t length
    char symbol

cdef BmCellKind bm_kinds[BM_CELL_KINDS]
cdef bytes BM_BOARD_KEY = rb'"Board"\s*:\s*\['


cdef void bm_fill_kinds() except *:
    cdef int index
    for index, (symbol, name) in zip(range(BM_CELL_KINDS), BOMBERMAN_CELL_NAMES.items()):
        text = name.encode()
        memcpy(bm_kinds[index].name, <const char*>text, len(text))
        bm_kinds[index].length, bm_kinds[index].symbol = len(text), ord(symbol)


bm_fill_kinds()


cdef inline char bm_symbol_named(const char* name, size_t length) noexcept nogil:
    cdef int index
    for index in range(BM_CELL_KINDS):
        if bm_kinds[index].length == length and bm_kinds[index].name[0] == name[0]:
            if not memcmp(bm_kinds[index].name, name, length):
                return bm_kinds[index].symbol
    return b"?"


cdef inline int bm_usual_cell(const char* at, const char* end, char* symbol) noexcept nogil:
    """The length of a cell of the three commonest kinds, written as servers write it. Else 0."""
    cdef size_t length
    if end - at < 17 or memcmp(at, b'{"Name":', 8):
        return 0
    if not memcmp(at + 8, b'"Ground"}', 9):
        symbol[0], length = b".", 17
    elif not memcmp(at + 7, b':"Rock"}', 8):
        symbol[0], length = b"R", 15
    elif not memcmp(at + 7, b':"Wall"}', 8):
        symbol[0], length = b"#", 15
    else:
        return 0
    return length + (at + length < end and at[length] == b",")


def bomberman_cut_board(bytes update not None):
    found = regex_search(BM_BOARD_KEY, update)
    if not found:
        return [], update
    cdef Py_ssize_t depth = 0, count = 0, width = 0, height = 0, x, y, opening = found.end() - 1
    cdef Py_ssize_t size = len(update)
    cdef int length
    cdef const char* at = PyBytes_AsString(update) + opening
    cdef const char* end = PyBytes_AsString(update) + size
    cdef const char* start
    cdef bint after_name = False
    room = PyBytes_FromStringAndSize(NULL, size)
    cdef char* cells = PyBytes_AsString(room)  # a column at a time
    cdef char row[BM_MAX_SIDE]
    while at < end:
        if at[0] == b"{" and depth == 2:
            cells[count], after_name = b"?", False
            length = bm_usual_cell(at, end, cells + count)
            count += 1
            if length:
                at += length
                continue
            depth += 1
        elif at[0] == b"{" or at[0] == b"[":
            depth += 1
        elif at[0] == b"}" or at[0] == b"]":
            depth -= 1
            if depth == 1:
                width, height = width + 1, height if width else count
                if count != width * height:
                    raise ValueError("the board's columns differ in length")
        elif at[0] == b'"':
            start = at = at + 1
            while at < end and at[0] != b'"':
                at += 1 + (at[0] == b"\\")
            if at < end and depth == 3 and count:
                if after_name:
                    cells[count - 1] = bm_symbol_named(start, at - start)
                after_name = not after_name and at - start == 4 and not memcmp(start, b"Name", 4)
        at += 1
        if not depth:
            break
    if depth:
        raise ValueError("the board is cut short")
    in_bounds("the board's width", width, BM_MIN_SIDE, BM_MAX_SIDE)
    in_bounds("the board's height", height, BM_MIN_SIDE, BM_MAX_SIDE)
    rows = []
    for y in range(height):
        for x in range(width):
            row[x] = cells[x * height + y]
        rows.append(row[:width].decode("ascii"))
    return rows, update[:opening] + b"0" + bytes_between(at, end)
