# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True
# cython: initializedcheck=False, auto_pickle=False
"""The loops of training that numpy would make slow. They trust the trainer's array shapes."""

from libc.math cimport expf, sqrtf
from libc.string cimport memcpy, memset

import mmap

import numpy as np

include "../src/core/random.pxi"
include "../src/core/u3t/board.pxi"
include "../src/core/u3t/node.pxi"
include "../src/core/u3t/features.pxi"

cdef extern from *:
    "typedef float Eight __attribute__((vector_size(32), aligned(4), may_alias));"
    ctypedef float Eight  # floats that are added as one

cdef enum:
    HALF = LANES // 2  # each lane of the first half is multiplied by its twin in the second
    VECTORS = LANES >> 3
    MOVE_LANES = 32
    MOST_MOVE_LANE = 4
    GROUPS = SLOTS + 1  # the last has the features of the grid and the turn

LAYOUT = {
    "lanes": LANES,
    "features": FEATURES,
    "slot_features": SLOT_FEATURES,
    "heads": HEADS,
    "contexts": CONTEXTS,
    "move_features": MOVE_FEATURES,
    "board_states": slice(BOARD_STATE, SLOT_FEATURES),
}


cdef struct Described:
    uint16_t features[IN_GRID + 1]
    uint16_t count


cdef struct View:
    Described groups[GROUPS]


cdef Described DESCRIBED[PATTERNS]
cdef uint8_t PATTERN_STATES[PATTERNS]
cdef uint8_t TURNED_CELL[8][10]  # by symmetry; FREE stays FREE
cdef uint16_t TURNED[8][512]


cdef void fill_tables():
    cdef int own, other, symmetry, cell, row, column
    cdef Described* pattern
    for own in range(512):
        for other in range(512):
            if not own & other:
                PATTERN_STATES[pattern_of(own, other)] = board_state(own, other)
                pattern = &DESCRIBED[pattern_of(own, other)]
                pattern.count = slot_features(own, other, pattern.features)
    for symmetry in range(8):
        TURNED_CELL[symmetry][<int>FREE] = FREE
        for cell in range(9):
            row = 2 - cell // 3 if symmetry & 1 else cell // 3
            column = 2 - cell % 3 if symmetry & 2 else cell % 3
            TURNED_CELL[symmetry][cell] = column * 3 + row if symmetry & 4 else row * 3 + column
            for own in range(512):
                TURNED[symmetry][own] |= (own >> cell & 1) << TURNED_CELL[symmetry][cell]


fill_tables()


def replay(const uint8_t[::1] moves, bint codingame):
    """The position before each move of a game, as a row of bytes."""
    cdef U3tBoard game
    cdef int index
    positions = np.empty((len(moves), sizeof(U3tBoard)), np.uint8)
    cdef uint8_t[:, ::1] rows = positions
    memset(&game, 0, sizeof(game))
    game.forced, game.state, game.codingame = FREE, GOING, codingame
    for index in range(len(moves)):
        memcpy(&rows[index, 0], &game, sizeof(game))
        u3t_play(&game, BOARD_OF[moves[index]], CELL_OF[moves[index]])
    return positions


cdef U3tBoard turned(const U3tBoard* game, int symmetry) noexcept nogil:
    cdef U3tBoard image = game[0]
    cdef const uint16_t* masks = TURNED[symmetry]
    cdef int side, board
    for side in range(2):
        image.won[side] = masks[game.won[side]]
        for board in range(9):
            image.marks[side][TURNED_CELL[symmetry][board]] = masks[game.marks[side][board]]
    image.closed = masks[game.closed]
    image.forced = TURNED_CELL[symmetry][game.forced]
    return image


cdef void describe_view(const U3tNode* node, int side, View* view) noexcept nogil:
    cdef int board
    for board in range(9):
        view.groups[board] = DESCRIBED[pattern_at(&node.game, side, board)]
    view.groups[<int>FORCED_SLOT].count = 0
    cdef Described* rest = &view.groups[<int>SLOTS]
    grid_features(&node.game, side, rest.features)
    rest.count = IN_GRID
    if side == node.game.side:
        view.groups[<int>FORCED_SLOT] = DESCRIBED[forced_pattern(&node.game)]
        rest.features[<int>IN_GRID] = turn_feature(node)
        rest.count += 1


cdef inline float unit(float value) noexcept nogil:
    return min(max(value, <float>0), <float>1)


