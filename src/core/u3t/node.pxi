# A position with the facts that the search keeps up to date beside it.

cdef struct U3tNode:
    U3tBoard game
    uint8_t move  # that led here
    uint16_t takeable[2]  # by side: the open boards that one mark would win
    uint16_t hopes[2]  # by side: the boards that it has won or still can
    uint64_t key


cdef inline unsigned can_take(const U3tBoard* game, int side, unsigned board) noexcept nogil:
    """Whether one mark would win the side this board, were it open."""
    return COMPLETING[game.marks[side][board]] & empty_cells(game, board) != 0


cdef void start_node(U3tNode* node, const U3tBoard* game) noexcept nogil:
    cdef int side, board
    node.game = game[0]
    node.move = 0
    node.key = u3t_key(game)
    for side in range(2):
        node.takeable[side] = node.hopes[side] = 0
        for board in range(9):
            node.takeable[side] |= can_take(game, side, board) << board & ~game.closed
            node.hopes[side] |= HAS_LINE[NINE ^ game.marks[side ^ 1][board]] << board
        node.hopes[side] &= ~game.won[side ^ 1]


cdef inline void make_child(U3tNode* child, const U3tNode* node, int move) noexcept nogil:
    cdef unsigned board = BOARD_OF[move], side = node.game.side, others = NINE ^ 1 << board
    cdef U3tBoard* game = &child.game
    child[0] = node[0]
    child.move = move
    u3t_play(game, board, CELL_OF[move])
    child.takeable[side] |= can_take(game, side, board) << board
    child.takeable[side] &= ~game.closed
    child.takeable[side ^ 1] &= (others | can_take(game, side ^ 1, board) << board) & ~game.closed
    child.hopes[side ^ 1] &= (
        (others | HAS_LINE[NINE ^ game.marks[side][board]] << board) & ~game.won[side]
    )


cdef inline void update_key(U3tNode* child, const U3tNode* node) noexcept nogil:
    """Apart from make_child, as most nodes are never looked up."""
    cdef unsigned board = BOARD_OF[child.move]
    child.key = (
        node.key ^ turn_key(&node.game) ^ turn_key(&child.game)
        ^ board_key(&node.game, board) ^ board_key(&child.game, board)
    )


cdef inline unsigned winning_boards(const U3tNode* node) noexcept nogil:
    """The boards in which the side to move can make its line of boards now."""
    cdef int side = node.game.side
    return node.takeable[side] & COMPLETING[node.game.won[side]] & playable_boards(&node.game)


cdef inline bint can_win(const U3tNode* node, int side) noexcept nogil:
    """False only if no sequence of moves wins the game for the side."""
    return HAS_LINE[node.hopes[side]] | (
        node.game.codingame & (BIT_COUNT[node.hopes[side]] > BIT_COUNT[node.game.won[side ^ 1]])
    )
