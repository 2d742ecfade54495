# Alpha-beta against one rival, who is taken to answer each move knowing it. The others stay.
#
# Depth is spent by how many choices a turn has, so forced lines are followed further.

from libc.stdint cimport int16_t

cdef enum:
    BOT_WON = 10000  # less the turns until it is certain
    BOT_UNBOUNDED = BOT_WON + 1
    BOT_BOTH_LOST = -3000
    BOT_BOTH_LOST_AT_END = -200  # where the last ring is about to draw the game anyway
    BOT_IN_DOUBT = 2000  # against a side whose only hope is a kick
    BOT_DOUBT_TURNS = 3  # such a line is followed so much further
    BOT_MOST_TURNS = 16
    BOT_TURN_DEPTH = 4  # what any turn costs
    BOT_TABLE = 1 << 14

cdef uint8_t BOT_CHOICE_DEPTH[BM_MOVES + 1]  # what a side's choice among so many moves adds
BOT_CHOICE_DEPTH[:] = [0, 0, 4, 6, 8, 9, 10]

cdef struct BotEntry:
    uint32_t check
    int16_t low, high, depth
    uint8_t move  # the best so far, or BM_MOVES
    uint8_t replies[BM_MOVES]  # likewise, to each move

cdef struct BotDuel:
    const BotScene* scene
    BotBudget* budget
    BotEntry* table
    BotGame* path  # one for each turn ahead; they are too large for a small stack
    uint64_t salt  # keeps the entries of other turns and rivals apart
    uint32_t search  # counts them, so that a seed that comes again meets none of its old entries
    int rival
    int last_turn  # for lines that are in doubt
    int history[2][BOT_CELLS][BM_MOVES]  # for the bot and the rival: how often a move was the best


cdef inline uint64_t bot_duel_key(
    const BotDuel* duel, const BmState* state, int queued
) noexcept nogil:
    cdef int me = state.players[duel.scene.seat].at, rival = state.players[duel.rival].at
    cdef uint64_t key = bm_word(me, rival, state.turn & 0xFFFF, queued << 4 | state.standing)
    cdef const BmBomb* bomb
    cdef uint32_t index
    key = bm_fold(duel.salt, key)
    for index in range(state.cooled, state.count):
        bomb = bm_bombs(state) + index
        key = bm_fold(key, bm_word(bomb.due & 0xFFFF, bomb.at, bomb.owner, bomb.sliding))
    return key


cdef inline int bot_take_next(int* moves, int first, const int* worths) noexcept nogil:
    """Remove `first` from the moves, or else the one of most worth, and give it."""
    cdef int move, best = first
    if not moves[0] >> first & 1:
        best = BM_MOVES
        for move in range(BM_MOVES):
            if moves[0] >> move & 1 and (best == BM_MOVES or worths[move] > worths[best]):
                best = move
    moves[0] &= ~(1 << best)
    return best


cdef int bot_replies(const BotForecast* forecast, const BmState* state, int seat) noexcept nogil:
    """One who cannot get away may still take the bot along."""
    if not bm_stands(state, seat):
        return 1 << BM_STAY
    cdef int moves = bot_safe_moves(forecast, state, seat)
    if not moves:
        moves = bot_open_moves(forecast, state, seat) | 1 << BM_STAY
    return bot_options_beside(moves, state, seat)


cdef inline BotGame* bot_next_game(const BotDuel* duel, const BotGame* game) noexcept nogil:
    return duel.path + (game.state.turn - duel.scene.game.state.turn)


cdef inline int bot_loss(const BotDuel* duel, bint does_rival_live) noexcept nogil:
    """To go down with a rival is a draw only if no other is left."""
    cdef bint are_others_left = duel.scene.game.state.alive & duel.scene.rivals & ~(1 << duel.rival)
    if does_rival_live or are_others_left:
        return -BOT_WON
    return BOT_BOTH_LOST_AT_END if duel.scene.end_turn else BOT_BOTH_LOST


cdef inline void bot_kill_if_walled(const BotScene* scene, BmState* state, int seat) noexcept nogil:
    """No ring closes in a scene's own game."""
    cdef int ring
    for ring in range(scene.rings):
        if scene.ring_turns[ring] == state.turn and bm_stands(state, seat):
            if bot_has(&scene.closed[ring], state.players[seat].at):
                bm_kill(state, seat)


cdef (int, int) bot_moves_after(BotDuel* duel, const BotGame* game, int queued) noexcept nogil:
    """The bot's options and its safe moves, once its accepted move is made."""
    cdef BotGame* ahead = bot_next_game(duel, game)
    cdef BotForecast forecast
    cdef uint8_t moves[BM_SEATS]
    cdef int seat = duel.scene.seat
    memset(moves, BM_STAY, BM_SEATS)
    moves[seat] = queued
    bot_step(ahead, game, moves, duel.budget)
    bot_forecast(&forecast, duel.scene, ahead)
    return bot_options(&forecast, &ahead.state, seat), bot_safe_moves(&forecast, &ahead.state, seat)


