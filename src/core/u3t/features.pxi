# What the network sees. The trainer includes this file too, so the two cannot disagree.
#
# A position is seen twice, once as each side. A feature is a number that names a row of weights.

cdef enum:
    LANES = 64  # the width of a row
    HALF = LANES // 2  # each lane of the first half is multiplied by its twin in the second
    # A small board: what each cell offers each side, and how near each side is to winning it.
    CELL_STATES = 9
    PROSPECTS = 6
    OPEN_STATES = PROSPECTS * PROSPECTS
    BOARD_STATE = 9 * CELL_STATES
    CLOSED_STATE = BOARD_STATE + OPEN_STATES
    SLOT_FEATURES = CLOSED_STATE + 3
    FORCED_SLOT = 9  # the board to play in is described again, after the nine
    SLOTS = 10
    # The grid of boards: what each open one offers each side, and the lead in boards.
    ROLES = 16
    ROLE_FEATURES = SLOTS * SLOT_FEATURES
    LEAD_FEATURES = ROLE_FEATURES + 9 * ROLES
    LEADS = 9
    # The turn: where to play, and who has a board to take there.
    TURN_FEATURES = LEAD_FEATURES + 2 * LEADS
    FEATURES = TURN_FEATURES + 10 * 4
    MOST_IN_SLOT = 10
    MOST_IN_GRID = 10


cdef struct Offers:  # to one side, by the empty cells of a board or the open boards of the grid
    uint16_t wins  # completes a line
    uint16_t threats  # makes two of a line whose third is empty
    uint16_t useful  # lies on a line that can still be made


cdef uint16_t ON_LINE[512]  # the cells of the mask's lines


cdef void fill_feature_tables():
    cdef int mask, line
    for line in range(512):
        if HAS_LINE[line] and BIT_COUNT[line] == 3:
            for mask in range(512):
                ON_LINE[mask] |= line if mask & line == line else 0


fill_feature_tables()


cdef inline Offers offers_to(unsigned own, unsigned empty) noexcept nogil:
    cdef Offers offers
    cdef unsigned rest, cell
    offers.wins = COMPLETING[own] & empty
    offers.useful = ON_LINE[own | empty] & empty
    offers.threats = 0
    rest = empty & ~offers.wins if own else 0
    while rest:
        cell = rest & -rest
        rest ^= cell
        offers.threats |= COMPLETING[own | cell] & empty & ~offers.wins
    return offers


cdef inline int offer_at(Offers offers, int cell) noexcept nogil:
    return (offers.threats >> cell & 1) + 2 * (offers.wins >> cell & 1)


cdef inline int prospect(Offers offers) noexcept nogil:
    if offers.wins:
        return 4 + (BIT_COUNT[offers.wins] > 1)
    if offers.threats:
        return 2 + (BIT_COUNT[offers.threats] > 3)
    return offers.useful != 0


cdef int slot_features(unsigned own, unsigned other, uint16_t* features) noexcept nogil:
    """Describe a small board, counting from the first feature of whichever slot it is in."""
    cdef unsigned empty = NINE ^ (own | other)
    cdef Offers mine = offers_to(own, empty), theirs = offers_to(other, empty)
    cdef int cell, state, count = 1
    if HAS_LINE[own] or HAS_LINE[other] or not empty:
        features[0] = CLOSED_STATE + (HAS_LINE[own] + 2 * HAS_LINE[other]) % 3
        return 1
    features[0] = BOARD_STATE + prospect(mine) * PROSPECTS + prospect(theirs)
    for cell in range(9):
        # An empty cell that offers nothing needs no feature, so state 0 stands for a taken one.
        state = 3 * offer_at(mine, cell) + offer_at(theirs, cell)
        if state or not empty >> cell & 1:
            features[count] = cell * CELL_STATES + state
            count += 1
    return count


cdef inline int grid_features(const U3tBoard* game, int side, uint16_t* features) noexcept nogil:
    cdef unsigned boards = NINE ^ game.closed
    cdef Offers mine = offers_to(game.won[side], boards)
    cdef Offers theirs = offers_to(game.won[side ^ 1], boards)
    cdef int lead = BIT_COUNT[game.won[side]] - BIT_COUNT[game.won[side ^ 1]]
    cdef int board, role, count = 1
    features[0] = LEAD_FEATURES + game.codingame * LEADS + min(max(lead + LEADS // 2, 0), LEADS - 1)
    while boards:
        board = NTH_BIT[boards][0]
        boards &= boards - 1
        role = 4 * (offer_at(mine, board) + (mine.useful >> board & 1))
        role += offer_at(theirs, board) + (theirs.useful >> board & 1)
        features[count] = ROLE_FEATURES + board * ROLES + role
        count += role != 4 + 1  # merely useful to both, as at the start
    return count


cdef inline unsigned can_take(const U3tBoard* game, int side, unsigned board) noexcept nogil:
    """Whether one mark would win the side this board, were it open."""
    return COMPLETING[game.marks[side][board]] & empty_cells(game, board) != 0


cdef unsigned takeable_boards(const U3tBoard* game, int side) noexcept nogil:
    cdef unsigned board, boards = 0
    for board in range(9):
        boards |= can_take(game, side, board) << board
    return boards & ~game.closed


cdef inline int turn_feature(const U3tBoard* game, const uint16_t* takeable) noexcept nogil:
    """`takeable` has, for each side, the open boards that it can take."""
    cdef unsigned boards = playable_boards(game)
    return (
        TURN_FEATURES + 4 * game.forced
        + 2 * (takeable[game.side] & boards != 0) + (takeable[game.side ^ 1] & boards != 0)
    )
