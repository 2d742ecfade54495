# When a search must end.

cimport cython


cdef enum:
    NODES_PER_CHECK = 1024


cdef struct U3tDeadlines:  # in the nanoseconds of now_ns
    uint64_t soft  # no iteration starts after this
    uint64_t hard


cdef struct U3tLimits:  # shared by the threads of one run
    U3tDeadlines own
    const uint64_t* stop  # the deadline of the caller's U3tStop
    uint64_t started
    uint64_t most_nodes
    uint64_t nodes_per_second  # 0 for any speed
    uint64_t nodes  # as far as the threads have reported them


cdef inline bint past_hard(const U3tLimits* limits, uint64_t now) noexcept nogil:
    return now >= min(shared_read(&limits.own.hard), shared_read(limits.stop))


cdef inline bint past_soft(const U3tLimits* limits, uint64_t now) noexcept nogil:
    return past_hard(limits, now) or now >= limits.own.soft


cdef uint64_t next_allowance(U3tLimits* limits, uint64_t searched) noexcept nogil:
    """Report nodes, wait if they came too fast, and learn how many more may be searched."""
    cdef uint64_t nodes = shared_add(&limits.nodes, searched), now = now_ns()
    cdef uint64_t allowance = NODES_PER_CHECK, speed = limits.nodes_per_second
    if speed:
        allowance = min(allowance, speed // 1000 + 1)
        while nodes * 1e9 > <double>(now - limits.started) * speed and not past_hard(limits, now):
            sleep_a_millisecond()
            now = now_ns()
    if nodes >= limits.most_nodes or past_hard(limits, now):
        return 0
    return min(allowance, limits.most_nodes - nodes)


@cython.final
cdef class U3tStop:
    cdef uint64_t deadline

    def __cinit__(self):
        self.deadline = NEVER

    def set(self):
        shared_write(&self.deadline, 0)

    def is_set(self):
        return self.deadline != NEVER
