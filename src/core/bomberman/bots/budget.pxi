# When a search must end. A node is one turn played.

cdef enum:
    BOT_NODES_PER_CHECK = 16

cdef struct BotBudget:
    uint64_t nodes
    uint64_t most_nodes
    uint64_t deadline  # in the nanoseconds of now_ns


cdef inline bint bot_is_spent(const BotBudget* budget) noexcept nogil:
    return budget.nodes >= budget.most_nodes


cdef inline void bot_step(
    BotGame* child, const BotGame* game, const uint8_t* moves, BotBudget* budget
) noexcept nogil:
    budget.nodes += 1
    if budget.nodes % BOT_NODES_PER_CHECK == 0 and now_ns() >= budget.deadline:
        budget.most_nodes = 0
    bot_copy(child, game)
    bm_step(&child.state, moves)


cdef inline int bot_options(
    const BotForecast* forecast, const BmState* state, int seat
) noexcept nogil:
    return bot_options_beside(bot_safe_moves(forecast, state, seat), state, seat)


cdef int bot_options_beside(int safe, const BmState* state, int seat) noexcept nogil:
    """The moves worth a look: the safe ones, and planting or kicking if staying is safe."""
    cdef int move, at = state.players[seat].at, moves = safe
    if moves & 1 << BM_STAY:
        moves |= bm_can_plant(state, seat) << BM_PLANT
    if state.players[seat].kick and bm_stands(state, seat):
        for move in range(BM_UP, BM_PLANT):
            moves |= (bm_cells(state)[at + state.offsets[move]] == BM_BOMB) << move
    return moves
