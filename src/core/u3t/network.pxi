# The network: reading its weights, and scoring a node from sums that follow the moves.

cimport cython
from libc.math cimport tanh


cdef enum:
    PATTERNS = 19683  # 3 ** 9
    SCORE_UNIT = 512  # a score is this times the inverse tanh of the expected result
    MOST_GUESSED = 8000

cdef bytes WEIGHTS_HEADER = b"bomber u3t net 1"


cdef inline double expected_result(int score) noexcept nogil:
    return tanh(<double>score / SCORE_UNIT)


cdef struct U3tWeights:
    U3tHead heads[2]  # by scoring
    int16_t features[FEATURES][LANES]


cdef struct U3tSums:
    int16_t views[2][LANES]  # the mover's and the waiter's, leaving out the turn


cdef struct U3tTables:
    U3tWeights weights
    # Patterns with the same features are one shape. Swapping the sides flips its lowest bit.
    uint16_t shape_of[PATTERNS]
    bint avx2
    int16_t* rows  # the sum of a shape's features in each slot; see shape_row


cdef inline size_t shape_at(
    const U3tTables* net, const U3tBoard* game, unsigned side, unsigned board
) noexcept nogil:
    return net.shape_of[TERNARY[game.marks[side][board]] + 2 * TERNARY[game.marks[side ^ 1][board]]]


cdef inline int16_t* shape_row(const U3tTables* net, size_t shape, size_t slot) noexcept nogil:
    """The two views of a board are used together, so they lie side by side."""
    return net.rows + ((shape & ~1) * SLOTS + 2 * slot + (shape & 1)) * LANES


cdef inline int finish_step(
    const U3tTables* net, const U3tNode* node, U3tStep* step
) noexcept nogil:
    cdef const U3tBoard* game = &node.game
    cdef const U3tHead* head = &net.weights.heads[game.codingame]
    cdef size_t shape = net.shape_of[TERNARY[NINE]]  # a free move is seen as a closed board
    if game.forced != FREE:
        shape = shape_at(net, game, game.side, game.forced)
    step.forced = shape_row(net, shape, FORCED_SLOT)
    step.turn = net.weights.features[turn_feature(game, node.takeable)]
    cdef int output = u3t_output_avx2(head, step) if net.avx2 else portable_output(head, step)
    return clipped(output >> 11, -MOST_GUESSED, MOST_GUESSED)


cdef int score_afresh(const U3tTables* net, const U3tNode* node, U3tSums* sums) noexcept nogil:
    """Fill `sums`, and give the network's score for the side to move."""
    cdef const int16_t* rows[2][9 + MOST_IN_GRID]
    cdef uint16_t features[MOST_IN_GRID]
    cdef U3tStep step
    cdef int view, index, count
    cdef size_t shape
    for index in range(9):
        shape = shape_at(net, &node.game, node.game.side, index)
        rows[0][index] = shape_row(net, shape, index)
        rows[1][index] = shape_row(net, shape ^ 1, index)
    for view in range(2):
        count = grid_features(&node.game, node.game.side ^ view, features)
        for index in range(count):
            rows[view][9 + index] = net.weights.features[features[index]]
        sum_rows(net.avx2, sums.views[view], rows[view], 9 + count)
        step.before[view] = step.removed[view] = step.added[view] = sums.views[view]
    step.sums = sums.views[0]
    return finish_step(net, node, &step)


cdef inline int score_child(
    const U3tTables* net, const U3tNode* parent, const U3tNode* node, U3tSums* sums
) noexcept nogil:
    """The same from the parent's sums, which lie just before `sums`."""
    if node.game.closed != parent.game.closed:
        return score_afresh(net, node, sums)
    cdef unsigned board = BOARD_OF[node.move], view
    cdef size_t removed = shape_at(net, &parent.game, node.game.side, board)
    cdef size_t added = shape_at(net, &node.game, node.game.side, board)
    cdef U3tStep step
    for view in range(2):
        step.before[view] = (sums - 1).views[view ^ 1]
        step.removed[view] = shape_row(net, removed ^ view, board)
        step.added[view] = shape_row(net, added ^ view, board)
    step.sums = sums.views[0]
    return finish_step(net, node, &step)


cdef bytes shape_features(unsigned own, unsigned other):
    cdef uint16_t features[MOST_IN_SLOT]
    return (<char*>features)[:2 * slot_features(own, other, features)]


cdef list find_shapes(U3tTables* net):
    """Fill `shape_of`, and give each shape's features."""
    cdef unsigned own, other, number
    cdef dict numbers = {}
    cdef list shapes = []
    for own in range(512):
        for other in range(own + 1):
            if own & other:
                continue
            shape = shape_features(own, other)
            if shape not in numbers:
                twin = shape_features(other, own)
                numbers[twin], numbers[shape] = len(shapes) + 1, len(shapes)
                shapes += shape, twin
            number = numbers[shape]
            net.shape_of[TERNARY[own] + 2 * TERNARY[other]] = number
            net.shape_of[TERNARY[other] + 2 * TERNARY[own]] = number ^ 1
    return shapes


cdef void fold_shape(U3tTables* net, int shape, const uint16_t* features, int count) noexcept:
    cdef const int16_t* rows[MOST_IN_SLOT]
    cdef int slot, index
    for slot in range(SLOTS):
        for index in range(count):
            rows[index] = net.weights.features[slot * SLOT_FEATURES + features[index]]
        sum_rows(net.avx2, shape_row(net, shape, slot), rows, count)


@cython.final
cdef class U3tNetwork:
    cdef Pages table_pages, row_pages
    cdef U3tTables* tables

    def __cinit__(self, bytes weights not None, bint portable=False):
        cdef size_t size = len(WEIGHTS_HEADER) + sizeof(U3tWeights), index
        cdef const int8_t* second
        cdef bytes shape
        if not weights.startswith(WEIGHTS_HEADER):
            raise ValueError(f"the weights do not start with {WEIGHTS_HEADER.decode()!r}")
        if <size_t>len(weights) != size:
            raise ValueError(f"the weights have {len(weights)} bytes, not {size}")
        self.table_pages = Pages(sizeof(U3tTables))
        self.tables = <U3tTables*>self.table_pages.start
        self.tables.avx2 = u3t_has_avx2() and not portable
        memcpy(&self.tables.weights, <char*>weights + len(WEIGHTS_HEADER), sizeof(U3tWeights))
        for rules in range(2):
            second = <int8_t*>self.tables.weights.heads[rules].second
            for index in range(<size_t>LANES * SECOND):
                if abs(second[index]) > 65:  # four products must fit in 16 bits
                    raise ValueError("a weight of the second layer is outside -65 to 65")

        shapes = find_shapes(self.tables)
        self.row_pages = Pages(SLOTS * len(shapes) * LANES * sizeof(int16_t))
        self.tables.rows = <int16_t*>self.row_pages.start
        for index, shape in enumerate(shapes):
            fold_shape(self.tables, index, <uint16_t*><char*>shape, len(shape) // 2)

    def evaluate(self, U3t position not None):
        cdef U3tNode node
        cdef U3tSums sums
        position.check_going()
        start_node(&node, &position.game)
        return score_afresh(self.tables, &node, &sums)

    def expected(self, U3t position not None):
        return expected_result(self.evaluate(position))

    @property
    def vectors(self):
        return "avx2" if self.tables.avx2 else "portable"
