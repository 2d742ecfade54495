# Alpha-beta below the root.
#
# A score of WON or more is a real win, however much was pruned, and likewise a loss: a move is
# only ever skipped in favour of a guess. Whether a bound is proved in full, as a draw or the
# exact distance of a win must be, is passed up beside the score.

cdef inline int search_child(
    U3tWorker* worker, int ply, int depth, int alpha, int beta, int guess
) noexcept nogil:
    """Search the move that was just made. The scores are those of the side that made it."""
    cdef const U3tTuning* tuning = &worker.tuning
    worker.proved = False
    if depth <= 0:
        return guess
    if depth <= tuning.trust_depth and is_clear(worker, ply + 1, -guess, depth, -beta, -alpha):
        return cautious(tuning, guess, alpha, beta)
    return -search_node(worker, ply + 1, depth, -beta, -alpha, -guess)


cdef inline int search_move(
    U3tWorker* worker, int ply, int move, int depth, int reduction, int alpha, int beta
) noexcept nogil:
    """Unless `reduction` is IN_FULL, the move is expected to fail, as cheaper searches may show."""
    cdef U3tNode* child = &worker.path[ply + 1]
    worker.nodes += 1
    make_child(child, child - 1, move)
    cdef int score = decided_score(child, ply + 1), reduced
    if score != UNDECIDED:
        worker.proved = True
        return -score
    if depth > 0:
        update_key(child, child - 1)
        prefetch(bucket_of(&worker.table, child.key))
    cdef int guess = -guess_score(worker, ply + 1)
    if reduction != IN_FULL and depth > worker.tuning.least_depth:
        reduction += gap_reduction(worker, ply + 1, alpha - guess) * (abs(alpha) < MOST_GUESSED)
        reduced = max(depth - (reduction >> 4), worker.tuning.least_depth)
        if reduced < depth:
            score = search_child(worker, ply, reduced, alpha, alpha + 1, guess)
            if score <= alpha or worker.halted:
                return score
    if reduction != IN_FULL and beta > alpha + 1:
        score = search_child(worker, ply, depth, alpha, alpha + 1, guess)
        if not alpha < score < beta or worker.halted:
            return score
    return search_child(worker, ply, depth, alpha, beta, guess)


cdef int search_node(
    U3tWorker* worker, int ply, int depth, int alpha, int beta, int guess
) noexcept nogil:
    cdef const U3tNode* node = &worker.path[ply]
    cdef const U3tTuning* tuning = &worker.tuning
    cdef int side = node.game.side, first_guess = guess
    if worker.nodes >= worker.next_check:
        check_limits(worker)
        if worker.halted:
            return 0

    # The true score lies from floor to ceiling. No line can come before the move after next.
    cdef int ceiling = WIN - ply - (1 if node.game.codingame else 3) if can_win(node, side) else 0
    cdef int floor = -UNBOUNDED if can_win(node, side ^ 1) else 0
    cdef U3tEntry entry = look_up(&worker.table, node.key)
    cdef int known = shifted(entry.score, -ply)
    cdef int best_move = table_move(entry, &node.game)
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
        # The margin is for the depth that the entry lacks, as the rest was searched.
        if is_clear(worker, ply, known, depth - entry.depth, alpha, beta):
            return clipped(cautious(tuning, known, alpha, beta), floor, ceiling)
    if entry.bound & (AT_LEAST if known > guess else AT_MOST) and abs(known) < WON:
        guess = known
    guess = clipped(guess, floor, ceiling)
    if is_clear(worker, ply, guess, depth, alpha, beta):
        return clipped(cautious(tuning, guess, alpha, beta), floor, ceiling)
    depth -= depth >= max(tuning.unknown_depth, 2) and best_move == NO_MOVE

    cdef int ranked[82]
    cdef int count = u3t_move_count(&node.game), top = 0, most_doubt = 0
    cdef int low = max(alpha, floor), high = min(beta, ceiling), best = floor
    cdef int index, move, score, doubt, reduction
    cdef int ranked_from = best_move != NO_MOVE  # the table's move may spare us the others
    cdef bint proved = True
    cdef bint sharing = worker.claims != NULL and depth >= tuning.sharing_depth
    cdef uint8_t put_off[81]  # the places of moves that another thread had; they come last
    cdef int step = -1, steps = count
    ranked[0] = best_move
    while step + 1 < steps:
        step += 1
        index = step if step < count else put_off[step - count]
        if step == ranked_from:
            top = rank_moves(worker, ply, ranked[0], ranked)
            most_doubt = doubt_to_skip(worker, ply, depth, low - guess)
        if ranked_from <= step < count:
            take_best(ranked + index, count - index)
        move = ranked[index] & 255
        if index:
            doubt = top - (ranked[index] >> 8)
            if doubt > most_doubt and best > -MOST_GUESSED and low < MOST_GUESSED:
                proved = False
                if steps == count:  # the rest are in more doubt still
                    break
                continue
            if sharing and not take_claim(worker.claims, claim_of(node.key, move)) and step < count:
                put_off[steps - count] = index
                steps += 1
                continue
            reduction = reduction_of(tuning, index, count, depth, doubt)
            score = search_move(worker, ply, move, depth - 1, reduction, low, high)
            if sharing:
                drop_claim(worker.claims, claim_of(node.key, move))
        else:
            reduction = count > tuning.few_moves
            score = search_move(worker, ply, move, depth - reduction, IN_FULL, low, high)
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
    if abs(best) < MOST_GUESSED and (best > alpha if best > first_guess else best < beta):
        correct_guesses(worker, ply, best - first_guess, depth)
    worker.proved = proved
    if not proved and abs(best) < WON and is_far_deeper(&worker.table, entry, depth):
        return best
    entry.score = shifted(best, ply)
    entry.move = best_move
    entry.depth = PROVED_DEPTH if proved else depth
    entry.bound = (
        AT_LEAST * (best > alpha or best == floor) + AT_MOST * (best < beta or best == ceiling)
    )
    entry.age = worker.table.age
    entry.effort = depth
    store(&worker.table, node.key, entry)
    return best
