# The order in which moves are searched, and how much depth the later ones lose.

cdef enum:
    MOST_HISTORY = 8192
    IN_FULL = -(1 << 30)  # in place of a reduction

cdef uint8_t EIGHT_LOG[256]  # eight times the logarithm to base 2, rounded down
EIGHT_LOG[:] = [max((number ** 8).bit_length() - 1, 0) for number in map(int, range(256))]


cdef inline int16_t* marks_history(
    U3tWorker* worker, const U3tBoard* game, int move
) noexcept nogil:
    return &worker.by_marks[memory_slot(game, marks_key(game, BOARD_OF[move]))][CELL_OF[move]]


# A ranked move is its rank times 256 plus the move, so that sorting these sorts the moves.
# A move whose rank is 256 higher is e times as likely to be the best.
cdef inline int rank_moves(U3tWorker* worker, int ply, int tried, int* ranked) noexcept nogil:
    """Give the highest rank. A move that was `tried` keeps the first place."""
    cdef const U3tNode* node = &worker.path[ply]
    cdef const int16_t* history = worker.history[node.game.side]
    cdef const int16_t* replies = worker.replies[node.game.side][node.move]
    cdef uint8_t moves[81]
    cdef int logits[81]
    cdef int count = rate_moves(worker.net, node, &worker.sums[ply], moves, logits)
    cdef int index, move, rank, top = -(1 << 22), place = tried != NO_MOVE
    for index in range(count):
        move = moves[index]
        rank = logits[index] >> 12
        rank += (history[move] + replies[CELL_OF[move]]) * worker.tuning.history_rank >> 12
        rank += marks_history(worker, &node.game, move)[0] * worker.tuning.marks_rank >> 12
        top = max(top, rank)
        ranked[place] = rank * 256 + move
        place += move != tried
    return top


cdef inline int first_score(U3tWorker* worker, int ply, int move) noexcept nogil:
    """A move's score with no search."""
    worker.nodes += 1
    make_child(&worker.path[ply + 1], &worker.path[ply], move)
    cdef int score = decided_score(&worker.path[ply + 1], ply + 1)
    return -(guess_score(worker, ply + 1) if score == UNDECIDED else score)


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
        nudge(marks_history(worker, &node.game, move), change, MOST_HISTORY)


cdef inline int reduction_of(
    const U3tTuning* tuning, int place, int count, int depth, int doubt
) noexcept nogil:
    """In sixteenths of a depth. `doubt` is how far the move's rank is below the highest."""
    cdef int weight = tuning.doubt_reduction + tuning.deep_doubt_reduction * EIGHT_LOG[depth] // 16
    return (
        tuning.reduction + (tuning.late_reduction * EIGHT_LOG[depth] * EIGHT_LOG[place] >> 8)
        + (doubt * weight >> 10) - (tuning.choice_credit * EIGHT_LOG[count] >> 3)
    )


cdef inline int relative_gap(const U3tWorker* worker, int ply, int way, int gap) noexcept nogil:
    """A gap in sixteenths of the change that the network expects, as far as that tells more."""
    cdef int change = expected_change(worker, ply, way)
    return clipped(16 * gap // change, -worker.tuning.most_lead, worker.tuning.most_gap)


cdef inline int gap_reduction(const U3tWorker* worker, int ply, int gap) noexcept nogil:
    """More for the move to this node, whose guess falls short of the window by `gap`."""
    return relative_gap(worker, ply, FALL, gap) * worker.tuning.gap_reduction >> 6


cdef inline int doubt_to_skip(const U3tWorker* worker, int ply, int depth, int gap) noexcept nogil:
    """Moves in more doubt are not searched. `gap` is how far this node's guess falls short."""
    cdef const U3tTuning* tuning = &worker.tuning
    return (
        tuning.skip_doubt + tuning.skip_doubt_per_depth * depth
        - (relative_gap(worker, ply, RISE, gap) * tuning.gap_doubt >> 4)
    )
