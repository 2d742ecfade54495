# `search` travels as `simple` does. Near a rival it weighs each move's risk against its kills,
# in rounds that look ever further, until they are done or its time or nodes run out.

cdef enum:
    BOT_ROUNDS = 3
    BOT_CONTACT = 9  # a rival further off than this is not searched
    BOT_HUNT_DISTANCE = 6
    BOT_DUEL_DISTANCE = 5  # a rival further off than this is searched for one turn only
    BOT_DEATH = 50 * BOT_KILL
    BOT_ENOUGH_ROOM = 60
    BOT_ROOM_WORTH = 3
    BOT_ROUTE_WORTH = 30
    BOT_SLEEP_TURNS = 30  # a player who has stood still for this long is taken to stay there

cdef struct BotScores:  # by move
    int comforts[BM_MOVES]
    int kills[BM_MOVES]
    float risks[BM_MOVES]


cdef void bot_find_risks(
    BotScores* scores, const BotScene* scene, const BotForecast* now, int options, int depth,
    BotBudget* budget
) noexcept nogil:
    """If the budget runs out first, the scores stay as they were."""
    cdef const BmState* state = &scene.game.state
    cdef float risks[BM_MOVES]
    cdef int move, other, distance
    memset(risks, 0, sizeof(risks))
    for other in range(state.seats):
        distance = bot_distance(state.players[scene.seat].at, state.players[other].at)
        if other == scene.seat or not bm_stands(state, other) or distance > BOT_CONTACT:
            continue
        for move in range(BM_MOVES):
            if options >> move & 1:
                risks[move] += bot_risk(
                    scene, &scene.game, other, bot_options(now, state, other), scene.queued, move,
                    depth if distance <= BOT_DUEL_DISTANCE else 1, 1, budget,
                )
    if not bot_is_spent(budget):
        scores.risks = risks


cdef void bot_find_comforts(
    BotScores* scores, const BotScene* scene, const BotNode* root, BotBudget* budget
) noexcept nogil:
    """The room that each move keeps, which stands for the dangers beyond the search's depth."""
    cdef BotGame child
    cdef BotForecast forecast
    cdef uint8_t moves[BM_SEATS]
    cdef int move, room
    memcpy(moves, root.moves, BM_SEATS)
    for move in range(BM_MOVES):
        if not root.options >> move & 1:
            continue
        moves[scene.seat] = move
        bot_advance(&child, &forecast, scene, &root.game, moves, budget)
        if bot_safe_moves(&forecast, &child.state, scene.seat):
            room = bot_room(&forecast, &child.state, scene.seat)
            scores.comforts[move] = BOT_ROOM_WORTH * min(room, BOT_ENOUGH_ROOM)
        else:
            scores.comforts[move] = -BOT_DEATH // 8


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
        bot_advance(&root.game, &forecast, scene, &scene.game, root.moves, budget)
        bot_appraise(root, scene, &forecast, root.game.state.standing, ties)
    root.kills = 0


cdef int bot_best_move(
    const BotScores* scores, int options, int usual, uint64_t* random
) noexcept nogil:
    cdef int move, chosen = BM_MOVES
    cdef float score, best = 0
    for move in range(BM_MOVES):
        score = (
            scores.kills[move] + scores.comforts[move] - BOT_DEATH * scores.risks[move]
            + BOT_ROUTE_WORTH * (move == usual) - 2 * BOT_BOMB_COST * (move == BM_PLANT)
            + random_below(random, 4)
        )
        if options >> move & 1 and (chosen == BM_MOVES or score > best):
            best, chosen = score, move
    return usual if chosen == BM_MOVES else chosen


cdef int bot_search_move(
    BotScene* scene, BotLayer* layers, uint64_t* random, BotBudget* budget
) noexcept nogil:
    cdef BotNode root
    cdef BotForecast now
    cdef BotScores scores
    cdef int depth, width, distance = bot_rival_distance(scene, &scene.game.state)
    # A rival who stands still can always be killed later, so the search would never attack.
    cdef bint all_asleep = scene.sleepers & scene.rivals and not (
        scene.rivals & scene.game.state.standing & ~scene.sleepers
    )
    cdef int usual = bot_simple_move(scene, all_asleep, random)
    cdef uint64_t ties = random_bits(random)
    if distance > BOT_CONTACT or all_asleep:
        return usual
    memset(&scores, 0, sizeof(BotScores))
    bot_forecast(&now, scene, &scene.game)
    bot_find_root(&root, scene, &now, ties, budget)
    bot_find_comforts(&scores, scene, &root, budget)
    for depth in range(1, BOT_ROUNDS + 1):
        bot_find_risks(&scores, scene, &now, root.options, depth, budget)
        if distance <= BOT_HUNT_DISTANCE:
            width = BOT_BEAM >> 2 * (BOT_ROUNDS - depth)
            bot_hunt(scores.kills, layers, scene, &root, width, ties, budget)
    return bot_best_move(&scores, root.options, usual, random)


@cython.final
cdef class BombermanSearch:
    cdef BotLayer* layers
    cdef uint64_t random
    cdef bint running
    cdef int places[BM_SEATS]  # where each player was last seen, and since which turn
    cdef int32_t since[BM_SEATS]
    cdef readonly uint64_t nodes

    def __cinit__(self, seed):
        self.random = seed_state(seed)
        self.layers = <BotLayer*>PyMem_Malloc(2 * sizeof(BotLayer))
        if self.layers == NULL:
            raise MemoryError

    def __dealloc__(self):
        PyMem_Free(self.layers)

    cdef void find_sleepers(self, BotScene* scene, const BmState* board) noexcept:
        cdef int seat, place
        for seat in range(board.seats):
            place = bot_board_cell(scene, board, scene.game.state.players[seat].at)
            if place != self.places[seat] or not bm_stands(&scene.game.state, seat):
                self.places[seat], self.since[seat] = place, board.turn
            scene.sleepers |= (board.turn - self.since[seat] >= BOT_SLEEP_TURNS) << seat

    def choose(self, Bomberman game not None, int seat, double ms=0, uint64_t nodes=0):
        cdef BotScene scene
        cdef BotBudget budget = BotBudget(0, nodes if nodes else NEVER, deadline_after(ms))
        cdef int move
        if self.running:
            raise RuntimeError("this search is already running")
        if not bm_stands(game.state, game.checked_seat(seat)):
            return BM_STAY
        bot_look(&scene, game.state, seat)
        self.find_sleepers(&scene, game.state)
        self.running = True
        with nogil:
            move = bot_search_move(&scene, self.layers, &self.random, &budget)
        self.running, self.nodes = False, budget.nodes
        return move
