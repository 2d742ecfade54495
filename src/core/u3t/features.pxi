# What the network sees. The trainer includes this file too, so the two cannot disagree.
#
# A position is seen twice, once as each side. A feature is a number that names a row of weights.

cdef enum:
    LANES = 64  # the width of a row
    PATTERNS = 19683  # of a small board: 3 ** 9
    # A small board: what each cell offers each side, and how near each side is to winning it.
    CELL_STATES = 9
    PROSPECTS = 6
    OPEN_STATES = PROSPECTS * PROSPECTS
    STATES = OPEN_STATES + 3
    BOARD_STATE = 9 * CELL_STATES
    SLOT_FEATURES = BOARD_STATE + STATES
    FORCED_SLOT = 9  # the board to play in is described again, after the nine
    SLOTS = 10
    # The grid of boards: what each one offers each side, and the lead in boards.
    ROLES = 16
    ROLE_FEATURES = SLOTS * SLOT_FEATURES
    LEAD_FEATURES = ROLE_FEATURES + 9 * ROLES
    LEADS = 9
    # The turn: where to play, and who has a board to take there.
    TURN_FEATURES = LEAD_FEATURES + 2 * LEADS
    FEATURES = TURN_FEATURES + 10 * 4
    MOST_IN_SLOT = 10
    IN_GRID = 10
    # The later layers differ by scoring, and by closed boards or the board to play in.
    PHASES = 6
    HEADS = 2 * PHASES
    CONTEXTS = 2 * SLOTS

cdef enum:  # A move has features too. The first 81 say which move it is. The others say ...
    CHANGE_FEATURES = 81  # ... how it changes its board ...
    GAIN_FEATURES = CHANGE_FEATURES + OPEN_STATES * STATES  # ... what that board is worth ...
    SEND_FEATURES = GAIN_FEATURES + ROLES * STATES  # ... and where it sends the other side
    FREE_FEATURES = SEND_FEATURES + ROLES * OPEN_STATES
    MOVE_FEATURES = FREE_FEATURES + 3
    IN_MOVE = 4


cdef struct Offers:  # to one side, by the empty cells of a board or the open boards of the grid
    uint16_t wins  # completes a line
    uint16_t threats  # makes two of a line whose third is empty
    uint16_t useful  # lies on a line that can still be made


cdef uint8_t LINES_THROUGH[512]  # a bit for each line that has a cell of the mask
cdef uint16_t CELLS_ON[256]  # of those lines
cdef uint64_t AS_NIBBLES[512]  # the mask with four bits for each one


cdef void fill_feature_tables():
    cdef int mask, line, index = 0
    for line in range(512):
        AS_NIBBLES[line] = AS_NIBBLES[line >> 1] << 4 | line & 1
        if HAS_LINE[line] and BIT_COUNT[line] == 3:
            for mask in range(512):
                LINES_THROUGH[mask] |= (mask & line != 0) << index
            for mask in range(256):
                CELLS_ON[mask] |= line * (mask >> index & 1)
            index += 1


fill_feature_tables()


cdef inline Offers offers_to(unsigned own, unsigned empty) noexcept nogil:
    cdef unsigned live = 255 ^ LINES_THROUGH[NINE ^ (own | empty)]
    cdef Offers offers
    offers.wins = COMPLETING[own] & empty
    offers.threats = CELLS_ON[live & LINES_THROUGH[own]] & empty & ~offers.wins
    offers.useful = CELLS_ON[live] & empty
    return offers


cdef inline int offer_at(Offers offers, int cell) noexcept nogil:
    return (offers.threats >> cell & 1) + 2 * (offers.wins >> cell & 1)


cdef inline int prospect(Offers offers) noexcept nogil:
    if offers.wins:
        return 4 + (BIT_COUNT[offers.wins] > 1)
    if offers.threats:
        return 2 + (BIT_COUNT[offers.threats] > 3)
    return offers.useful != 0


cdef inline unsigned pattern_of(unsigned own, unsigned other) noexcept nogil:
    return TERNARY[own] + 2 * TERNARY[other]


cdef inline unsigned pattern_at(const U3tBoard* game, unsigned side, unsigned board) noexcept nogil:
    return pattern_of(game.marks[side][board], game.marks[side ^ 1][board])


cdef inline unsigned forced_pattern(const U3tBoard* game) noexcept nogil:
    """A free move is seen as a closed board."""
    return pattern_of(NINE, 0) if game.forced == FREE else pattern_at(game, game.side, game.forced)


