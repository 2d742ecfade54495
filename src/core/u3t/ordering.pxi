# The order in which moves are searched, and how much depth the later ones lose.

cdef enum:
    MOST_HISTORY = 8192

cdef uint8_t EIGHT_LOG[256]  # eight times the logarithm to base 2, rounded down
EIGHT_LOG[:] = [max((number ** 8).bit_length() - 1, 0) for number in map(int, range(256))]


# A ranked move is its rank times 256 plus the move, so that sorting these sorts the moves.
cdef inline int rank_by_history(U3tWorker* worker, int ply, int first, int* ranked) noexcept nogil:
    cdef const U3tNode* node = &worker.path[ply]
    cdef int side = node.game.side, count = 0, move, rank
    cdef unsigned boards = playable_boards(&node.game), board, cells, cell, takes
    cdef const int16_t* replies = worker.replies[side][node.move]
    while boards:
        board = NTH_BIT[boards][0]
        boards &= boards - 1
        cells = empty_cells(&node.game, board)
        takes = COMPLETING[node.game.marks[side][board]]
        while cells:
            cell = NTH_BIT[cells][0]
            cells &= cells - 1
            move = board * 9 + cell
            rank = worker.history[side][move] + replies[cell]
            rank += worker.tuning.take_rank * <int>(takes >> cell & 1)
            rank -= worker.tuning.free_rank * (node.game.closed >> cell & 1)
            rank -= worker.tuning.gift_rank * (node.takeable[side ^ 1] >> cell & 1)
            ranked[count] = (1 << 20 if move == first else rank) * 256 + move
            count += 1
    return count


cdef inline void rank_by_network(U3tWorker* worker, int ply, int* ranked, int count) noexcept nogil:
    cdef int index, move, score
    for index in range(count):
        move = ranked[index] & 255
        make_child(&worker.path[ply + 1], &worker.path[ply], move)
        score = decided_score(&worker.path[ply + 1], ply + 1)
        if score == UNSEEN:
            score = guess_score(worker, ply + 1)
        ranked[index] = -score * 256 + move
    worker.nodes += count


cdef inline int take_best(int* ranked, int count) noexcept nogil:
    """Move the best to the front, and give it."""
    cdef int best = ranked[0], index, other
    for index in range(1, count):
        other = ranked[index]
        ranked[index] = min(best, other)
        best = max(best, other)
    ranked[0] = best
    return best


cdef inline void reward_last(
    U3tWorker* worker, const U3tNode* node, const int* tried, int count, int depth
) noexcept nogil:
    cdef int bonus = min(depth * worker.tuning.bonus, 1500), index, move, change
    for index in range(count):
        move = tried[index] & 255
        change = bonus if index == count - 1 else -bonus
        nudge(&worker.history[node.game.side][move], change, MOST_HISTORY)
        nudge(&worker.replies[node.game.side][node.move][CELL_OF[move]], change, MOST_HISTORY)


cdef inline int reduction_of(
    const U3tWorker* worker, int ply, int move, int place, int depth, int gap, bint is_wide
) noexcept nogil:
    """`gap` is how far the move's guess falls short of the window, or 0 if it has none."""
    cdef const U3tTuning* tuning = &worker.tuning
    cdef const U3tNode* node = &worker.path[ply]
    cdef int side = node.game.side
    cdef int history = worker.history[side][move] + worker.replies[side][node.move][CELL_OF[move]]
    cdef int sixteenths = (
        tuning.reduction + (tuning.late_reduction * EIGHT_LOG[depth] * EIGHT_LOG[place] >> 8)
        - history * tuning.history_credit // MOST_HISTORY - tuning.pv_credit * is_wide
    )
    if gap > 0:
        gap = gap * tuning.gap_reduction // worker.spreads[ply]
        sixteenths += min(gap, tuning.most_gap_reduction)
    return min(sixteenths >> 4, depth - 1 - tuning.least_depth)
