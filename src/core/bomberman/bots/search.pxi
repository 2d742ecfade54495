# `search` travels as `simple` does. With a rival in reach it searches a duel with it, ever
# deeper until its time or nodes run out.

from cpython.mem cimport PyMem_Calloc

cdef enum:
    BOT_DEFAULT_NODES = 5000  # for a search that is given no limit
    BOT_CONTACT = 9  # a rival who is more steps away than this is not searched
    BOT_HUNT_DISTANCE = 6
    BOT_ROUND_DEPTH = 12  # what each round adds
    BOT_ROUNDS = 32
    BOT_GATHER_TURNS = 180
    BOT_ENOUGH_BOMBS = 5
    # Rivals are taken for harmless after so many turns with no bomb of theirs in sight.
    BOT_UNARMED_TURNS = 30
    BOT_DISARMED_TURNS = 150  # once they have had one
    BOT_SPELL_TURNS = 50  # of one way of attacking them
    BOT_SPELLS = 9  # the first of so many is careless
    BOT_CARELESS_ROUNDS = 4
    BOT_ROUTE_WORTH = 15
    BOT_WHIM = 24  # so that two who block each other do not go on for ever
    BOT_CARELESS_ROUTE_WORTH = 1500  # more than any ground, and less than being shut in
    BOT_SPENT_BOMB_COST = 10  # where the standing counts for too little to say so

cdef struct BotWatch:  # what it has seen of its rivals in this game; it starts as zeros
    bint has_begun, has_seen_bomb
    int32_t quiet_since  # the turn of its first look, or of the last bomb of a rival's

cdef struct BotMemory:  # nothing in it affects a later turn
    uint32_t searches
    BotLayer layers[2]
    BotEntry table[BOT_TABLE]
    BotGame path[BOT_MOST_TURNS + 2]  # a line in doubt goes one further


cdef int bot_rivals_in_reach(const BotScene* scene, const BotForecast* now) noexcept nogil:
    """A bit for each that is a short walk away once the present bombs have gone off."""
    cdef const BmState* state = &scene.game.state
    cdef BotPlane floor = scene.game.floor, goal
    cdef int other, rivals = 0, at = state.players[scene.seat].at
    bot_add_all(&floor, &now.threatened)
    cdef int steps = bot_moves_into(&floor, at)
    for other in range(state.seats):
        if scene.rivals >> other & 1 and bm_stands(state, other):
            goal = bot_no_cells()
            bot_add(&goal, state.players[other].at)
            if bot_moves_towards(&goal, &floor, state.width, at, steps, BOT_CONTACT):
                rivals |= 1 << other
    return rivals


cdef int bot_best_move(
    BotDuel* duel, const BotForecast* now, int rivals, int options, const int* worths, int rounds
) noexcept nogil:
    """The option whose worth and score against its worst rival add up to the most."""
    cdef const BotScene* scene = duel.scene
    cdef uint8_t best_replies[BM_SEATS][BM_MOVES]
    cdef uint64_t salt = duel.salt
    cdef int untried = options, chosen = bot_take_next(&untried, BM_MOVES, worths)
    cdef int level, leader, move, other, score, best
    memset(best_replies, BM_MOVES, sizeof(best_replies))
    for level in range(rounds):
        duel.last_turn = min(level + BOT_DOUBT_TURNS, <int>BOT_MOST_TURNS)
        untried, leader, best = options, chosen, -2 * BOT_WON
        while untried:
            move, score = bot_take_next(&untried, leader, worths), BOT_UNBOUNDED
            for other in range(BM_SEATS):
                if rivals >> other & 1 and score + worths[move] > best:
                    duel.rival, duel.salt = other, salt + other
                    score = min(score, bot_score_move(
                        duel, &scene.game, scene.queued, move,
                        bot_replies(now, &scene.game.state, other), &best_replies[other][move],
                        level * BOT_ROUND_DEPTH, max(best - worths[move], -BOT_UNBOUNDED), score,
                    ))
            if bot_is_spent(duel.budget):
                return chosen
            if score + worths[move] > best:
                best = score + worths[move]
                # If all lose against the best play, the last round's choice makes that hardest.
                chosen = move if best > -BOT_WON // 2 or not level else chosen
        if best < -BOT_WON * 3 // 4 or (best > BOT_WON * 3 // 4 and level > 2):
            break
    return chosen


cdef inline bint bot_is_gathering(const BotScene* scene) noexcept nogil:
    cdef const BmState* state = &scene.game.state
    cdef const BmPlayer* me = &state.players[scene.seat]
    return state.turn < BOT_GATHER_TURNS and me.max_bombs < BOT_ENOUGH_BOMBS


cdef inline void bot_disarm_rivals(BotScene* scene) noexcept nogil:
    cdef int seat
    for seat in range(BM_SEATS):
        if scene.rivals >> seat & 1:
            scene.game.state.players[seat].max_bombs = 0


cdef void bot_end_at_fatal_ring(
    BotScene* scene, BotForecast* now, BotGame* game, BotForecast* ahead
) noexcept nogil:
    """Plan as if the game ended at a ring that no move escapes, since a rival may fall first."""
    cdef int rings = scene.rings, end_turn = scene.end_turn
    while scene.rings:
        scene.rings -= 1
        scene.end_turn = scene.ring_turns[scene.rings]
        bot_foresee(game, ahead, scene)
        if bot_options(ahead, &game.state, scene.seat):
            bot_forecast(now, scene, &scene.game)
            return
    scene.rings, scene.end_turn = rings, end_turn  # a bomb is what dooms it
    bot_foresee(game, ahead, scene)


