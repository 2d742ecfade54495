# The guess at a node's score: the network's, corrected by how such nodes turned out before.

cdef enum:
    USUAL_SPREAD = 64
    MOST_CORRECTION = 2048


cdef inline uint32_t correction_slot(const U3tBoard* game, uint32_t key) noexcept nogil:
    return <uint32_t>((key << 1 | game.side) * 0x9E3779B1U) >> 32 - CORRECTION_BITS


cdef inline uint32_t marks_key(const U3tBoard* game, unsigned board) noexcept nogil:
    return (board << 9 | game.marks[0][board]) << 9 | game.marks[1][board]


cdef inline void find_corrections(U3tWorker* worker, int ply, int16_t** found) noexcept nogil:
    cdef const U3tNode* node = &worker.path[ply]
    cdef const U3tBoard* game = &node.game
    cdef uint32_t forced = marks_key(game, game.forced) if game.forced != FREE else NINE
    found[0] = &worker.corrections[0][correction_slot(game, game.won[0] << 9 | game.won[1])]
    found[1] = &worker.corrections[1][correction_slot(game, forced)]
    found[2] = &worker.corrections[2][correction_slot(game, marks_key(game, BOARD_OF[node.move]))]


cdef inline int guess_score(U3tWorker* worker, int ply) noexcept nogil:
    cdef const U3tNode* node = &worker.path[ply]
    cdef int16_t* corrections[3]
    find_corrections(worker, ply, corrections)
    cdef int correction = (
        corrections[0][0] * worker.tuning.grid_correction
        + corrections[1][0] * worker.tuning.board_correction
        + corrections[2][0] * worker.tuning.move_correction
    ) >> 10
    return clipped(
        score_child(worker.net, node - 1, node, &worker.sums[ply]) + correction,
        -MOST_GUESSED * can_win(node, node.game.side ^ 1),
        MOST_GUESSED * can_win(node, node.game.side),
    )


cdef inline void correct_guesses(U3tWorker* worker, int ply, int error, int depth) noexcept nogil:
    cdef int16_t* corrections[3]
    cdef int index, change = error * min(depth, 8) * worker.tuning.correction_rate // 64
    find_corrections(worker, ply, corrections)
    for index in range(3):
        nudge(corrections[index], clipped(change, -256, 256), MOST_CORRECTION)


cdef inline int spread_of(const U3tTuning* tuning, const U3tNode* node) noexcept nogil:
    """A search moves a late guess some twenty times as far as an early one."""
    cdef int side, spread = tuning.spread + tuning.closed_spread * BIT_COUNT[node.game.closed]
    cdef unsigned needed
    for side in range(2):
        needed = COMPLETING[node.game.won[side]] & node.hopes[side] & ~node.game.closed
        spread += tuning.threat_spread * (needed != 0)
        spread += tuning.urgent_spread * (needed & node.takeable[side] != 0)
    return max(min(spread, tuning.most_spread), 1)


cdef inline bint is_clear(
    const U3tTuning* tuning, int guess, int spread, int depth, int alpha, int beta
) noexcept nogil:
    """Whether a guess is so far outside the window that this search would hardly bring it in."""
    cdef int above = (tuning.above + tuning.above_per_depth * depth) * spread
    cdef int below = tuning.below_per_depth * depth * spread
    return (
        (depth <= (tuning.prune_depth if beta == alpha + 1 else tuning.pv_prune_depth))
        & (alpha > -MOST_GUESSED) & (beta < MOST_GUESSED)
        & (((guess - beta) * USUAL_SPREAD >= above) | ((alpha - guess) * USUAL_SPREAD >= below))
    )


cdef inline int cautious(const U3tTuning* tuning, int guess, int alpha, int beta) noexcept nogil:
    return guess + (clipped(guess, alpha, beta) - guess) * min(tuning.caution, 16) // 16
