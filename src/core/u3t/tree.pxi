# Alpha-beta below the root.
#
# A score of WON or more is a real win, however much was pruned, and likewise a loss: a move is
# only ever skipped in favour of a guess. Whether a bound is proved in full, as a draw or the
# exact distance of a win must be, is passed up beside the score.

cdef enum:
    WIN = 30000  # less the moves from the root to the end
    WON = WIN - 100
    UNBOUNDED = WIN + 1
    UNSEEN = -WIN - 2  # in place of the network's score
    PLIES = 83
    MOST_HISTORY = 8192


cdef struct U3tTuning:
    int above_per_depth  # a guess this far above the window is taken for the score ...
    int below  # ... and so is one this far below it ...
    int below_per_depth
    int prune_depth  # ... up to this depth in a null window ...
    int pv_prune_depth  # ... or this depth in a wider one ...
    int trust_depth  # ... and up to this depth, without asking the table first
    int table_depth  # up to this depth, searching again is cheaper than reading the table
    int ranking_depth  # from this depth the network puts the moves in order ...
    int gap_reduction  # ... and a move loses this depth for each 1024 that it falls short
    int sharing_depth  # from this depth, threads share out the moves after the first
    int late  # moves from this place on lose a depth, or two when far from the leaves
    int take_rank  # for a move that wins a board
    int free_rank  # against one that gives a free move
    int gift_rank  # against one that lets the other side win a board
    int bonus  # to the history of a move that ends a search, by depth
    int window  # the root's first, on each side of the last score


cdef U3tTuning TUNING = U3tTuning(
    above_per_depth=50,
    below=20,
    below_per_depth=60,
    prune_depth=6,
    pv_prune_depth=6,
    trust_depth=2,
    table_depth=2,
    ranking_depth=4,
    gap_reduction=7,
    sharing_depth=5,
    late=3,
    take_rank=2000,
    free_rank=4000,
    gift_rank=3000,
    bonus=120,
    window=24,
)


cdef struct U3tWorker:  # all that one thread changes as it searches
    U3tSums sums[PLIES]
    U3tNode path[PLIES]
    int16_t history[2][81]  # by side and move: how often it was the best
    int16_t replies[2][81][9]  # likewise, by side, the move before and cell
    const U3tTables* net
    U3tTable table
    U3tTuning tuning
    U3tLimits* limits
    uint64_t* claims  # NULL for a thread that searches alone
    uint64_t nodes
    uint64_t reported  # of the nodes
    uint64_t next_check
    bint halted
    bint proved  # of the score that was last returned


cdef void check_limits(U3tWorker* worker) noexcept nogil:
    cdef uint64_t allowance = next_allowance(worker.limits, worker.nodes - worker.reported)
    worker.reported = worker.nodes
    worker.next_check = worker.nodes + allowance
    worker.halted = allowance == 0


cdef inline int shifted(int score, int plies) noexcept nogil:
    """The score of the same result when its end is so many moves nearer."""
    return score + plies * ((score >= WON) - (score <= -WON))


cdef inline int decided_score(const U3tNode* node, int ply) noexcept nogil:
    """The score of a game that is over or won with the next move, or else UNSEEN."""
    if node.game.state == GOING:
        return WIN - ply - 1 if winning_boards(node) else UNSEEN
    if node.game.state == DRAWN:
        return 0
    return WIN - ply if node.game.state == node.game.side else ply - WIN


cdef inline int guess_score(U3tWorker* worker, int ply) noexcept nogil:
    cdef const U3tNode* node = &worker.path[ply]
    return clipped(
        score_child(worker.net, node - 1, node, &worker.sums[ply]),
        -MOST_GUESSED * can_win(node, node.game.side ^ 1),
        MOST_GUESSED * can_win(node, node.game.side),
    )


