# The core's own generator (SplitMix64), so that a seed gives the same game on every machine.

cimport cython
from libc.stdint cimport uint32_t, uint64_t


cdef inline uint64_t mix64(uint64_t bits) noexcept nogil:
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBULL
    return bits ^ (bits >> 31)


cdef inline uint64_t random_bits(uint64_t* state) noexcept nogil:
    state[0] += 0x9E3779B97F4A7C15ULL
    return mix64(state[0])


cdef inline uint32_t random_below(uint64_t* state, uint32_t bound) noexcept nogil:
    return <uint32_t>(((random_bits(state) >> 32) * bound) >> 32)


cdef inline uint64_t seed_state(object seed) except? 0:
    """Any Python integer is a seed; its low 64 bits count."""
    return mix64(<uint64_t>(seed & 0xFFFFFFFFFFFFFFFF))


@cython.final
cdef class Random:
    cdef uint64_t state

    def __init__(self, seed):
        self.state = seed_state(seed)

    def below(self, uint32_t bound):
        if bound == 0:
            raise ValueError("the bound must be at least 1")
        return random_below(&self.state, bound)
