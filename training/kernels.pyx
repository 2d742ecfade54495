# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True
# cython: initializedcheck=False, auto_pickle=False
"""The loops of training that numpy would make slow. They trust the trainer's array shapes."""

from libc.math cimport sqrtf
from libc.string cimport memcpy, memset

import mmap

import numpy as np

include "../src/core/random.pxi"
include "../src/core/u3t/board.pxi"
include "../src/core/u3t/features.pxi"

cdef extern from *:
    "typedef float Eight __attribute__((vector_size(32), aligned(4), may_alias));"
    ctypedef float Eight  # floats that are added as one

cdef enum:
    VECTORS = LANES >> 3
    GROUPS = SLOTS + 1  # the last has the features of the grid and the turn

LAYOUT = {
    "lanes": LANES,
    "features": FEATURES,
    "slot_features": SLOT_FEATURES,
    "board_states": slice(BOARD_STATE, SLOT_FEATURES),
}


cdef struct Described:
    uint16_t features[MOST_IN_GRID + 1]
    uint16_t count


cdef struct View:
    Described groups[GROUPS]


cdef Described PATTERNS[19683]
cdef uint8_t TURNED_CELL[8][10]  # by symmetry; FREE stays FREE
cdef uint16_t TURNED[8][512]


cdef void fill_tables():
    cdef int own, other, symmetry, cell, row, column
    cdef Described* pattern
    for own in range(512):
        for other in range(512):
            if not own & other:
                pattern = &PATTERNS[TERNARY[own] + 2 * TERNARY[other]]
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


cdef inline const Described* described(unsigned own, unsigned other) noexcept nogil:
    return &PATTERNS[TERNARY[own] + 2 * TERNARY[other]]


cdef void describe_view(const U3tBoard* game, int side, View* view) noexcept nogil:
    cdef const uint16_t* own = game.marks[side]
    cdef const uint16_t* other = game.marks[side ^ 1]
    cdef uint16_t takeable[2]
    cdef int board
    for board in range(9):
        view.groups[board] = described(own[board], other[board])[0]
    view.groups[<int>FORCED_SLOT].count = 0
    cdef Described* rest = &view.groups[<int>SLOTS]
    rest.count = grid_features(game, side, rest.features)
    if side == game.side:
        view.groups[<int>FORCED_SLOT] = (
            described(NINE, 0) if game.forced == FREE
            else described(own[game.forced], other[game.forced])
        )[0]
        takeable[0], takeable[1] = takeable_boards(game, 0), takeable_boards(game, 1)
        rest.features[rest.count] = turn_feature(game, takeable)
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
    cdef float[:, ::1] sums
    cdef readonly object products, scorings

    def __init__(self, int batch):
        self.views = np.empty((2 * batch, sizeof(View)), np.uint8)
        self.sums = aligned_zeros(2 * batch * LANES).reshape(-1, LANES)
        self.products = aligned_zeros(batch * LANES).reshape(-1, LANES)
        self.scorings = np.empty(batch, np.uint8)

    def forward(
        self,
        const float[:, ::1] weights,
        const uint8_t[:, ::1] positions,
        const uint8_t[::1] symmetries,
    ):
        cdef float[:, ::1] products = self.products.reshape(-1, HALF), sums = self.sums
        cdef uint8_t[::1] scorings = self.scorings
        cdef View* views = <View*>&self.views[0, 0]
        cdef U3tBoard game
        cdef int count = len(sums), start, end, group, view, lane
        for start in range(0, count, 256):
            end = min(start + 256, count)
            for view in range(start, end, 2):
                game = turned(<const U3tBoard*>&positions[view // 2, 0], symmetries[view // 2])
                scorings[view // 2] = game.codingame
                describe_view(&game, game.side, &views[view])
                describe_view(&game, game.side ^ 1, &views[view + 1])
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
