# Defence: the chance that one rival, moving at random among its sensible moves, leaves the bot
# with no way out within a few turns, however the bot answers.

cdef float bot_risk(
    const BotScene* scene, const BotGame* game, int rival, int replies, int queued, int move,
    int depth, float bound, BotBudget* budget
) noexcept nogil:
    """The risk of choosing `move`, with `queued` as in a scene. It gives up at `bound`."""
    cdef BotGame child
    cdef BotForecast forecast
    cdef uint8_t moves[BM_SEATS]
    cdef int reply, count = 0
    cdef float risk = 0
    memset(moves, BM_STAY, BM_SEATS)
    moves[scene.seat] = move
    if queued != BM_MOVES:
        moves[scene.seat], queued = queued, move
    replies = replies if replies else 1 << BM_STAY
    for reply in range(BM_MOVES):
        count += replies >> reply & 1
    for reply in range(BM_MOVES):
        if replies >> reply & 1 and risk < bound and not bot_is_spent(budget):
            moves[rival] = reply
            bot_advance(&child, &forecast, scene, game, moves, budget)
            risk += bot_least_risk(
                scene, &child, &forecast, rival, queued, depth - 1, budget
            ) / count
    return risk


cdef float bot_least_risk(
    const BotScene* scene, const BotGame* game, const BotForecast* forecast, int rival, int queued,
    int depth, BotBudget* budget
) noexcept nogil:
    cdef BotGame ahead
    cdef BotForecast later
    cdef uint8_t moves[BM_SEATS]
    cdef int move, options = bot_safe_moves(forecast, &game.state, scene.seat)
    cdef int replies = bot_options(forecast, &game.state, rival)
    cdef float least = 1
    if options and queued != BM_MOVES and (depth or not options >> queued & 1):
        memset(moves, BM_STAY, BM_SEATS)
        moves[scene.seat] = queued
        bot_advance(&ahead, &later, scene, game, moves, budget)
        options = bot_safe_moves(&later, &ahead.state, scene.seat)
    if not options or not depth:
        return options == 0
    for move in range(BM_RIGHT, BM_STAY - 1, -1):
        if options >> move & 1 and least > 0:
            least = min(
                least, bot_risk(scene, game, rival, replies, queued, move, depth, least, budget)
            )
    return least
