# The transposition table. Threads share it without locks: an entry is stored beside its key
# xored with it, so one that was torn by two writers matches no position.

cdef extern from * nogil:
    void prefetch "__builtin_prefetch"(const void* place)

cdef enum:
    AT_LEAST = 1
    AT_MOST = 2
    NO_MOVE = 255
    LAST_AGE = 65535
    PROVED_DEPTH = 255  # no deeper search could change the entry


cdef struct U3tEntry:
    int16_t score  # a win or loss is counted from this position
    uint8_t move
    uint8_t depth
    uint8_t bound  # 0 if there is no entry
    uint8_t effort  # how much it is worth keeping
    uint16_t age  # the run that stored it


cdef union U3tPacked:
    U3tEntry entry
    uint64_t bits


cdef struct U3tBucket:
    uint64_t checks[2]  # the first place keeps the costlier entry, the second the newer
    uint64_t entries[2]


cdef struct U3tTable:
    U3tBucket* buckets
    uint64_t count
    uint16_t age
    uint16_t cleared_at  # entries of this age or less count as absent


cdef inline U3tBucket* bucket_of(const U3tTable* table, uint64_t key) noexcept nogil:
    return table.buckets + ((key >> 32) * table.count >> 32)


cdef inline U3tEntry look_up(const U3tTable* table, uint64_t key) noexcept nogil:
    cdef U3tBucket* bucket = bucket_of(table, key)
    cdef uint64_t first = shared_read(&bucket.entries[0]), second = shared_read(&bucket.entries[1])
    cdef U3tPacked found
    found.bits = second if shared_read(&bucket.checks[1]) ^ second == key else 0
    found.bits = first if shared_read(&bucket.checks[0]) ^ first == key else found.bits
    found.bits = found.bits if found.entry.age > table.cleared_at else 0
    return found.entry


cdef inline int table_move(U3tEntry entry, const U3tBoard* game) noexcept nogil:
    """Two positions may share a key, and an illegal move would read outside the network."""
    if entry.bound and entry.move != NO_MOVE and is_legal(game, entry.move):
        return entry.move
    return NO_MOVE


cdef inline bint is_far_deeper(const U3tTable* table, U3tEntry entry, int depth) noexcept nogil:
    """Whether this run's entry is worth more than a guess from a search of this depth."""
    return entry.age == table.age and depth + 2 <= entry.depth < PROVED_DEPTH


cdef inline void store(U3tTable* table, uint64_t key, U3tEntry entry) noexcept nogil:
    cdef U3tBucket* bucket = bucket_of(table, key)
    cdef U3tPacked kept, fresh
    kept.bits = shared_read(&bucket.entries[0])
    fresh.entry = entry
    cdef int staleness = <uint8_t>(entry.age - kept.entry.age)
    cdef int place = (
        (shared_read(&bucket.checks[0]) ^ kept.bits != key)
        & (kept.entry.age > table.cleared_at)
        & (kept.entry.effort > entry.effort + 4 * staleness)
    )
    shared_write(&bucket.entries[place], fresh.bits)
    shared_write(&bucket.checks[place], fresh.bits ^ key)
