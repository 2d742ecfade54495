# Whether some game leads to a position: take moves back until the grid is empty.

cdef enum:
    RETRACE_STEPS = 200000  # a position that is still in doubt after so many is accepted
    # An early wrong choice can cost millions of steps, so a game is sought in many short tries.
    RETRACE_TRY_STEPS = 200
    RETRACE_TRIES = 100000


cdef int unanswered_board(const U3tBoard* game) noexcept nogil:
    """An open board that a side was sent to more often than it played there, or -1."""
    cdef int board, other, side, sent
    for board in range(9):
        if game.closed >> board & 1:
            continue
        for side in range(2):
            sent = -(side == game.side and board == game.forced)
            for other in range(9):
                sent += game.marks[side ^ 1][other] >> board & 1
            if sent > BIT_COUNT[game.marks[side][board]]:
                return board
    return -1


cdef bint can_retrace(
    const U3tBoard* game, int* steps, uint8_t* moves, uint64_t* random
) noexcept nogil:
    """Unless the steps run out, it leaves the game in `moves`, the last move first."""
    cdef int mover = game.side ^ 1, board, cell, nth_board, nth_cell, way
    cdef unsigned sending = game.closed if game.forced == FREE else 1 << game.forced
    cdef U3tBoard before
    steps[0] -= 1
    if steps[0] < 0:
        return True
    if unanswered_board(game) >= 0:
        return False
    cdef int first_board = random_below(random, 9), first_cell = random_below(random, 9)
    cdef int free_way = random_below(random, 2)
    for nth_board in range(9):
        board = (first_board + nth_board) % 9
        for nth_cell in range(9):
            cell = (first_cell + nth_cell) % 9
            if not (game.marks[mover][board] & sending) >> cell & 1:
                continue
            before = game[0]
            before.marks[mover][board] ^= 1 << cell
            before.side = mover
            u3t_settle(&before)
            if before.state != GOING or before.closed >> board & 1:
                continue
            moves[0] = board * 9 + cell
            if is_blank(&before):
                return True
            for way in range(2):
                before.forced = FREE if way == free_way else board
                if way != free_way or before.closed:
                    if can_retrace(&before, steps, moves + 1, random):
                        return True
    return False


cdef bint is_blank(const U3tBoard* game) noexcept nogil:
    cdef int board
    for board in range(9):
        if empty_cells(game, board) != NINE:
            return False
    return True


cdef int check_can_arise(const U3tBoard* game) except -1:
    cdef int board, steps = RETRACE_STEPS
    cdef uint8_t moves[82]
    cdef uint64_t random = 0
    cdef unsigned shared = game.won[0] & game.won[1]
    if shared:
        raise ValueError(f"both sides have a line in board {NTH_BIT[shared][0] + 1}")
    if HAS_LINE[game.won[0]] and HAS_LINE[game.won[1]]:
        raise ValueError("both sides have a line of boards")
    if HAS_LINE[game.won[game.side]]:
        raise ValueError(f"{'XO'[game.side ^ 1]} has moved after {'XO'[game.side]} won the game")
    if game.closed >> game.forced & 1:
        raise ValueError(f"board {game.forced + 1} is closed, so the move is free: end with '-'")
    if is_blank(game):
        if game.forced != FREE:
            raise ValueError("the first move is free: end with '-'")
        return 0
    if game.forced == FREE and not game.closed:
        raise ValueError("no board is closed, so the move cannot be free")
    board = unanswered_board(game)
    if board >= 0:
        raise ValueError(f"a side was sent to board {board + 1} and did not play there")
    if not can_retrace(game, &steps, moves, &random):
        raise ValueError("no order of legal moves leads to these marks and this board to play in")
    return 0


cdef list moves_leading_to(const U3tBoard* game, int marks):
    cdef int place, steps
    cdef uint8_t moves[82]
    cdef uint64_t random = 0
    for _ in range(RETRACE_TRIES):
        steps = RETRACE_TRY_STEPS
        if marks and not can_retrace(game, &steps, moves, &random):
            break
        if steps >= 0:
            return [moves[place] for place in reversed(range(marks))]
    raise ValueError("no game was found that leads to this position")