cdef int bot_search_move(
    BotScene* scene, BotMemory* memory, bint harmless, uint64_t* random, BotBudget* budget
) noexcept nogil:
    cdef const BmState* state = &scene.game.state
    cdef bint gathering = bot_is_gathering(scene) and not harmless
    # Bombing at random kills a rival who takes no care, and only a trap kills one who does.
    cdef int spell = state.turn // BOT_SPELL_TURNS % BOT_SPELLS
    cdef bint careless = harmless and not bot_is_ring_near(scene) and spell == 0
    # Or it gives up the last cell for fear of a bomb that never comes.
    if harmless and bot_is_ring_near(scene):
        bot_disarm_rivals(scene)
    cdef BotForecast now
    bot_cut_blasts_at_walls(&scene.game.state)
    # First, so that a rock whose fire ends with an accepted move is known to be floor.
    bot_forecast(&now, scene, &scene.game)
    cdef BotGame game
    cdef BotForecast ahead
    bot_foresee(&game, &ahead, scene)
    if scene.rings and not bot_options(&ahead, &game.state, scene.seat):
        bot_end_at_fatal_ring(scene, &now, &game, &ahead)
    cdef int usual = bot_simple_move(scene, &game, &ahead, harmless or gathering, gathering, random)
    cdef int rivals = bot_rivals_in_reach(scene, &now)
    if not rivals:
        return usual

    cdef BotNode root
    cdef int worths[BM_MOVES]
    cdef uint64_t ties = random_bits(random)
    bot_find_root(&root, scene, &now, ties, budget)
    if not root.options & root.options - 1:
        return bot_any_move(root.options, random) if root.options else usual
    memset(worths, 0, sizeof(worths))
    if bot_rival_distance(scene, state) <= BOT_HUNT_DISTANCE and not careless:
        bot_hunt(worths, memory.layers, scene, &root, harmless, ties, budget)
    cdef int move
    for move in range(BM_MOVES):
        worths[move] = worths[move] // (10 if bot_is_racing_for_middle(scene) else 1)
        worths[move] += random_below(random, BOT_WHIM if state.rules.solid_players else 4)
    worths[usual] += BOT_CARELESS_ROUTE_WORTH if careless else BOT_ROUTE_WORTH
    worths[<int>BM_PLANT] -= BOT_SPENT_BOMB_COST * (not state.rules.solid_players)
    cdef int mates = bm_team(state, scene.seat) & ~(1 << scene.seat)
    if mates and bot_doomed_by_bomb(scene, &scene.game, &now) & mates:
        worths[<int>BM_PLANT] = BOT_BOTH_LOST

    cdef BotDuel duel
    memset(&duel, 0, sizeof(BotDuel))
    duel.scene, duel.budget, duel.salt = scene, budget, ties
    memory.searches += 1
    duel.table, duel.path, duel.search = memory.table, memory.path, memory.searches
    cdef int rounds = BOT_CARELESS_ROUNDS if careless else BOT_ROUNDS
    return bot_best_move(&duel, &now, rivals, root.options, worths, rounds)


cdef bint bot_are_rivals_harmless(
    BotWatch* watch, const BotScene* scene, const BmState* state
) noexcept nogil:
    cdef bint is_armed = bot_sees_rival_bomb(state, scene.seat)
    if is_armed or not watch.has_begun:
        watch.quiet_since, watch.has_begun = state.turn, True
        watch.has_seen_bomb |= is_armed
    if not watch.has_seen_bomb:
        return state.turn - watch.quiet_since >= BOT_UNARMED_TURNS
    # Once the walls close in, a rival needs no bomb to win.
    return state.turn - watch.quiet_since >= BOT_DISARMED_TURNS and not bot_is_ring_near(scene)


cdef int bot_search_turn(
    const BmState* state, int seat, BotWatch* watch, BotMemory* memory, uint64_t* random,
    BotBudget* budget
) noexcept nogil:
    cdef BotScene scene
    if not bm_stands(state, seat):
        return BM_STAY
    bot_look(&scene, state, seat)
    bot_foresee_end(&scene, state)
    if scene.rings:
        bot_head_inwards(&scene, state)
    cdef bint harmless = bot_are_rivals_harmless(watch, &scene, state)
    return bot_search_move(&scene, memory, harmless, random, budget)


@cython.final
cdef class BombermanSearch:
    cdef BotMemory* memory
    cdef uint64_t random
    cdef bint running
    cdef BotWatch watch
    cdef int32_t last_turn
    cdef readonly uint64_t nodes

    def __cinit__(self, seed):
        self.random = seed_state(seed)
        self.memory = <BotMemory*>PyMem_Calloc(1, sizeof(BotMemory))
        if self.memory == NULL:
            raise MemoryError

    def __dealloc__(self):
        PyMem_Free(self.memory)

    def choose(self, Bomberman game not None, int seat, double ms=0, uint64_t nodes=0):
        cdef BotBudget budget = BotBudget(0, nodes if nodes else NEVER, deadline_after(ms))
        cdef int move
        if not nodes and budget.deadline == NEVER:
            budget.most_nodes = BOT_DEFAULT_NODES
        if self.running:
            raise RuntimeError("this search is already running")
        if not bm_stands(game.state, game.checked_seat(seat)):
            return BM_STAY
        if game.state.turn < self.last_turn:  # another game
            memset(&self.watch, 0, sizeof(BotWatch))
        self.last_turn = game.state.turn
        self.running = True
        with nogil:
            move = bot_search_turn(
                game.state, seat, &self.watch, self.memory, &self.random, &budget
            )
        self.running, self.nodes = False, budget.nodes
        return move