# A ranked move is its rank times 256 plus the move, so that sorting these sorts the moves.
cdef inline int rank_by_history(U3tWorker* worker, int ply, int first, int* ranked) noexcept nogil:
    cdef const U3tNode* node = &worker.path[ply]
    cdef int side = node.game.side, count = 0, move, rank
    cdef unsigned boards = playable_boards(&node.game), board, cells, cell, takes
    cdef const int16_t* replies = worker.replies[side][node.move]
    while boards:
        board = NTH_BIT[boards][0]
        boards &= boards - 1
        cells = empty_cells(&node.game, board)
        takes = COMPLETING[node.game.marks[side][board]]
        while cells:
            cell = NTH_BIT[cells][0]
            cells &= cells - 1
            move = board * 9 + cell
            rank = worker.history[side][move] + replies[cell]
            rank += worker.tuning.take_rank * <int>(takes >> cell & 1)
            rank -= worker.tuning.free_rank * (node.game.closed >> cell & 1)
            rank -= worker.tuning.gift_rank * (node.takeable[side ^ 1] >> cell & 1)
            ranked[count] = (1 << 20 if move == first else rank) * 256 + move
            count += 1
    return count


cdef inline void rank_by_network(U3tWorker* worker, int ply, int* ranked, int count) noexcept nogil:
    cdef int index, move, score
    for index in range(count):
        move = ranked[index] & 255
        make_child(&worker.path[ply + 1], &worker.path[ply], move)
        score = decided_score(&worker.path[ply + 1], ply + 1)
        if score == UNSEEN:
            score = guess_score(worker, ply + 1)
        ranked[index] = -score * 256 + move
    worker.nodes += count


cdef inline int take_best(int* ranked, int count) noexcept nogil:
    """Move the best to the front, and give it."""
    cdef int best = ranked[0], index, other
    for index in range(1, count):
        other = ranked[index]
        ranked[index] = min(best, other)
        best = max(best, other)
    ranked[0] = best
    return best


cdef inline void nudge(int16_t* history, int change) noexcept nogil:
    history[0] += change - history[0] * abs(change) // MOST_HISTORY


cdef inline void reward_last(
    U3tWorker* worker, const U3tNode* node, const int* tried, int count, int depth
) noexcept nogil:
    cdef int bonus = min(depth * worker.tuning.bonus, 1500), index, move, change
    for index in range(count):
        move = tried[index] & 255
        change = bonus if index == count - 1 else -bonus
        nudge(&worker.history[node.game.side][move], change)
        nudge(&worker.replies[node.game.side][node.move][CELL_OF[move]], change)


cdef inline bint is_clear(
    const U3tTuning* tuning, int guess, int depth, int alpha, int beta
) noexcept nogil:
    """Whether a guess is so far outside the window that this search would hardly bring it in."""
    return (
        (depth <= (tuning.prune_depth if beta == alpha + 1 else tuning.pv_prune_depth))
        & (alpha > -MOST_GUESSED) & (beta < MOST_GUESSED)
        & (
            (guess - tuning.above_per_depth * depth >= beta)
            | (guess + tuning.below + tuning.below_per_depth * depth <= alpha)
        )
    )


cdef inline int search_move(
    U3tWorker* worker, int ply, int move, int depth, int alpha, int beta, int guess
) noexcept nogil:
    """The score of a move for the side that makes it. `guess` is the network's, or UNSEEN."""
    cdef U3tNode* child = &worker.path[ply + 1]
    cdef bint trusting = depth <= worker.tuning.trust_depth
    worker.proved = False
    if abs(guess) < WON and trusting and is_clear(&worker.tuning, -guess, depth, -beta, -alpha):
        return guess
    worker.nodes += 1
    make_child(child, child - 1, move)
    cdef int score = decided_score(child, ply + 1)
    if score != UNSEEN:
        worker.proved = True
        return -score
    if depth > worker.tuning.table_depth:
        update_key(child, child - 1)
        prefetch(bucket_of(&worker.table, child.key))
    score = guess_score(worker, ply + 1)
    if depth <= 0 or trusting and is_clear(&worker.tuning, score, depth, -beta, -alpha):
        return -score
    return -search_node(worker, ply + 1, depth, -beta, -alpha, score)


cdef inline int scout_move(
    U3tWorker* worker, int ply, int move, int depth, int reduction, int alpha, int beta, int guess
) noexcept nogil:
    """The same for a move that is expected to fail, which cheaper searches may show."""
    cdef int score
    if reduction > 0:
        score = search_move(worker, ply, move, depth - reduction, alpha, alpha + 1, guess)
        if score <= alpha or worker.halted:
            return score
    if beta > alpha + 1 and depth > 0:
        score = search_move(worker, ply, move, depth, alpha, alpha + 1, guess)
        if not alpha < score < beta or worker.halted:
            return score
    return search_move(worker, ply, move, depth, alpha, beta, guess)


