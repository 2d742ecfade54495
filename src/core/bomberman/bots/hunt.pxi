# Attack: a beam search over the bot's own moves for a line that shuts a rival in. Rivals are
# taken to flee by the shortest way when a blast threatens them, and otherwise to come closer.

cdef enum:
    BOT_BEAM = 16
    BOT_NODES_PER_WIDTH = 125  # of the budget, so that the beam takes about a third
    BOT_HUNT_DEPTH = 8
    # Against harmless rivals the duel has little to find, so the beam takes most of the budget.
    BOT_LONG_BEAM = 24
    BOT_LONG_NODES_PER_WIDTH = 80
    BOT_LONG_HUNT_DEPTH = 13
    BOT_ROOM_STEPS = 4
    BOT_KILL = 1000  # the worth of one made at once
    BOT_KILL_HALVED = 8  # the depth at which it is worth half
    BOT_STEP_COST = 4  # of each step to the hunted rival
    BOT_BOMB_COST = 5  # of each bomb in use

cdef struct BotNode:
    BotGame game
    uint8_t moves[BM_SEATS]  # what the others are expected to play next
    int options  # the bot's
    int first  # the choice at the root that led here
    int kills  # their worth, which is less the later they came
    int promise  # orders the beam
    uint64_t key

cdef struct BotLayer:
    int count
    BotNode nodes[BOT_LONG_BEAM]


cdef int bot_room(const BotForecast* forecast, const BmState* state, int seat) noexcept nogil:
    """From 0 to 100, by the sheltered cells nearby that the seat reaches before any other."""
    cdef BotPlane mine = bot_no_cells(), theirs = bot_other_players(state, seat)
    cdef BotPlane mine_before, theirs_before
    cdef const BotPlane* free
    cdef int step, x, room = 0
    bot_add(&mine, state.players[seat].at)
    for step in range(1, BOT_ROOM_STEPS + 1):
        free = &forecast.free[min(step, forecast.horizon)]
        mine_before, theirs_before = mine, theirs
        for x in range(1, BOT_WIDTH):
            mine.columns[x] |= bot_beside(&mine_before, x) & free.columns[x] & ~theirs.columns[x]
            theirs.columns[x] |= bot_beside(&theirs_before, x) & free.columns[x] & ~mine.columns[x]
    for x in range(1, BOT_WIDTH):
        room += bot_count(mine.columns[x] & ~forecast.threatened.columns[x])
    return 100 * room // (room + 3)


cdef int bot_expected_move(
    const BotScene* scene, const BotForecast* forecast, const BmState* state, int other,
    uint64_t random
) noexcept nogil:
    """The same `random` breaks every tie, so that the search cannot pick the luckiest."""
    cdef int at = state.players[other].at, me = state.players[scene.seat].at, move, calm, closer = 0
    if bot_has(&forecast.threatened, at):
        return bot_any_move(bot_flight(forecast, state, other), &random)
    calm = bot_open_moves(forecast, state, other) & ~bot_moves_into(&forecast.threatened, at)
    for move in range(BM_UP, BM_PLANT):
        closer |= (bot_distance(at + state.offsets[move], me) < bot_distance(at, me)) << move
    return bot_any_move(calm & closer, &random)


cdef void bot_appraise(
    BotNode* node, const BotScene* scene, const BotForecast* forecast, int hunted, uint64_t random
) noexcept nogil:
    """Fill in a node whose game, `first` and earlier `kills` are set."""
    cdef BmState* state = &node.game.state
    cdef int other, at, me = state.players[scene.seat].at, freedom = BOT_KILL // 4
    cdef int depth = state.turn - scene.game.state.turn
    cdef int half = BOT_KILL_HALVED * BOT_KILL_HALVED
    cdef int worth = BOT_KILL * half // (half + depth * depth)
    cdef const BmBomb* bomb
    cdef uint32_t index
    node.options = bot_options(forecast, state, scene.seat)
    node.key = me
    for other in range(BM_SEATS):
        node.moves[other] = BM_STAY
        if other == scene.seat or not hunted >> other & 1:
            continue
        at = state.players[other].at
        if not bot_safe_moves(forecast, state, other):
            node.kills += worth if scene.rivals >> other & 1 else -worth
            bm_kill(state, other)
            continue
        node.moves[other] = bot_expected_move(scene, forecast, state, other, random)
        node.key = bm_fold(node.key, at)
        if scene.rivals >> other & 1:
            freedom = min(
                freedom, bot_room(forecast, state, other) + BOT_STEP_COST * bot_distance(at, me)
            )
    for index in range(state.exploded, state.count):
        bomb = bm_bombs(state) + index
        node.key = bm_fold(node.key, <uint64_t>bomb.due << 16 | bomb.at)
    node.promise = node.kills - freedom - BOT_BOMB_COST * state.players[scene.seat].bombs


