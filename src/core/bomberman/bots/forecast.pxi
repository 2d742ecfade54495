# The survival check: play on with nobody moving until the last bomb is gone, note where the fire
# is on each turn, and work back to the cells from which some walk outlives it all.

cdef enum:
    BOT_HORIZON = BOT_FUSE + 1
    BOT_RING_HORIZON = 10  # a closing ring counts as fire from this many turns before

cdef struct BotForecast:  # the arrays are by turns from now
    int horizon
    BotPlane fire[BOT_HORIZON + 1]
    BotPlane free[BOT_HORIZON + 1]  # a step may end there on that turn
    BotPlane threatened  # on fire on some turn to come
    BotPlane safe  # whoever is there after the next turn can outlive the fire


cdef inline void bot_add_blast(BotPlane* plane, const BmBomb* bomb) noexcept nogil:
    cdef int column, x = bomb.at // BOT_HEIGHT, y = bomb.at % BOT_HEIGHT
    if bomb.at != BM_NOWHERE:
        plane.columns[x] |= bot_bits(y - bomb.arms[0], y + bomb.arms[1])
        for column in range(x - bomb.arms[2], x + bomb.arms[3] + 1):
            plane.columns[column] |= 1U << y


cdef void bot_cut_blasts_at_walls(BmState* state) noexcept nogil:
    """A ring may have closed over part of a blast, and what burns is taken to leave floor."""
    cdef const BmCell* cells = bm_cells(state)
    cdef BmBomb* bomb
    cdef uint32_t index
    cdef int arm, step
    for index in range(state.cooled, state.exploded):
        bomb = bm_bombs(state) + index
        if bomb.at == BM_NOWHERE:
            continue
        for arm in range(4):
            step = state.offsets[BM_UP + arm]
            while bomb.arms[arm] and cells[bomb.at + bomb.arms[arm] * step] & BM_WALL:
                bomb.arms[arm] -= 1
        if cells[bomb.at] & BM_WALL:
            bot_move_blast_inwards(state, bomb)


cdef inline void bot_move_blast_inwards(const BmState* state, BmBomb* bomb) noexcept nogil:
    """Its centre is in a closed ring, so one arm at most is left."""
    cdef int arm
    for arm in range(4):
        while bomb.arms[arm] and bm_cells(state)[bomb.at] & BM_WALL:
            bomb.at += state.offsets[BM_UP + arm]
            bomb.arms[arm] -= 1
    if bm_cells(state)[bomb.at] & BM_WALL:
        bomb.at = BM_NOWHERE


cdef inline void bot_find_fire(
    BotPlane* fire, const BotScene* scene, const BmState* state
) noexcept nogil:
    cdef uint32_t index
    cdef int ring
    fire[0] = bot_no_cells()
    for ring in range(scene.rings):
        if scene.ring_turns[ring] <= state.turn:
            fire[0] = scene.closed[ring]
    for index in range(state.cooled, state.exploded):
        bot_add_blast(fire, bm_bombs(state) + index)


cdef inline int bot_horizon(const BotScene* scene, const BmState* state) noexcept nogil:
    cdef int ring, horizon = 1
    if state.count:
        horizon = max(horizon, bm_bombs(state)[state.count - 1].due - state.turn)
    for ring in range(scene.rings):
        if scene.ring_turns[ring] <= state.turn + BOT_RING_HORIZON:
            horizon = max(horizon, scene.ring_turns[ring] - state.turn)
    if scene.end_turn:  # all die then, so a bomb must be due sooner to matter
        horizon = bot_clamp(scene.end_turn - 1 - state.turn, 1, horizon)
    return min(horizon, BOT_HORIZON)


cdef void bot_stop_at_powerups(
    BmState* future, const BmState* present, const BotPlane* burnt
) noexcept nogil:
    """Stop the bombs that would next slide into a power-up, which only `present` still has."""
    cdef uint32_t index
    cdef int target
    for index in range(future.exploded, future.count):
        if bm_bombs(future)[index].sliding:
            target = bm_slide_target(future, bm_bombs(future) + index)
            if bm_cells(present)[target] & BM_POWERUP and not bot_has(burnt, target):
                bm_bombs(future)[index].sliding = BM_STAY


cdef void bot_forecast(BotForecast* forecast, const BotScene* scene, BotGame* game) noexcept nogil:
    """It also adds the rocks that now burn to the game's floor."""
    cdef BotGame future
    cdef BmState* state = &future.state
    cdef BotPlane entered = bot_no_cells()
    cdef BotPlane* free
    cdef int turn
    cdef size_t half, offset, x
    cdef uint32_t index
    bot_find_fire(&forecast.fire[0], scene, &game.state)
    bot_add_all(&game.floor, &forecast.fire[0])
    bot_copy(&future, game)
    bot_remove_powerups(state, scene)  # they are no shelter, as whoever flees past one takes it
    forecast.horizon = bot_horizon(scene, state)
    forecast.threatened = bot_no_cells()
    for turn in range(1, forecast.horizon + 1):
        free = &forecast.free[turn]
        free[0] = future.floor
        for index in range(state.exploded, state.count):
            bot_remove(free, bm_bombs(state)[index].at)
        if state.sliding:
            bot_stop_at_powerups(state, &game.state, &forecast.threatened)
        if state.sliding or (turn == 1 and scene.queued != BM_MOVES):
            bot_play_alone(&future, 0, BM_STAY)
        else:
            bm_let_bombs_tick(state)
        bot_find_fire(&forecast.fire[turn], scene, state)
        for half in range(bot_halves(state.width)):
            for offset in range(BOT_HALF):
                x = 1 + half * BOT_HALF + offset
                free.columns[x] &= ~forecast.fire[turn].columns[x]
                future.floor.columns[x] |= forecast.fire[turn].columns[x]
                forecast.threatened.columns[x] |= forecast.fire[turn].columns[x]
    forecast.safe = future.floor
    bot_remove_all(&forecast.safe, &forecast.fire[forecast.horizon])
    for turn in range(forecast.horizon, 1, -1):
        for half in range(bot_halves(state.width)):
            for offset in range(BOT_HALF):
                x = 1 + half * BOT_HALF + offset
                entered.columns[x] = forecast.safe.columns[x] & forecast.free[turn].columns[x]
        for half in range(bot_halves(state.width)):
            for offset in range(BOT_HALF):
                x = 1 + half * BOT_HALF + offset
                forecast.safe.columns[x] = (
                    (forecast.safe.columns[x] | bot_beside(&entered, x))
                    & ~forecast.fire[turn - 1].columns[x]
                )


cdef inline int bot_open_moves(
    const BotForecast* forecast, const BmState* state, int seat
) noexcept nogil:
    """A bit for each step that can be made and is not death at once, and one for staying."""
    cdef int at = state.players[seat].at
    return (
        bot_moves_into(&forecast.free[1], at) & ~(1 << BM_STAY)
        | (not bot_has(&forecast.fire[1], at)) << BM_STAY
    )


cdef inline int bot_safe_moves(
    const BotForecast* forecast, const BmState* state, int seat
) noexcept nogil:
    """Those open moves after which the seat can outlive the bombs that are now on the board."""
    if not bm_stands(state, seat) or bot_has(&forecast.fire[0], state.players[seat].at):
        return 0
    return (
        bot_open_moves(forecast, state, seat)
        & bot_moves_into(&forecast.safe, state.players[seat].at)
    )