cdef inline int reduction_of(
    const U3tTuning* tuning, int place, int depth, int alpha, int guess
) noexcept nogil:
    cdef int reduction = (place >= tuning.late) * (1 + (depth >= 5))
    if guess != UNSEEN and abs(alpha) < MOST_GUESSED:
        reduction += clipped((alpha - guess) * tuning.gap_reduction >> 10, 0, 4)
    return min(reduction, depth - 2)


cdef int search_node(
    U3tWorker* worker, int ply, int depth, int alpha, int beta, int guess
) noexcept nogil:
    cdef const U3tNode* node = &worker.path[ply]
    cdef int side = node.game.side
    if worker.nodes >= worker.next_check:
        check_limits(worker)
        if worker.halted:
            return 0

    # The true score lies from floor to ceiling. No line can come before the move after next.
    cdef int ceiling = WIN - ply - (1 if node.game.codingame else 3) if can_win(node, side) else 0
    cdef int floor = -UNBOUNDED if can_win(node, side ^ 1) else 0
    cdef bint tabled = depth > worker.tuning.table_depth
    cdef U3tEntry entry = look_up(&worker.table, node.key) if tabled else U3tEntry(0, 0, 0, 0, 0, 0)
    cdef int known = shifted(entry.score, -ply)
    cdef int best_move = entry.move if entry.bound else NO_MOVE
    if entry.bound & AT_LEAST and (entry.depth == PROVED_DEPTH or known >= WON):
        floor = max(floor, known)
    if entry.bound & AT_MOST and (entry.depth == PROVED_DEPTH or known <= -WON):
        ceiling = min(ceiling, known)
    worker.proved = True
    if floor >= min(beta, ceiling):
        return floor
    if ceiling <= alpha:
        return ceiling

    worker.proved = False
    if entry.bound & (AT_LEAST if known >= beta else AT_MOST if known <= alpha else 0):
        if entry.depth >= depth:
            return clipped(known, floor, ceiling)
    if entry.bound & (AT_LEAST if known > guess else AT_MOST) and abs(known) < WON:
        guess = known
    guess = clipped(guess, floor, ceiling)
    if is_clear(&worker.tuning, guess, depth, alpha, beta):
        return guess

    cdef int ranked[81]
    cdef int count = rank_by_history(worker, ply, best_move, ranked)
    cdef int low = max(alpha, floor), high = min(beta, ceiling), best = floor
    cdef int index, move, score, reduction, child_guess = UNSEEN
    cdef int network_from = count
    cdef bint proved = True
    if depth >= worker.tuning.ranking_depth:
        network_from = best_move != NO_MOVE  # the table's move may spare us the others
    cdef bint sharing = worker.claims != NULL and tabled and depth >= worker.tuning.sharing_depth
    cdef uint8_t put_off[81]  # the places of moves that another thread had; they come last
    cdef int step = -1, steps = count
    while step + 1 < steps:
        step += 1
        index = step if step < count else put_off[step - count]
        if step == network_from < count:
            rank_by_network(worker, ply, ranked + index, count - index)
        move = (take_best(ranked + index, count - index) if step < count else ranked[index]) & 255
        if index >= network_from:
            child_guess = ranked[index] >> 8
        if index:
            if sharing and not take_claim(worker.claims, claim_of(node.key, move)) and step < count:
                put_off[steps - count] = index
                steps += 1
                continue
            reduction = reduction_of(&worker.tuning, index, depth, low, child_guess)
            score = scout_move(worker, ply, move, depth - 1, reduction, low, high, child_guess)
            if sharing:
                drop_claim(worker.claims, claim_of(node.key, move))
        else:
            score = search_move(worker, ply, move, depth - 1, low, high, child_guess)
        if worker.halted:
            return 0
        proved &= worker.proved
        best = max(best, score)
        if score > low:
            low, best_move = score, move
            if score >= high:
                proved = worker.proved
                reward_last(worker, node, ranked, index + 1, depth)
                break

    best = min(best, ceiling)
    entry.score = shifted(best, ply)
    entry.move = best_move
    entry.depth = PROVED_DEPTH if proved else depth
    entry.bound = (
        AT_LEAST * (best > alpha or best == floor) + AT_MOST * (best < beta or best == ceiling)
    )
    entry.age = worker.table.age
    entry.effort = depth
    if tabled:
        store(&worker.table, node.key, entry)
    worker.proved = proved
    return best
