# The moves that threads are now searching, so that each can take other moves first. A claim that
# is lost or shared only costs time: a move that was put off is still searched.

cdef enum:
    CLAIMS = 4096


cdef inline uint64_t claim_of(uint64_t key, int move) noexcept nogil:
    return key ^ (move + 1) * 0x9E3779B97F4A7C15ULL


cdef inline bint take_claim(uint64_t* claims, uint64_t claim) noexcept nogil:
    """False if another thread has it."""
    if shared_read(&claims[claim % CLAIMS]) == claim:
        return False
    shared_write(&claims[claim % CLAIMS], claim)
    return True


cdef inline void drop_claim(uint64_t* claims, uint64_t claim) noexcept nogil:
    shared_write(&claims[claim % CLAIMS], 0)
