# The guess at a node's score: the network's, corrected by how such nodes turned out before.

cdef enum:
    MOST_CORRECTION = 2048
    FALL = 1  # the network's outputs after its score
    RISE = 2
    CHANGE_STEPS = 112
    CHANGE_OF_ONE = 96

cdef uint16_t CHANGES[CHANGE_STEPS]  # by sixteenths of their logarithm; none is 0


cdef void fill_changes():
    cdef double change = 1.3  # SCORE_UNIT / e^6; exp() might round differently on another system
    for step in range(CHANGE_STEPS):
        CHANGES[step] = <int>change
        change *= 1.0645


fill_changes()


cdef inline uint32_t memory_slot(const U3tBoard* game, uint32_t key) noexcept nogil:
    return <uint32_t>((key << 1 | game.side) * 0x9E3779B1U) >> 32 - MEMORY_BITS


cdef inline uint32_t marks_key(const U3tBoard* game, unsigned board) noexcept nogil:
    return (board << 9 | game.marks[0][board]) << 9 | game.marks[1][board]


cdef inline void find_corrections(U3tWorker* worker, int ply, int16_t** found) noexcept nogil:
    cdef const U3tNode* node = &worker.path[ply]
    cdef const U3tBoard* game = &node.game
    cdef uint32_t forced = marks_key(game, game.forced) if game.forced != FREE else NINE
    found[0] = &worker.corrections[0][memory_slot(game, game.won[0] << 9 | game.won[1])]
    found[1] = &worker.corrections[1][memory_slot(game, forced)]
    found[2] = &worker.corrections[2][memory_slot(game, marks_key(game, BOARD_OF[node.move]))]


cdef inline const U3tGrid* grid_of(U3tWorker* worker, const U3tBoard* game) noexcept nogil:
    cdef uint32_t key = game.won[game.side] << 18 | game.won[game.side ^ 1] << 9 | game.closed
    key |= (1 + game.codingame) << 27
    cdef uint32_t slot = <uint32_t>(key * 0x9E3779B1U) >> 32 - GRID_BITS
    if worker.grid_keys[slot] != key:
        worker.grid_keys[slot] = key
        sum_grid(worker.net, game, &worker.grids[slot])
    return &worker.grids[slot]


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
        score_child(worker.net, node, grid_of(worker, &node.game), &worker.sums[ply]) + correction,
        -MOST_GUESSED * can_win(node, node.game.side ^ 1),
        MOST_GUESSED * can_win(node, node.game.side),
    )


cdef inline void correct_guesses(U3tWorker* worker, int ply, int error, int depth) noexcept nogil:
    cdef int16_t* corrections[3]
    cdef int index, change = error * min(depth, 8) * worker.tuning.correction_rate // 64
    find_corrections(worker, ply, corrections)
    for index in range(3):
        nudge(corrections[index], clipped(change, -256, 256), MOST_CORRECTION)


cdef inline int expected_change(const U3tWorker* worker, int ply, int way) noexcept nogil:
    """How far the true score is below (FALL) or above (RISE) the network's, on average."""
    cdef int logarithm = worker.sums[ply].outputs[way] >> 16
    return CHANGES[clipped(logarithm + CHANGE_OF_ONE, 0, CHANGE_STEPS - 1)]


cdef inline bint is_clear(
    const U3tWorker* worker, int ply, int guess, int depth, int alpha, int beta
) noexcept nogil:
    """Whether a guess is so far outside the window that this search would hardly bring it in."""
    cdef const U3tTuning* tuning = &worker.tuning
    cdef bint above = guess >= beta
    cdef int change = expected_change(worker, ply, FALL if above else RISE)
    cdef int gap = guess - beta if above else alpha - guess
    cdef int margin = (
        tuning.above + tuning.above_per_depth * depth if above
        else tuning.below + tuning.below_per_depth * depth
    )
    return (
        (depth <= (tuning.prune_depth if beta == alpha + 1 else tuning.pv_prune_depth))
        & (alpha > -MOST_GUESSED) & (beta < MOST_GUESSED) & (gap * 64 >= margin * change)
    )


cdef inline int cautious(const U3tTuning* tuning, int guess, int alpha, int beta) noexcept nogil:
    return guess + (clipped(guess, alpha, beta) - guess) * min(tuning.caution, 16) // 16
