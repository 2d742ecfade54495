# One iteration at the root: the best few moves, each with its score.

from libc.string cimport memcpy, memmove


cdef struct U3tChoice:
    int score  # as of when it was last among the best
    int move
    bint proved  # the score is exact, and no move behind this one is better


cdef struct U3tRoot:
    U3tWorker worker
    U3tChoice choices[81]  # best first
    int count
    int lines  # how many of them need a score


cdef void start_root(
    U3tRoot* root, const U3tBoard* game, const uint8_t* moves, int count, int lines
) noexcept nogil:
    """Score these moves at depth 1, which no limit cuts short."""
    cdef U3tWorker* worker = &root.worker
    cdef int ranked[81]
    cdef int index, best
    worker.nodes = worker.reported = worker.next_check = 0
    worker.halted = False
    start_node(worker.path, game)
    score_afresh(worker.net, worker.path, worker.sums)
    root.count = count
    root.lines = min(lines, root.count)
    for index in range(root.count):
        ranked[index] = first_score(worker, 0, moves[index]) * 256 + moves[index]
    for index in range(root.count):
        best = take_best(ranked + index, root.count - index)
        root.choices[index] = U3tChoice(best >> 8, best & 255, False)


cdef inline void promote(U3tChoice* choices, int index) noexcept nogil:
    cdef U3tChoice choice = choices[index]
    memmove(choices + 1, choices, index * sizeof(U3tChoice))
    choices[0] = choice


cdef int search_choices(
    U3tWorker* worker, U3tChoice* choices, int count, int depth, int alpha, int beta
) noexcept nogil:
    """Bring the best choice to the front if it beats alpha. `worker.proved` covers them all."""
    cdef int index, move, score, best = -UNBOUNDED
    cdef int reduced = max(depth - 1 - worker.tuning.root_reduction, 2)
    cdef bint proved = True
    for index in range(count):
        move = choices[index].move
        score = alpha + 1
        if index > 1 and reduced < depth - 1:
            score = search_move(worker, 0, move, reduced, IN_FULL, alpha, alpha + 1)
        if index and score > alpha and not worker.halted:
            score = search_move(worker, 0, move, depth - 1, IN_FULL, alpha, alpha + 1)
        if score > alpha and not worker.halted:
            score = search_move(worker, 0, move, depth - 1, IN_FULL, alpha, beta)
        if worker.halted:
            break
        proved &= worker.proved
        best = max(best, score)
        if score > alpha:
            choices[index].score = alpha = score
            promote(choices, index)
            if score >= beta:
                break
    worker.proved = proved
    return best


cdef void search_line(U3tWorker* worker, U3tChoice* choices, int count, int depth) noexcept nogil:
    """Find the best of these choices, in a window that widens round the last score."""
    cdef int last = choices[0].score, score
    cdef int change = expected_change(worker, 0, FALL) + expected_change(worker, 0, RISE)
    cdef int width = 1 + worker.tuning.window * change // 256
    cdef int alpha = last - width, beta = last + width
    if last >= WON:  # a win stands, so look only for a shorter one
        search_choices(worker, choices, count, depth, last, UNBOUNDED)
    else:
        while True:
            score = search_choices(worker, choices, count, depth, alpha, beta)
            if worker.halted or alpha < score < beta:
                break
            width *= 2
            if score <= alpha:
                alpha = max(score - width, -UNBOUNDED)
            else:
                beta = min(score + width, UNBOUNDED)
    choices[0].proved = worker.proved and not worker.halted


cdef bint deepen(U3tRoot* root, int depth) noexcept nogil:
    """Search every line to this depth, and say whether a deeper search could tell more."""
    cdef int line, place
    cdef bint proved = True
    cdef U3tChoice finished[81]
    memcpy(finished, root.choices, sizeof(finished))
    for line in range(root.lines):
        if not (proved and root.choices[line].proved):
            search_line(&root.worker, root.choices + line, root.count - line, depth)
        if root.worker.halted:
            if root.lines > 1:  # scores of two depths cannot be ranked together
                memcpy(root.choices, finished, sizeof(finished))
            return False
        proved &= root.choices[line].proved
        place = line
        while place and root.choices[place - 1].score < root.choices[line].score:
            place -= 1
        promote(root.choices + place, line - place)
    return not proved


cdef list principal_variation(const U3tWorker* worker, int move):
    cdef U3tNode node = worker.path[0], child
    cdef unsigned board
    cdef list line = []
    while True:
        line.append(move)
        make_child(&child, &node, move)
        update_key(&child, &node)
        node = child
        if node.game.state != GOING:
            return line
        if winning_boards(&node):
            board = NTH_BIT[winning_boards(&node)][0]
            move = board * 9 + NTH_BIT[
                COMPLETING[node.game.marks[node.game.side][board]] & empty_cells(&node.game, board)
            ][0]
            continue
        move = table_move(look_up(&worker.table, node.key), &node.game)
        if move == NO_MOVE:
            return line
