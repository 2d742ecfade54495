# Random play, which measures the step.

cdef inline void bm_random_moves(uint8_t* moves, uint64_t* random) noexcept nogil:
    cdef uint64_t bits = random_bits(random)
    cdef int seat
    for seat in range(BM_SEATS):
        moves[seat] = (bits >> 16 * seat & 0xFFFF) * BM_MOVES >> 16


def bomberman_playouts(games, seed, int max_turns):
    cdef uint64_t turns = 0, random = seed_state(seed)
    cdef uint8_t moves[BM_SEATS]
    cdef Bomberman game
    cdef BmState* state
    for game in games:
        if game is None:
            raise TypeError("None is not a game")
        state = game.state
        while not state.over and state.turn < max_turns:
            bm_random_moves(moves, &random)
            bm_step(state, moves)
            turns += 1
    return turns
