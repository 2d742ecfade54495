# The rules. A move is board * 9 + cell; a set of cells, or of boards, is a mask of nine bits.

from libc.stdint cimport uint8_t, uint16_t, uint64_t


cdef enum:
    NINE = 511  # every cell, or every board
    FREE = 9  # in place of a forced board: any open one will do

cdef enum:  # a win is the number of its side
    X_WON = 0
    O_WON = 1
    DRAWN = 2
    GOING = 3


cdef struct U3tBoard:
    uint16_t marks[2][9]  # by side and board
    uint16_t won[2]  # boards, by side
    uint16_t closed  # boards that are won or full
    uint8_t forced  # an open board, or FREE
    uint8_t side  # to move: 0 is X
    uint8_t state  # X_WON, O_WON, DRAWN or GOING
    uint8_t codingame  # whether most boards wins a game with no line


cdef uint8_t HAS_LINE[512]
cdef uint16_t COMPLETING[512]  # the cells of which any one would give the mask a line
cdef uint8_t BIT_COUNT[512]
cdef uint8_t NTH_BIT[512][16]
cdef uint16_t TERNARY[512]  # the mask's bits read as digits in base 3
cdef uint8_t BOARD_OF[81]
cdef uint8_t CELL_OF[81]


cdef void fill_u3t_tables():
    cdef int mask, cell, line
    lines = (0o7, 0o70, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124)
    for mask in range(512):
        for line in lines:
            HAS_LINE[mask] |= mask & line == line
        for cell in range(9):
            if mask >> cell & 1:
                NTH_BIT[mask][BIT_COUNT[mask]] = cell
                BIT_COUNT[mask] += 1
        TERNARY[mask] = 3 * TERNARY[mask >> 1] + (mask & 1)
    for mask in range(512):
        for cell in range(9):
            COMPLETING[mask] |= HAS_LINE[mask | 1 << cell] << cell
    for cell in range(81):
        BOARD_OF[cell] = cell // 9
        CELL_OF[cell] = cell % 9


fill_u3t_tables()


cdef inline unsigned empty_cells(const U3tBoard* game, unsigned board) noexcept nogil:
    return NINE ^ (game.marks[0][board] | game.marks[1][board])


cdef inline unsigned playable_boards(const U3tBoard* game) noexcept nogil:
    return NINE ^ game.closed if game.forced == FREE else 1 << game.forced


cdef inline bint is_legal(const U3tBoard* game, unsigned move) noexcept nogil:
    """Of a move from 0 to 80, in a game that goes on."""
    cdef unsigned board = BOARD_OF[move]
    return playable_boards(game) >> board & empty_cells(game, board) >> CELL_OF[move] & 1


cdef inline int state_of_boards(const U3tBoard* game) noexcept nogil:
    if HAS_LINE[game.won[0]] or HAS_LINE[game.won[1]]:
        return HAS_LINE[game.won[1]]
    if game.closed != NINE:
        return GOING
    if not game.codingame or BIT_COUNT[game.won[0]] == BIT_COUNT[game.won[1]]:
        return DRAWN
    return BIT_COUNT[game.won[1]] > BIT_COUNT[game.won[0]]


cdef inline void u3t_play(U3tBoard* game, unsigned board, unsigned cell) noexcept nogil:
    cdef unsigned side = game.side
    cdef unsigned own = game.marks[side][board] | 1 << cell
    game.marks[side][board] = own
    if HAS_LINE[own] | (own | game.marks[side ^ 1][board] == NINE):
        game.won[side] |= HAS_LINE[own] << board
        game.closed |= 1 << board
        game.state = state_of_boards(game)
    game.forced = FREE if game.closed >> cell & 1 else cell
    game.side = side ^ 1


cdef void u3t_settle(U3tBoard* game) noexcept nogil:
    """Work out from the marks which boards are closed, and whether the game is over."""
    cdef int board, side
    game.won[0] = game.won[1] = game.closed = 0
    for board in range(9):
        for side in range(2):
            game.won[side] |= HAS_LINE[game.marks[side][board]] << board
        game.closed |= (empty_cells(game, board) == 0) << board
    game.closed |= game.won[0] | game.won[1]
    game.state = state_of_boards(game)


cdef inline int u3t_moves(const U3tBoard* game, uint8_t* moves) noexcept nogil:
    """Write the legal moves in order, 81 at most, and count them."""
    cdef unsigned boards = playable_boards(game) if game.state == GOING else 0
    cdef unsigned board, cells
    cdef int count = 0
    while boards:
        board = NTH_BIT[boards][0]
        boards &= boards - 1
        cells = empty_cells(game, board)
        while cells:
            moves[count] = board * 9 + NTH_BIT[cells][0]
            cells &= cells - 1
            count += 1
    return count


cdef inline int u3t_move_count(const U3tBoard* game) noexcept nogil:
    """Of a game that goes on."""
    cdef int board, count = 0
    if game.forced != FREE:
        return BIT_COUNT[empty_cells(game, game.forced)]
    for board in range(9):
        count += BIT_COUNT[empty_cells(game, board)] * (~game.closed >> board & 1)
    return count


cdef inline (unsigned, unsigned) u3t_random_move(
    const U3tBoard* game, uint64_t* rng
) noexcept nogil:
    """The board and cell of a legal move, each as likely as another, in a game that goes on."""
    cdef unsigned board = game.forced, other, before = 0, passed = 0
    cdef unsigned pick = random_below(rng, u3t_move_count(game))
    if board == FREE:
        board = 0
        for other in range(8):
            passed += BIT_COUNT[empty_cells(game, other)] * (~game.closed >> other & 1)
            board += passed <= pick
            before = passed if passed <= pick else before
    return board, NTH_BIT[empty_cells(game, board)][pick - before]


cdef inline uint64_t board_key(const U3tBoard* game, unsigned board) noexcept nogil:
    """A closed board's marks no longer matter, so only its owner counts."""
    cdef uint64_t content = game.marks[0][board] | <uint64_t>game.marks[1][board] << 9
    if game.closed >> board & 1:
        content = (1 + (game.won[0] >> board & 1) + 2 * (game.won[1] >> board & 1)) << 18
    return mix64((content << 4 | board) + 0x9E3779B97F4A7C15ULL)


cdef inline uint64_t turn_key(const U3tBoard* game) noexcept nogil:
    return (1 + game.forced + 16 * game.side + 32 * game.codingame) * 0xD6E8FEB86659FD93ULL


cdef uint64_t u3t_key(const U3tBoard* game) noexcept nogil:
    cdef uint64_t key = turn_key(game)
    cdef unsigned board
    for board in range(9):
        key ^= board_key(game, board)
    return key


cdef uint64_t u3t_perft(const U3tBoard* game, int depth) noexcept nogil:
    cdef uint8_t moves[81]
    cdef uint64_t total = 0
    cdef U3tBoard child
    cdef int index
    if depth == 0:
        return 1
    if depth == 1 and game.state == GOING:
        return u3t_move_count(game)
    for index in range(u3t_moves(game, moves)):
        child = game[0]
        u3t_play(&child, BOARD_OF[moves[index]], CELL_OF[moves[index]])
        total += u3t_perft(&child, depth - 1)
    return total
