# A seat's scene with its forecast. Often all seats have the same, and it is then made only once.

cdef struct BotOutlook:
    BotScene scene
    BotGame game  # the one in which the move that is being chosen will be made
    BotForecast forecast
    bint suits_all  # set it to False for each new state


cdef inline void bot_foresee(
    BotGame* game, BotForecast* forecast, const BotScene* scene
) noexcept nogil:
    bot_copy(game, &scene.game)
    if scene.queued != BM_MOVES:
        bot_play_alone(game, scene.seat, scene.queued)
    bot_forecast(forecast, scene, game)


cdef inline bint bot_do_all_see_alike(const BmState* state) noexcept nogil:
    cdef uint32_t index
    if state.rules.view_radius or state.rules.delayed_moves:
        return False
    for index in range(state.count):
        if bm_bombs(state)[index].at == BM_NOWHERE:  # only its owner's scene has it
            return False
    return bot_fits_square(state)


cdef void bot_take_outlook(
    BotOutlook* outlook, const BmState* state, int seat, bint is_exact
) noexcept nogil:
    """Unless `is_exact`, it is the outlook of `simple`, whose moves must not change.

    That misses a rock whose fire ends with the accepted move, walks through solid players, slides
    bombs through power-ups, and takes a wall that has closed over a blast for floor.
    """
    cdef BotPlane fire, others
    cdef bint are_others_walls = is_exact and state.rules.solid_players
    if outlook.suits_all:
        bot_take_seat(&outlook.scene, state, seat)
        return
    bot_look(&outlook.scene, state, seat)
    if is_exact:
        bot_cut_blasts_at_walls(&outlook.scene.game.state)
        bot_find_fire(&fire, &outlook.scene, &outlook.scene.game.state)
        bot_add_all(&outlook.scene.game.floor, &fire)
    else:
        bot_remove_powerups(&outlook.scene.game.state, &outlook.scene)
        outlook.scene.powerup_count = 0
    if are_others_walls:
        others = bot_other_players(&outlook.scene.game.state, seat)
        bot_remove_all(&outlook.scene.game.floor, &others)
    bot_foresee(&outlook.game, &outlook.forecast, &outlook.scene)
    outlook.suits_all = not are_others_walls and bot_do_all_see_alike(state)
