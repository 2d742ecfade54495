# One turn under any rules, and how the game stands. docs/rules.md gives the order in words.

cdef void bm_step(BmState* state, const uint8_t* moves) noexcept nogil:
    """Play a turn. `moves` has BM_SEATS entries, each below BM_MOVES."""
    state.turn += 1
    bm_end_flames(state)
    if not state.rules.delayed_moves:
        bm_accept(state, moves)
    bm_make_moves(state)
    if state.exploded < state.count and bm_bombs(state)[state.exploded].due <= state.turn:
        bm_explode(state)
    bm_refill(state)
    if state.turn == state.next_close:
        bm_close_ring(state)
    if state.rules.delayed_moves:
        bm_accept(state, moves)


cdef int32_t bm_lasted(const BmState* state, int seat) noexcept nogil:
    """The turn when the last of the seat's team died, or one beyond the present."""
    cdef int mate, team = bm_team(state, seat)
    cdef int32_t lasted = 0
    if state.alive & team:
        return state.turn + 1
    for mate in range(BM_SEATS):
        if team >> mate & 1:
            lasted = max(lasted, state.players[mate].died)
    return lasted


cdef int bm_rank(const BmState* state, int seat) noexcept nogil:
    """One more than the number of seats that outlasted this one."""
    cdef int other, rank = 1
    for other in range(state.seats):
        rank += bm_lasted(state, other) > bm_lasted(state, seat)
    return rank


cdef inline uint64_t bm_fold(uint64_t digest, uint64_t word) noexcept nogil:
    digest = (digest ^ word) * 0x9E3779B97F4A7C15ULL
    return digest ^ digest >> 32


cdef uint32_t bm_digest(const BmState* state) noexcept nogil:
    """Made of values, not of bytes, so it is the same on every machine. Replays store it."""
    cdef const BmCell* cells = bm_cells(state)
    cdef const BmPlayer* player
    cdef const BmBomb* bomb
    cdef uint64_t bombs = 0, digest = bm_fold(state.turn, state.alive << 8 | state.height)
    cdef uint32_t index
    for index in range((state.width * state.height + 3) // 4):
        digest = bm_fold(digest, bm_word(cells[0], cells[1], cells[2], cells[3]))
        cells += 4
    for index in range(state.seats):
        player = &state.players[index]
        digest = bm_fold(digest, bm_word(player.at, player.last, player.move, player.kick))
        digest = bm_fold(digest, bm_word(player.bombs, player.max_bombs, player.radius, 0))
    for index in range(state.exploded, state.count):
        bomb = bm_bombs(state) + index
        bombs += mix64(
            bm_word(bomb.due - state.turn, bomb.at, bomb.radius, bomb.owner << 8 | bomb.sliding)
        )
    return <uint32_t>mix64(digest ^ bombs)
