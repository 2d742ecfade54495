# Words that search threads share. Relaxed order is enough on any CPU, because no such word
# vouches for other memory: it is a count, a deadline, or half of an entry that checks itself.

cdef extern from * nogil:
    """
    #define u3t_read(place) __atomic_load_n(place, __ATOMIC_RELAXED)
    #define u3t_write(place, value) __atomic_store_n(place, value, __ATOMIC_RELAXED)
    #define u3t_add(place, value) __atomic_add_fetch(place, value, __ATOMIC_RELAXED)
    """
    uint64_t shared_read "u3t_read"(const uint64_t* place)
    void shared_write "u3t_write"(uint64_t* place, uint64_t value)
    uint64_t shared_add "u3t_add"(uint64_t* place, uint64_t value)
