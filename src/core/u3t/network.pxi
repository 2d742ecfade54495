# The network: scoring a node from sums that follow the moves.

cimport cython
from libc.math cimport tanh


cdef enum:
    SCORE_UNIT = 512  # a score is this times the inverse tanh of the expected result
    MOST_GUESSED = 8000


cdef inline double expected_result(int score) noexcept nogil:
    return tanh(<double>score / SCORE_UNIT)


cdef struct U3tGrid:  # the sum of the rows of the grid of boards
    int16_t views[2][LANES]


cdef void sum_grid(const U3tTables* net, const U3tBoard* game, U3tGrid* grid) noexcept nogil:
    cdef const int16_t* rows[IN_GRID]
    cdef uint16_t features[IN_GRID]
    cdef int view, index
    for view in range(2):
        grid_features(game, game.side ^ view, features)
        for index in range(IN_GRID):
            rows[index] = net.features[features[index]]
        u3t_sum_rows(grid.views[view], rows, IN_GRID)


cdef inline int finish_step(
    const U3tTables* net, const U3tNode* node, const U3tGrid* grid, U3tStep* step, U3tSums* sums
) noexcept nogil:
    step.grid = grid.views[0]
    step.forced = shape_row(net, net.shape_of[forced_pattern(&node.game)], FORCED_SLOT)
    step.turn = net.features[turn_feature(node)]
    cdef int output = net.path.score(&net.heads[head_of(&node.game)], step, sums)
    return clipped(output >> 11, -MOST_GUESSED, MOST_GUESSED)


cdef int score_afresh(const U3tTables* net, const U3tNode* node, U3tSums* sums) noexcept nogil:
    """Fill `sums`, and give the network's score for the side to move."""
    cdef const int16_t* rows[9]
    cdef U3tGrid grid, boards
    cdef U3tStep step
    cdef int view, board
    for view in range(2):
        for board in range(9):
            rows[board] = shape_row(
                net, net.shape_of[pattern_at(&node.game, node.game.side ^ view, board)], board
            )
        u3t_sum_rows(boards.views[view], rows, 9)
        step.before[view] = step.removed[view] = step.added[view] = boards.views[view]
    sum_grid(net, &node.game, &grid)
    return finish_step(net, node, &grid, &step, sums)


cdef inline int score_child(
    const U3tTables* net, const U3tNode* node, const U3tGrid* grid, U3tSums* sums
) noexcept nogil:
    """The same from the parent and its sums, which lie just before `node` and `sums`."""
    cdef unsigned board = BOARD_OF[node.move], view
    cdef unsigned before = pattern_at(&(node - 1).game, node.game.side, board)
    cdef size_t removed = net.shape_of[before]
    cdef size_t added = net.shape_of[before + 2 * TERNARY[1 << CELL_OF[node.move]]]
    cdef U3tStep step
    for view in range(2):
        step.before[view] = (sums - 1).views[view ^ 1]
        step.removed[view] = shape_row(net, removed ^ view, board)
        step.added[view] = shape_row(net, added ^ view, board)
    return finish_step(net, node, grid, &step, sums)


cdef inline int rate_moves(
    const U3tTables* net, const U3tNode* node, const U3tSums* sums, uint8_t* moves, int* logits
) noexcept nogil:
    """List a scored node's moves, each with the logarithm of its odds of being best, times 2^20."""
    cdef uint16_t features[81][IN_MOVE]
    cdef int count = describe_moves(node, net.state_of, moves, features[0])
    net.path.rate_moves(
        &net.contexts[context_of(&node.game)], <U3tMoveWeights*>net.moves, sums,
        features[0], count, logits,
    )
    return count


@cython.final
cdef class U3tNetwork:
    cdef Pages table_pages, row_pages
    cdef U3tTables* tables

    def __cinit__(self, bytes weights not None, str vectors=None):
        cdef size_t size = len(WEIGHTS_HEADER) + sizeof(StoredNetwork)
        cdef const StoredNetwork* stored = <StoredNetwork*>(<char*>weights + len(WEIGHTS_HEADER))
        if not weights.startswith(WEIGHTS_HEADER):
            raise ValueError(f"the weights do not start with {WEIGHTS_HEADER.decode()!r}")
        if <size_t>len(weights) != size:
            raise ValueError(f"the weights have {len(weights)} bytes, not {size}")
        paths = vector_paths()
        if vectors is not None and vectors not in paths:
            raise ValueError(f"this CPU has {', '.join(paths)}, and not {vectors!r}")
        cdef int path = len(paths) - 1 if vectors is None else paths.index(vectors)
        self.table_pages = Pages(sizeof(U3tTables))
        self.tables = <U3tTables*>self.table_pages.start
        self.tables.path = U3T_PATHS[path]
        read_layers(self.tables, stored, path == 0)
        shapes = find_shapes(self.tables)
        self.row_pages = Pages(SLOTS * len(shapes) * LANES * sizeof(int16_t))
        self.tables.rows = <int16_t*>self.row_pages.start
        fold_shapes(self.tables, shapes)

    def evaluate(self, U3t position not None):
        cdef U3tNode node
        cdef U3tSums sums
        position.check_going()
        start_node(&node, &position.game)
        return score_afresh(self.tables, &node, &sums)

    def expected(self, U3t position not None):
        return expected_result(self.evaluate(position))

    def other_outputs(self, U3t position not None):
        cdef uint8_t moves[81]
        cdef int logits[81]
        cdef U3tNode node
        cdef U3tSums sums
        position.check_going()
        start_node(&node, &position.game)
        score_afresh(self.tables, &node, &sums)
        cdef int count = rate_moves(self.tables, &node, &sums, moves, logits)
        return sums.outputs[1], sums.outputs[2], [logits[index] for index in range(count)]

    @property
    def vectors(self):
        return self.tables.path.name.decode()
