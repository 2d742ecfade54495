# A thread's state as it searches, and the scale of its scores.

cdef enum:
    WIN = 30000  # less the moves from the root to the end
    WON = WIN - 100
    UNBOUNDED = WIN + 1
    UNDECIDED = -WIN - 2  # in place of a score
    PLIES = 83
    MEMORY_BITS = 13
    GRID_BITS = 8


cdef struct U3tWorker:  # all that one thread changes as it searches
    U3tSums sums[PLIES]
    U3tGrid grids[1 << GRID_BITS]  # those met lately, as summing one costs more than a node
    uint32_t grid_keys[1 << GRID_BITS]
    U3tNode path[PLIES]
    int16_t history[2][81]  # by side and move: how often it was the best
    int16_t replies[2][81][9]  # likewise, by side, the move before and cell
    int16_t by_marks[1 << MEMORY_BITS][9]  # likewise, by side, board with its marks, and cell
    int16_t corrections[3][1 << MEMORY_BITS]  # see guess.pxi
    const U3tTables* net
    U3tTable table
    U3tTuning tuning
    U3tLimits* limits
    uint64_t* claims  # NULL for a thread that searches alone
    uint64_t nodes
    uint64_t reported  # of the nodes
    uint64_t next_check
    bint halted
    bint proved  # of the score that was last returned


cdef void check_limits(U3tWorker* worker) noexcept nogil:
    cdef uint64_t allowance = next_allowance(worker.limits, worker.nodes - worker.reported)
    worker.reported = worker.nodes
    worker.next_check = worker.nodes + allowance
    worker.halted = allowance == 0


cdef inline int shifted(int score, int plies) noexcept nogil:
    """The score of the same result when its end is so many moves nearer."""
    return score + plies * ((score >= WON) - (score <= -WON))


cdef inline int decided_score(const U3tNode* node, int ply) noexcept nogil:
    """The score of a game that is over or won with the next move, or else UNDECIDED."""
    if node.game.state == GOING:
        return WIN - ply - 1 if winning_boards(node) else UNDECIDED
    if node.game.state == DRAWN:
        return 0
    return WIN - ply if node.game.state == node.game.side else ply - WIN


cdef inline void nudge(int16_t* memory, int change, int most) noexcept nogil:
    """The nearer it is to `most`, the less it moves that way."""
    memory[0] += change - memory[0] * abs(change) // most
