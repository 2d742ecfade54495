# The time, for the searches of both games.

from libc.stdint cimport uint64_t

cdef uint64_t NEVER = 0xFFFFFFFFFFFFFFFFULL  # in place of a deadline, or of a number of nodes


cdef uint64_t deadline_after(double ms) except? 0:
    if not ms >= 0:
        raise ValueError(f"a time limit must be 0 or more, not {ms}")
    return now_ns() + <uint64_t>(ms * 1e6) if 0 < ms < 1e12 else NEVER