cdef inline void gather(float* sums, const float* rows, const Described* group) noexcept nogil:
    cdef Eight total[VECTORS]
    cdef const Eight* row
    cdef int index, lane
    for lane in range(VECTORS):
        total[lane] = (<Eight*>sums)[lane]
    for index in range(group.count):
        row = <const Eight*>(rows + group.features[index] * LANES)
        for lane in range(VECTORS):
            total[lane] += row[lane]
    for lane in range(VECTORS):
        (<Eight*>sums)[lane] = total[lane]


cdef inline void scatter(const float* change, float* rows, const Described* group) noexcept nogil:
    cdef Eight held[VECTORS]
    cdef Eight* row
    cdef int index, lane
    for lane in range(VECTORS):
        held[lane] = (<const Eight*>change)[lane]
    for index in range(group.count):
        row = <Eight*>(rows + group.features[index] * LANES)
        for lane in range(VECTORS):
            row[lane] += held[lane]


def aligned_zeros(size):
    """Rows that start on cache lines are summed much faster."""
    return np.frombuffer(mmap.mmap(-1, 4 * size), np.float32)


cdef class FirstLayer:
    """Sums the rows of a batch's features in both views, and multiplies the lanes in pairs.

    The loops take a block of views through one slot at a time, whose rows then stay in cache.
    """

    cdef uint8_t[:, ::1] views  # two to a position, the mover's first
    cdef uint8_t[:, ::1] nodes
    cdef float[:, ::1] sums
    cdef readonly object products, heads, contexts

    def __init__(self, int batch):
        self.views = np.empty((2 * batch, sizeof(View)), np.uint8)
        self.sums = aligned_zeros(2 * batch * LANES).reshape(-1, LANES)
        self.products = aligned_zeros(batch * LANES).reshape(-1, LANES)
        self.nodes = np.empty((batch, sizeof(U3tNode)), np.uint8)
        self.heads, self.contexts = np.empty((2, batch), np.uint8)

    def forward(
        self,
        const float[:, ::1] weights,
        const uint8_t[:, ::1] positions,
        const uint8_t[::1] symmetries,
    ):
        cdef float[:, ::1] products = self.products.reshape(-1, HALF), sums = self.sums
        cdef uint8_t[::1] heads = self.heads, contexts = self.contexts
        cdef U3tNode* node
        cdef View* views = <View*>&self.views[0, 0]
        cdef U3tBoard game
        cdef int count = len(sums), start, end, group, view, lane
        for start in range(0, count, 256):
            end = min(start + 256, count)
            for view in range(start, end, 2):
                game = turned(<const U3tBoard*>&positions[view // 2, 0], symmetries[view // 2])
                heads[view // 2], contexts[view // 2] = head_of(&game), context_of(&game)
                node = <U3tNode*>&self.nodes[view // 2, 0]
                start_node(node, &game)
                describe_view(node, game.side, &views[view])
                describe_view(node, game.side ^ 1, &views[view + 1])
            memset(&sums[start, 0], 0, (end - start) * LANES * sizeof(float))
            for group in range(GROUPS):
                for view in range(start, end):
                    gather(
                        &sums[view, 0],
                        &weights[group % SLOTS * SLOT_FEATURES, 0],
                        &views[view].groups[group],
                    )
            for view in range(start, end):
                for lane in range(HALF):
                    products[view, lane] = unit(sums[view, lane]) * unit(sums[view, HALF + lane])
        return self.products

    def backward(self, product_gradients, float[:, ::1] gradients):
        """Overwrite `gradients` with those of the weights, and the sums with their own."""
        cdef const float[:, ::1] incoming = product_gradients.reshape(-1, HALF)
        cdef float[:, ::1] sums = self.sums
        cdef View* views = <View*>&self.views[0, 0]
        cdef float left, right, change
        cdef int count = len(sums), start, end, group, view, lane
        memset(&gradients[0, 0], 0, FEATURES * LANES * sizeof(float))
        for start in range(0, count, 256):
            end = min(start + 256, count)
            for view in range(start, end):
                for lane in range(HALF):
                    left, right = unit(sums[view, lane]), unit(sums[view, HALF + lane])
                    change = incoming[view, lane]
                    sums[view, lane] = change * right * <float>((left > 0) & (left < 1))
                    sums[view, HALF + lane] = change * left * <float>((right > 0) & (right < 1))
            for group in range(GROUPS):
                for view in range(start, end):
                    scatter(
                        &sums[view, 0],
                        &gradients[group % SLOTS * SLOT_FEATURES, 0],
                        &views[view].groups[group],
                    )


cdef class MoveLayer:
    """Rates each legal move of the positions that a FirstLayer has just seen.

    Row 0 of the weights is the last layer's, and a row for each move feature follows.
    """

    cdef const float[:, ::1] weights
    cdef float[:, ::1] gradients
    cdef uint8_t moves[81]
    cdef uint16_t features[81][IN_MOVE]
    cdef float units[81][MOVE_LANES]
    cdef float chances[81]

    def __init__(self, weights, gradients):
        self.weights, self.gradients = weights, gradients

    cdef int rate(self, const U3tNode* node, const float* context) noexcept:
        cdef int count = describe_moves(node, PATTERN_STATES, self.moves, self.features[0])
        cdef int index, feature, lane
        cdef float units[MOVE_LANES]
        cdef float logit, total = 0
        cdef const float* row
        for index in range(count):
            memcpy(units, context, sizeof(units))
            for feature in range(IN_MOVE):
                row = &self.weights[1 + self.features[index][feature], 0]
                for lane in range(MOVE_LANES):
                    units[lane] += row[lane]
            logit, row = 0, &self.weights[0, 0]
            for lane in range(MOVE_LANES):
                self.units[index][lane] = min(max(units[lane], <float>0), <float>MOST_MOVE_LANE)
                logit += self.units[index][lane] * row[lane]
            self.chances[index] = expf(min(max(logit, <float>-60), <float>60))
            total += self.chances[index]
        for index in range(count):
            self.chances[index] /= total
        return count

    cdef void correct(self, int index, float error, float* context) noexcept:
        """Add the gradients of one move's logit, times `error`."""
        cdef float changes[MOVE_LANES]
        cdef float value
        cdef float* row = &self.gradients[0, 0]
        cdef const float* last = &self.weights[0, 0]
        cdef int feature, lane
        for lane in range(MOVE_LANES):
            value = self.units[index][lane]
            changes[lane] = error * last[lane] * <float>((value > 0) & (value < MOST_MOVE_LANE))
        for lane in range(MOVE_LANES):
            row[lane] += error * self.units[index][lane]
        for lane in range(MOVE_LANES):
            context[lane] += changes[lane]
        for feature in range(IN_MOVE):
            row = &self.gradients[1 + self.features[index][feature], 0]
            for lane in range(MOVE_LANES):
                row[lane] += changes[lane]

    def learn(
        self,
        FirstLayer first,
        float[:, ::1] contexts,
        const uint8_t[::1] best_moves,
        const uint8_t[::1] symmetries,
        float share,
    ):
        """Give each best move's chance, and the gradients of `share` times the cross-entropy.

        Those of the weights overwrite `gradients`, and those of the contexts, `contexts`.
        """
        cdef float[::1] found = np.empty(len(contexts), np.float32)
        cdef const uint8_t* cells
        cdef int place, index, count, best
        self.gradients[:] = 0
        for place in range(len(contexts)):
            cells, best = TURNED_CELL[symmetries[place]], best_moves[place]
            best = cells[BOARD_OF[best]] * 9 + cells[CELL_OF[best]]
            count = self.rate(<U3tNode*>&first.nodes[place, 0], &contexts[place, 0])
            memset(&contexts[place, 0], 0, MOVE_LANES * sizeof(float))
            for index in range(count):
                if self.moves[index] == best:
                    found[place] = self.chances[index]
                    self.chances[index] -= 1
                self.correct(index, share * self.chances[index], &contexts[place, 0])
        return np.asarray(found)


def adam(float[::1] gradients, float[::1] means, float[::1] squares, int step):
    """Update the moments, and replace each gradient by its step of about unit size."""
    cdef float share = max(1.0 / step, 0.01), gradient
    cdef Py_ssize_t index
    for index in range(gradients.shape[0]):
        # The tiny term keeps the moments of idle weights from becoming slow subnormal numbers.
        gradient = gradients[index] + <float>1e-15
        means[index] += (gradient - means[index]) * <float>0.07
        squares[index] += (gradient * gradient - squares[index]) * share
        gradients[index] = means[index] / (sqrtf(squares[index]) + <float>1e-7)