cdef int board_state(unsigned own, unsigned other) noexcept nogil:
    cdef unsigned empty = NINE ^ (own | other)
    if HAS_LINE[own] or HAS_LINE[other] or not empty:
        return OPEN_STATES + (HAS_LINE[own] + 2 * HAS_LINE[other]) % 3
    return prospect(offers_to(own, empty)) * PROSPECTS + prospect(offers_to(other, empty))


cdef int slot_features(unsigned own, unsigned other, uint16_t* features) noexcept nogil:
    """Describe a small board, counting from the first feature of whichever slot it is in."""
    cdef unsigned empty = NINE ^ (own | other)
    cdef Offers mine = offers_to(own, empty), theirs = offers_to(other, empty)
    cdef int cell, state = board_state(own, other), count = 1
    features[0] = BOARD_STATE + state
    if state >= OPEN_STATES:
        return 1
    for cell in range(9):
        # An empty cell that offers nothing needs no feature, so state 0 stands for a taken one.
        state = 3 * offer_at(mine, cell) + offer_at(theirs, cell)
        features[count] = cell * CELL_STATES + state
        count += (state != 0) | (~empty >> cell & 1)
    return count


cdef inline uint64_t worths_to(const U3tBoard* game, int side) noexcept nogil:
    cdef Offers offers = offers_to(game.won[side], NINE ^ game.closed)
    return AS_NIBBLES[offers.useful] + AS_NIBBLES[offers.threats] + 2 * AS_NIBBLES[offers.wins]


cdef inline uint64_t roles_of(const U3tBoard* game, int side) noexcept nogil:
    """Four bits for each board: its worth, from 0 to 3, to this side and to the other."""
    return 4 * worths_to(game, side) + worths_to(game, side ^ 1)


cdef inline unsigned role_at(uint64_t roles, unsigned board) noexcept nogil:
    return roles >> 4 * board & 15


cdef inline void grid_features(const U3tBoard* game, int side, uint16_t* features) noexcept nogil:
    cdef uint64_t roles = roles_of(game, side)
    cdef int board, lead = BIT_COUNT[game.won[side]] - BIT_COUNT[game.won[side ^ 1]]
    for board in range(9):
        features[board] = ROLE_FEATURES + board * ROLES + role_at(roles, board)
    features[9] = LEAD_FEATURES + game.codingame * LEADS + min(max(lead + LEADS // 2, 0), LEADS - 1)


cdef inline int turn_feature(const U3tNode* node) noexcept nogil:
    cdef unsigned boards = playable_boards(&node.game), side = node.game.side
    return (
        TURN_FEATURES + 4 * node.game.forced
        + 2 * (node.takeable[side] & boards != 0) + (node.takeable[side ^ 1] & boards != 0)
    )


cdef inline int head_of(const U3tBoard* game) noexcept nogil:
    return game.codingame * PHASES + min(BIT_COUNT[game.closed], PHASES - 1)


cdef inline int context_of(const U3tBoard* game) noexcept nogil:
    return game.codingame * SLOTS + game.forced


cdef inline int describe_moves(
    const U3tNode* node, const uint8_t* states, uint8_t* moves, uint16_t* features
) noexcept nogil:
    """List the legal moves, each with its features. `states` has each pattern's board_state."""
    cdef unsigned side = node.game.side, boards = playable_boards(&node.game)
    cdef unsigned board, cells, cell, pattern, marked, after, target, sent
    cdef unsigned gifts, forcing, freeing, change, gain
    cdef uint64_t roles = roles_of(&node.game, side)
    cdef int count = 0
    while boards:
        board = NTH_BIT[boards][0]
        boards &= boards - 1
        pattern, cells = pattern_at(&node.game, side, board), empty_cells(&node.game, board)
        change = CHANGE_FEATURES + states[pattern] * STATES
        gain = GAIN_FEATURES + role_at(roles, board) * STATES
        gifts = node.takeable[side ^ 1] & ~(1 << board)
        freeing = FREE_FEATURES + (gifts != 0) + (gifts & COMPLETING[node.game.won[side ^ 1]] != 0)
        while cells:
            cell = NTH_BIT[cells][0]
            cells &= cells - 1
            marked, target = pattern + TERNARY[1 << cell], pattern_at(&node.game, side, cell)
            after, sent = states[marked], states[marked if cell == board else target]
            forcing = SEND_FEATURES + role_at(roles, cell) * OPEN_STATES + sent
            features[0] = moves[count] = board * 9 + cell
            features[1], features[2] = change + after, gain + after
            features[3] = forcing ^ (forcing ^ freeing) & -<unsigned>(sent >= OPEN_STATES)
            features += IN_MOVE
            count += 1
    return count
