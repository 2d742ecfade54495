# `simple` keeps out of every blast's way, collects what is near, digs towards the closest rival
# and bombs it. It never asks what a rival may do next, which is how it is beaten.

cdef enum:
    BOT_POWERUP_STEPS = 10  # how far it walks for a power-up
    BOT_ROCK_SEARCH_STEPS = 8  # and, when gathering, for a rock
    BOT_ROUTE_STEPS = 120
    BOT_ATTACK_DISTANCE = 3


cdef inline int bot_any_move(int moves, uint64_t* random) noexcept nogil:
    """One of the moves whose bits are set, or BM_STAY if none is."""
    cdef int move, seen = 0, chosen = BM_STAY
    for move in range(BM_MOVES):
        if moves >> move & 1:
            seen += 1
            if seen == 1 or random_below(random, seen) == 0:
                chosen = move
    return chosen


cdef inline BotPlane bot_other_players(const BmState* state, int seat) noexcept nogil:
    cdef BotPlane plane = bot_no_cells()
    cdef int other
    for other in range(state.seats):
        if other != seat and bm_stands(state, other):
            bot_add(&plane, state.players[other].at)
    return plane


cdef int bot_flight(const BotForecast* forecast, const BmState* state, int seat) noexcept nogil:
    """The best moves towards a cell that no blast will reach."""
    cdef BotPlane floor = forecast.free[1], shelter, others
    cdef int at = state.players[seat].at, moves = bot_safe_moves(forecast, state, seat), nearest
    if not moves:
        return bot_open_moves(forecast, state, seat)
    if state.rules.solid_players:
        others = bot_other_players(state, seat)
        bot_remove_all(&floor, &others)
        if moves & ~bot_moves_into(&others, at):
            moves &= ~bot_moves_into(&others, at)
    shelter = floor
    bot_remove_all(&shelter, &forecast.threatened)
    nearest = bot_moves_towards(&shelter, &floor, state.width, at, moves, forecast.horizon)
    return nearest if nearest else moves


cdef int bot_route(
    const BotScene* scene, const BotGame* game, const BotForecast* forecast, bint gathering
) noexcept nogil:
    """The moves towards what is wanted most. One may be into a rock, which must then be dug."""
    cdef BotPlane goals = scene.lasting
    cdef int x, moves = 0, at = game.state.players[scene.seat].at, width = game.state.width
    cdef int steps = bot_moves_into(&game.floor, at) | bot_moves_into(&scene.rocks, at)
    if bot_has(&scene.lasting, at):
        goals = scene.powerups
        bot_remove_all(&goals, &forecast.threatened)
        bot_remove(&goals, at)
        moves = bot_moves_towards(&goals, &game.floor, width, at, steps, BOT_POWERUP_STEPS)
    else:
        for x in range(1, BOT_WIDTH):
            goals.columns[x] &= game.floor.columns[x]
        moves = bot_moves_digging_towards(
            &goals, &game.floor, &scene.rocks, width, at, steps, BOT_ROUTE_STEPS
        )
    if gathering and not moves:
        for x in range(1, BOT_WIDTH):
            goals.columns[x] = scene.rocks.columns[x] & scene.lasting.columns[x]
        bot_remove_all(&goals, &forecast.threatened)
        moves = bot_moves_towards(&goals, &game.floor, width, at, steps, BOT_ROCK_SEARCH_STEPS)
    if moves:
        return moves
    goals = bot_no_cells()
    bot_add(&goals, scene.heading)
    return bot_moves_digging_towards(
        &goals, &game.floor, &scene.rocks, width, at, steps, BOT_ROUTE_STEPS
    )


cdef inline int bot_rival_distance(const BotScene* scene, const BmState* state) noexcept nogil:
    cdef int other, nearest = BOT_CELLS
    for other in range(state.seats):
        if scene.rivals >> other & 1 and bm_stands(state, other):
            nearest = min(
                nearest, bot_distance(state.players[scene.seat].at, state.players[other].at)
            )
    return nearest


cdef inline int bot_survivors(const BotForecast* forecast, const BmState* state) noexcept nogil:
    cdef int seat, survivors = 0
    for seat in range(state.seats):
        survivors |= (bot_safe_moves(forecast, state, seat) != 0) << seat
    return survivors


cdef int bot_doomed_by_bomb(
    const BotScene* scene, const BotGame* game, const BotForecast* forecast
) noexcept nogil:
    """A bit for each seat that would have no way out if the bot planted now."""
    cdef BotGame planted
    cdef BotForecast after
    bot_copy(&planted, game)
    bot_play_alone(&planted, scene.seat, BM_PLANT)
    bot_forecast(&after, scene, &planted)
    return (
        (bot_survivors(forecast, &game.state) | 1 << scene.seat)
        & ~bot_survivors(&after, &planted.state)
    )


cdef int bot_simple_move(
    const BotScene* scene, const BotGame* game, const BotForecast* forecast, bint eager,
    bint gathering, uint64_t* random
) noexcept nogil:
    """Unless `eager`, it attacks nobody and seldom digs off its route.

    If `gathering`, it digs up the rocks around it for their power-ups before it goes on.
    """
    cdef const BmState* state = &game.state
    cdef int seat = scene.seat, at, route = 0, calm, rocks, doomed
    cdef bint threatened, near, wants_bomb = False
    at = state.players[seat].at
    threatened = bot_has(&forecast.threatened, at)
    near = eager and bot_rival_distance(scene, state) <= BOT_ATTACK_DISTANCE
    if not threatened:
        route = bot_route(scene, game, forecast, gathering)
        rocks = bot_moves_into(&scene.rocks, at) & ~bot_moves_into(&forecast.threatened, at)
        wants_bomb = route != 0 and not route & ~rocks
        wants_bomb |= rocks != 0 and random_below(random, 5 if eager else 40) == 0
        wants_bomb |= near and random_below(random, 3) == 0
    if (wants_bomb or near) and bm_can_plant(state, seat):
        doomed = bot_doomed_by_bomb(scene, game, forecast)
        if not doomed & ~scene.rivals and (wants_bomb or doomed):
            return BM_PLANT
        route = 0 if wants_bomb else route
    if threatened:
        return bot_any_move(bot_flight(forecast, state, seat), random)
    calm = bot_safe_moves(forecast, state, seat) & ~bot_moves_into(&forecast.threatened, at)
    # A stray step now and then ends any standoff.
    if not route or random_below(random, 4 if near else 16) == 0:
        return bot_any_move(calm, random)
    return bot_any_move(calm & route, random)


cdef inline int bot_simple_turn(
    BotOutlook* outlook, const BmState* state, int seat, uint64_t* random
) noexcept nogil:
    if not bm_stands(state, seat):
        return BM_STAY
    bot_take_outlook(outlook, state, seat, False)  # so that it keeps the moves of every seed
    return bot_simple_move(&outlook.scene, &outlook.game, &outlook.forecast, True, False, random)


def bomberman_simple_move(Bomberman game not None, int seat, Random random not None):
    cdef BotOutlook outlook
    outlook.suits_all = False
    return bot_simple_turn(&outlook, game.state, game.checked_seat(seat), &random.state)
