# How the bot stands against one rival, where the duel's search ends.

cdef enum:
    BOT_GROUND_STEPS = 5  # at least; the two spread out until the last bomb is gone
    BOT_ALL_GROUND = 1000  # the worth of endless ground
    BOT_HALF_GROUND = 10  # what has half that worth; a cell counts 1, or 3 if no blast reaches it
    BOT_SHUT_IN_COST = 2000  # where the rival can block every way out of the fire
    BOT_RING_SOON = 16  # a ring that closes within so many turns is no ground any more
    BOT_RING_COST = 50  # of standing in such a ring
    BOT_INSET_WORTH = 80  # of each step from the board's edge, once the walls close in
    BOT_MIDDLE_WORTH = 1000  # of a way to the ring that closes last, likewise
    BOT_SPARE_BOMB_WORTH = 10  # for each of the first two
    BOT_DISTANCE_COST = 23


cdef inline int bot_inset(const BotScene* scene, int at) noexcept nogil:
    cdef int x = at // BOT_HEIGHT, y = at % BOT_HEIGHT
    return min(x + scene.left, y + scene.top, scene.right - x, scene.bottom - y)


cdef inline int bot_ground_worth(
    const BotPlane* own, const BotPlane* other, const BotForecast* forecast
) noexcept nogil:
    cdef int x, ground = 0
    cdef uint32_t cells
    for x in range(1, BOT_WIDTH):
        cells = own.columns[x] & ~other.columns[x]
        ground += bot_count(cells) + 2 * bot_count(cells & ~forecast.threatened.columns[x])
    return BOT_ALL_GROUND * ground // (ground + BOT_HALF_GROUND)


cdef inline void bot_share_ground(
    BotPlane* mine, BotPlane* theirs, const BotForecast* forecast, bint are_solid
) noexcept nogil:
    """Each spreads out a step a turn, but not into the other, and loses what burns.

    Solid players who step into one cell both stay, so a cell that both can enter is neither's.
    """
    cdef BotPlane mine_before, theirs_before
    cdef int step, turn, x
    cdef uint32_t free, fire, my_steps, their_steps, solid = -are_solid
    for step in range(1, max(<int>BOT_GROUND_STEPS, forecast.horizon) + 1):
        turn = min(step, forecast.horizon)
        mine_before, theirs_before = mine[0], theirs[0]
        for x in range(1, BOT_WIDTH):
            free = forecast.free[turn].columns[x]
            fire = forecast.fire[turn].columns[x]
            my_steps, their_steps = bot_beside(&mine_before, x), bot_beside(&theirs_before, x)
            free &= ~(my_steps & their_steps & solid)
            mine.columns[x] = mine_before.columns[x] & ~fire | (
                my_steps & free & ~theirs_before.columns[x]
            )
            theirs.columns[x] = theirs_before.columns[x] & ~fire | (
                their_steps & free & ~mine_before.columns[x]
            )


cdef int bot_ground_lead(
    const BotScene* scene, const BotForecast* forecast, const BotPlane* closing, int at,
    int rival_at
) noexcept nogil:
    cdef bint are_solid = scene.game.state.rules.solid_players
    cdef BotPlane mine = bot_no_cells(), theirs = mine
    bot_add(&mine, at)
    bot_add(&theirs, rival_at)
    bot_share_ground(&mine, &theirs, forecast, are_solid)
    bot_remove_all(&mine, closing)  # only now, since a way may lead through it
    bot_remove_all(&theirs, closing)
    cdef int lead = (
        bot_ground_worth(&mine, &theirs, forecast) - bot_ground_worth(&theirs, &mine, forecast)
    )
    if scene.rings:
        lead += BOT_MIDDLE_WORTH * (
            bot_overlap(&mine, &scene.middle) - bot_overlap(&theirs, &scene.middle)
        )
    return lead - BOT_SHUT_IN_COST * (are_solid and bot_is_empty(&mine))


cdef int bot_standing(
    const BotScene* scene, const BmState* state, const BotForecast* forecast, int other
) noexcept nogil:
    cdef const BmPlayer* me = &state.players[scene.seat]
    cdef const BmPlayer* rival = &state.players[other]
    cdef BotPlane closing = bot_no_cells()
    cdef int ring, worth = -BOT_DISTANCE_COST * bot_distance(me.at, rival.at)
    for ring in range(scene.rings):
        if scene.ring_turns[ring] <= scene.game.state.turn + BOT_RING_SOON:
            closing = scene.closed[ring]
    if scene.rings:
        worth += BOT_INSET_WORTH * (bot_inset(scene, me.at) - bot_inset(scene, rival.at))
        worth += BOT_RING_COST * (bot_has(&closing, rival.at) - bot_has(&closing, me.at))
    worth += BOT_SPARE_BOMB_WORTH * (
        min(me.max_bombs - me.bombs, 2) - min(rival.max_bombs - rival.bombs, 2)
    )
    worth += bot_ground_lead(scene, forecast, &closing, me.at, rival.at)
    # Where players pass through each other, no ground can be held.
    return worth if state.rules.solid_players else worth // 10
