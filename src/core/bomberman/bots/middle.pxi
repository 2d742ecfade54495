# What `search` makes of the middle, which is the ring that closes last.

cdef enum:
    BOT_MIDDLE_STEPS = 2  # so near to it, the bot turns to its rival again


cdef inline int bot_last_ring(const BmState* state) noexcept nogil:
    return (min(state.width, state.height) - 1) // 2


cdef void bot_foresee_end(BotScene* scene, const BmState* state) noexcept nogil:
    cdef BmState board = state[0]  # only its header is used
    cdef int32_t turn = 0
    while 0 < board.next_close <= state.turn + BOT_RING_WARNING:
        turn = board.next_close
        bm_count_ring(&board)
    scene.end_turn = turn if board.next_close < 0 else 0
    scene.middle = bot_within_rings(scene, bot_last_ring(state), state)


cdef inline bint bot_is_ring_near(const BotScene* scene) noexcept nogil:
    return scene.rings or scene.end_turn


cdef int bot_nearest_in_last_ring(const BmState* state, int at) noexcept nogil:
    cdef int inset = bot_last_ring(state)
    return (
        bot_clamp(at // state.height, inset, state.width - 1 - inset) * state.height
        + bot_clamp(at % state.height, inset, state.height - 1 - inset)
    )


cdef void bot_head_inwards(BotScene* scene, const BmState* state) noexcept nogil:
    """Dig to the middle early. One who follows a rival along the edge finds it still rock."""
    cdef int me = state.players[scene.seat].at, goal = bot_nearest_in_last_ring(state, me)
    if bot_board_distance(state, me, goal) <= BOT_MIDDLE_STEPS:
        goal = bot_nearest_in_last_ring(state, bot_board_cell(scene, state, scene.heading))
    scene.heading = bot_nearest_cell(scene, state, goal)


cdef inline bint bot_is_racing_for_middle(const BotScene* scene) noexcept nogil:
    """Two solid players then win by ground more often than by a trap that needs a mistake."""
    cdef const BmState* state = &scene.game.state
    return (
        state.rules.solid_players and scene.rings and not scene.end_turn
        and bot_count(state.alive) <= 2
    )
