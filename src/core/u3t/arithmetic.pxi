# The network's integer arithmetic, which is in vectors/, once for each kind of CPU.

from libc.stdint cimport int8_t, int16_t, int32_t


cdef extern from "u3t/vectors/paths.h" nogil:
    enum:
        SECOND "U3T_SECOND"
        THIRD "U3T_THIRD"
        OUTPUTS "U3T_OUTPUTS"

    ctypedef struct U3tByteLayer:
        int32_t bias[SECOND]
        int16_t plain[SECOND][LANES]
        int8_t fours[LANES // 4][SECOND][4]

    ctypedef struct U3tHead:
        int32_t third_bias[THIRD]
        int16_t plain[THIRD][SECOND]
        int16_t pairs[SECOND // 2][THIRD][2]
        int16_t last[OUTPUTS][THIRD]
        int32_t last_bias[OUTPUTS]
        U3tByteLayer second

    ctypedef struct U3tSums:
        int16_t views[2][LANES]
        int32_t outputs[OUTPUTS]

    ctypedef struct U3tStep:
        const int16_t* before[2]
        const int16_t* removed[2]
        const int16_t* added[2]
        const int16_t* grid
        const int16_t* forced
        const int16_t* turn

    ctypedef struct U3tMoveWeights:
        pass

    ctypedef struct U3tPath:
        const char* name
        int32_t score(const U3tHead*, const U3tStep*, U3tSums*) noexcept nogil
        void rate_moves(
            const U3tByteLayer*, const U3tMoveWeights*, const U3tSums*, const uint16_t*, int, int*
        ) noexcept nogil

    const U3tPath* U3T_PATHS  # the portable one first, and the fastest last
    int u3t_path_count()
    void u3t_sum_rows(int16_t* sums, const int16_t** rows, int count)


cdef inline int clipped(int value, int low, int high) noexcept nogil:
    return min(max(value, low), high)


def vector_paths():
    return [U3T_PATHS[index].name.decode() for index in range(u3t_path_count())]
