# One turn under any rules, and how the game stands. docs/rules.md gives the order in words.

cdef inline void bm_begin_turn(BmState* state) noexcept nogil:
    state.turn += 1
    state.planted = state.collected = state.kicked = state.bounced = 0
    bm_end_flames(state)


cdef inline void bm_end_turn(BmState* state) noexcept nogil:
    if state.exploded < state.count and bm_bombs(state)[state.exploded].due <= state.turn:
        bm_explode(state)
    bm_refill(state)
    if state.turn == state.next_close:
        bm_close_ring(state)


cdef void bm_step(BmState* state, const uint8_t* moves) noexcept nogil:
    """Play a turn. `moves` has BM_SEATS entries, each below BM_MOVES."""
    bm_begin_turn(state)
    if not state.rules.delayed_moves:
        bm_accept(state, moves)
    bm_make_moves(state)
    bm_end_turn(state)
    if state.rules.delayed_moves:
        bm_accept(state, moves)


cdef inline void bm_let_bombs_tick(BmState* state) noexcept nogil:
    """A quicker bm_step, for a turn in which no player or bomb moves or is about to."""
    bm_begin_turn(state)
    bm_end_turn(state)


cdef inline int bm_action_size(const BmState* state) noexcept nogil:
    """An action is a move, and with the radio two words after it."""
    return 3 if state.rules.radio else 1


cdef inline void bm_play(BmState* state, const uint8_t* actions) noexcept nogil:
    """Play a turn from each seat's action, whose parts are in range."""
    cdef uint8_t moves[BM_SEATS]
    cdef int seat, size = bm_action_size(state)
    for seat in range(BM_SEATS):
        moves[seat] = actions[seat * size] if seat < state.seats else BM_STAY
    bm_step(state, moves)
    for seat in range(state.seats if state.rules.radio else 0):
        bm_say(state, seat, actions[seat * size + 1], actions[seat * size + 2])


cdef inline void bm_say(BmState* state, int seat, int first, int second) noexcept nogil:
    cdef int is_heard = state.alive >> seat & 1
    state.said[seat][0], state.said[seat][1] = first * is_heard, second * is_heard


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
    cdef uint32_t index, said
    for index in range((state.width * state.height + 3) // 4):
        digest = bm_fold(digest, bm_word(cells[0], cells[1], cells[2], cells[3]))
        cells += 4
    for index in range(state.seats):
        player = &state.players[index]
        digest = bm_fold(digest, bm_word(player.at, player.last, player.move, player.kick))
        said = state.said[index][0] << 8 | state.said[index][1]
        digest = bm_fold(digest, bm_word(player.bombs, player.max_bombs, player.radius, said))
    for index in range(state.exploded, state.count):
        bomb = bm_bombs(state) + index
        bombs += mix64(
            bm_word(bomb.due - state.turn, bomb.at, bomb.radius, bomb.owner << 8 | bomb.sliding)
        )
    return <uint32_t>mix64(digest ^ bombs)
