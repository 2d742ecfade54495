# The network's integer arithmetic, for any CPU. vectors.h does the same with AVX2.

from libc.stdint cimport int8_t, int16_t, int32_t
from libc.string cimport memcpy, memset


cdef extern from "u3t/vectors.h" nogil:
    enum:
        SECOND "U3T_SECOND"
        THIRD "U3T_THIRD"

    ctypedef struct U3tHead:
        int8_t second[LANES // 4][SECOND][4]
        int32_t second_bias[SECOND]
        int16_t third[SECOND // 2][THIRD][2]
        int32_t third_bias[THIRD]
        int16_t last[THIRD]
        int32_t last_bias[8]

    ctypedef struct U3tStep:
        int16_t* sums
        const int16_t* before[2]
        const int16_t* removed[2]
        const int16_t* added[2]
        const int16_t* forced
        const int16_t* turn

    bint u3t_has_avx2()
    void u3t_sum_avx2(int16_t*, const int16_t**, int)
    int32_t u3t_output_avx2(const U3tHead*, const U3tStep*)


cdef inline void sum_rows(bint avx2, int16_t* sums, const int16_t** rows, int count) noexcept nogil:
    cdef int16_t total[LANES]
    cdef int row, lane
    if avx2:
        u3t_sum_avx2(sums, rows, count)
        return
    memset(total, 0, sizeof(total))
    for row in range(count):
        for lane in range(LANES):
            total[lane] += rows[row][lane]
    memcpy(sums, total, sizeof(total))


cdef inline int clipped(int value, int low, int high) noexcept nogil:
    return min(max(value, low), high)


cdef inline int16_t lane_product(int16_t left, int16_t right) noexcept nogil:
    return (clipped(left, 0, 1016) * clipped(right, 0, 1016) + 4096) >> 13


cdef int32_t portable_output(const U3tHead* head, const U3tStep* step) noexcept nogil:
    cdef int16_t lanes[2][LANES]
    cdef int16_t products[2][HALF]
    cdef int32_t second[SECOND]
    cdef int32_t third[THIRD]
    cdef int32_t output = head.last_bias[0]
    cdef const int16_t* inputs
    cdef int16_t even, odd
    cdef int view, lane, group, unit
    for view in range(2):
        for lane in range(LANES):
            lanes[view][lane] = (
                step.before[view][lane] - step.removed[view][lane] + step.added[view][lane]
            )
    memcpy(step.sums, lanes, sizeof(lanes))
    for lane in range(LANES):
        lanes[0][lane] += step.forced[lane] + step.turn[lane]
    for view in range(2):
        for lane in range(HALF):
            products[view][lane] = lane_product(lanes[view][lane], lanes[view][HALF + lane])

    memcpy(second, head.second_bias, sizeof(second))
    for group in range(LANES // 4):
        # Eight of the mover's products, then eight of the waiter's, as AVX2 packs them.
        inputs = &products[group >> 1 & 1][(group >> 2) * 8 + (group & 1) * 4]
        for unit in range(SECOND):
            for lane in range(4):
                second[unit] += inputs[lane] * head.second[group][unit][lane]

    memcpy(third, head.third_bias, sizeof(third))
    for group in range(SECOND // 2):
        even = clipped(second[2 * group] >> 3, 0, 1024)
        odd = clipped(second[2 * group + 1] >> 3, 0, 1024)
        for unit in range(THIRD):
            third[unit] += even * head.third[group][unit][0] + odd * head.third[group][unit][1]

    for unit in range(THIRD):
        output += clipped(third[unit] >> 10, 0, 1024) * head.last[unit]
    return output


def has_avx2():
    return u3t_has_avx2()