cdef void bot_find_root(
    BotNode* root, const BotScene* scene, const BotForecast* now, uint64_t ties, BotBudget* budget
) noexcept nogil:
    """The game in which the move that is being chosen will be made."""
    cdef BotForecast forecast
    bot_copy(&root.game, &scene.game)
    root.kills = root.first = 0
    bot_appraise(root, scene, now, scene.game.state.standing, ties)
    if scene.queued != BM_MOVES:
        root.moves[scene.seat] = scene.queued
        bot_step(&root.game, &scene.game, root.moves, budget)
        bot_forecast(&forecast, scene, &root.game)
        bot_appraise(root, scene, &forecast, root.game.state.standing, ties)
    root.kills = 0


cdef void bot_offer(BotLayer* layer, const BotNode* node, int width) noexcept nogil:
    """Keep the node if it is new and among the `width` most promising."""
    cdef BotNode* kept
    cdef int index, worst = 0
    for index in range(layer.count):
        if layer.nodes[index].key == node.key:
            return
        if layer.nodes[index].promise < layer.nodes[worst].promise:
            worst = index
    if layer.count < width:
        worst = layer.count
        layer.count += 1
    elif node.promise <= layer.nodes[worst].promise:
        return
    kept = &layer.nodes[worst]
    bot_copy(&kept.game, &node.game)
    memcpy(kept.moves, node.moves, BM_SEATS)
    kept.options, kept.first, kept.kills = node.options, node.first, node.kills
    kept.promise, kept.key = node.promise, node.key


cdef inline int bot_beam_width(const BotBudget* budget, bint is_long) noexcept nogil:
    cdef uint64_t cost = BOT_LONG_NODES_PER_WIDTH if is_long else BOT_NODES_PER_WIDTH
    cdef uint64_t most = BOT_LONG_BEAM if is_long else BOT_BEAM
    return max(<int>min(budget.most_nodes // cost, most), 1)


cdef void bot_hunt(
    int* worths, BotLayer* layers, const BotScene* scene, const BotNode* root, bint is_long,
    uint64_t random, BotBudget* budget
) noexcept nogil:
    """Raise the worth of each move to that of the best kills after it. It needs two layers."""
    cdef int width = bot_beam_width(budget, is_long)
    cdef BotNode child
    cdef BotForecast forecast
    cdef const BotNode* node
    cdef uint8_t moves[BM_SEATS]
    cdef uint8_t unaware[BM_SEATS]
    cdef int depth, index, move
    memset(unaware, BM_STAY, BM_SEATS)
    layers[0].count = 0
    bot_offer(&layers[0], root, width)
    for depth in range(BOT_LONG_HUNT_DEPTH if is_long else BOT_HUNT_DEPTH):
        layers[1 - depth % 2].count = 0
        for index in range(layers[depth % 2].count):
            node = &layers[depth % 2].nodes[index]
            memcpy(moves, node.moves, BM_SEATS)
            for move in range(BM_MOVES):
                if bot_is_spent(budget):
                    return
                if not node.options >> move & 1:
                    continue
                moves[scene.seat] = move
                bot_step(&child.game, &node.game, moves, budget)
                bot_forecast(&forecast, scene, &child.game)
                if not bot_safe_moves(&forecast, &child.game.state, scene.seat):
                    continue
                child.first, child.kills = node.first if depth else move, node.kills
                bot_appraise(&child, scene, &forecast, node.game.state.standing, random)
                # With delayed moves, the others answer a new bomb a turn late.
                if move == BM_STAY:
                    memcpy(unaware, child.moves, BM_SEATS)
                elif move == BM_PLANT and scene.queued != BM_MOVES:
                    memcpy(child.moves, unaware, BM_SEATS)
                worths[child.first] = max(worths[child.first], child.kills)
                if child.game.state.standing & scene.rivals:
                    bot_offer(&layers[1 - depth % 2], &child, width)