cdef int bot_score_move(
    BotDuel* duel, const BotGame* game, int queued, int move, int replies, uint8_t* best_reply,
    int depth, int alpha, int beta
) noexcept nogil:
    """The score of choosing `move`, against the best of `replies`. `queued` is as in a scene."""
    cdef BotGame* child = bot_next_game(duel, game)
    cdef uint8_t moves[BM_SEATS]
    cdef int score, least = BOT_UNBOUNDED
    cdef int* history = duel.history[1][game.state.players[duel.rival].at]
    memset(moves, BM_STAY, BM_SEATS)
    moves[duel.scene.seat] = move
    if queued != BM_MOVES:
        moves[duel.scene.seat], queued = queued, move
    while replies and least > alpha:
        moves[duel.rival] = bot_take_next(&replies, best_reply[0], history)
        bot_step(child, game, moves, duel.budget)
        bot_kill_if_walled(duel.scene, &child.state, duel.scene.seat)
        bot_kill_if_walled(duel.scene, &child.state, duel.rival)
        score = bot_score_game(duel, child, queued, max(depth, 0), alpha, min(beta, least))
        if bot_is_spent(duel.budget):
            return 0
        if score < least:
            least, best_reply[0] = score, moves[duel.rival]
    if best_reply[0] != BM_MOVES:
        history[best_reply[0]] = min(history[best_reply[0]] + max(depth, 0) + 4, 1 << 30)
    return least


cdef int bot_score_game(
    BotDuel* duel, BotGame* game, int queued, int depth, int alpha, int beta
) noexcept nogil:
    cdef const BmState* state = &game.state
    cdef int seat = duel.scene.seat, turns = state.turn - duel.scene.game.state.turn
    if not bm_stands(state, seat):
        return turns + bot_loss(duel, bm_stands(state, duel.rival))
    if duel.scene.end_turn and state.turn >= duel.scene.end_turn - 1:
        return 0 if bm_stands(state, duel.rival) else BOT_WON - turns
    depth = depth if turns < BOT_MOST_TURNS else 0
    cdef uint64_t key = bot_duel_key(duel, state, queued)
    cdef BotEntry entry = duel.table[key % BOT_TABLE]
    if entry.check != <uint32_t>(key >> 32) ^ duel.search:
        memset(&entry, BM_MOVES, sizeof(BotEntry))
    elif entry.depth >= depth and entry.high <= alpha:
        return entry.high
    elif entry.depth >= depth and entry.low >= min(beta, entry.high):
        return entry.low

    cdef BotForecast forecast
    bot_forecast(&forecast, duel.scene, game)
    cdef int safe = bot_safe_moves(&forecast, state, seat)
    cdef int options = bot_options_beside(safe, state, seat)
    cdef bint is_rival_safe = bot_safe_moves(&forecast, state, duel.rival) != 0
    cdef bint has_hope = is_rival_safe or bot_options_beside(0, state, duel.rival)
    if queued != BM_MOVES and safe and (depth or not safe >> queued & 1):
        options, safe = bot_moves_after(duel, game, queued)
    if not options:
        return turns + state.rules.fuse + bot_loss(duel, has_hope)
    if safe and not has_hope and (not depth or not bm_stands(state, duel.rival)):
        return BOT_WON - turns

    cdef int score
    if not depth and safe and is_rival_safe:
        score = entry.low = entry.high = bot_standing(duel.scene, state, &forecast, duel.rival)
    elif not depth and turns > duel.last_turn:
        return BOT_IN_DOUBT * ((safe != 0) - (is_rival_safe != 0))
    else:
        score = bot_score_options(
            duel, game, queued, options, bot_replies(&forecast, state, duel.rival), &entry, depth,
            alpha, beta,
        )
        entry.low = score if score > alpha else -BOT_UNBOUNDED
        entry.high = score if score < beta else BOT_UNBOUNDED
    entry.check, entry.depth = <uint32_t>(key >> 32) ^ duel.search, depth
    duel.table[key % BOT_TABLE] = entry
    return score


cdef int bot_score_options(
    BotDuel* duel, const BotGame* game, int queued, int options, int replies, BotEntry* entry,
    int depth, int alpha, int beta
) noexcept nogil:
    cdef int move, score, best = -BOT_UNBOUNDED
    cdef int* history = duel.history[0][game.state.players[duel.scene.seat].at]
    cdef int rest = depth - BOT_TURN_DEPTH
    rest -= BOT_CHOICE_DEPTH[bot_count(options)] + BOT_CHOICE_DEPTH[bot_count(replies)]
    while options and best < beta and not bot_is_spent(duel.budget):
        move = bot_take_next(&options, entry.move, history)
        score = bot_score_move(
            duel, game, queued, move, replies, &entry.replies[move], rest, max(alpha, best), beta
        )
        if score > max(alpha, best):
            entry.move = move
        best = max(best, score)
    if best > alpha and entry.move != BM_MOVES:
        history[entry.move] = min(history[entry.move] + depth + 4, 1 << 30)
    return best
