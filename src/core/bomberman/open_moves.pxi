# Which moves the rules would accept, found by calling the code that accepts a move.

def bomberman_open_moves(Bomberman game not None, int seat):
    cdef BmState* state = game.state
    cdef int move
    if not bm_stands(state, game.checked_seat(seat)) or state.over:
        return []
    cdef BmState before = state[0]
    cdef bint accepted[BM_MOVES]
    for move in range(BM_MOVES):
        bm_accept_step(state, seat, move)
        accepted[move] = state.players[seat].move == move
    state[0] = before
    accepted[<int>BM_PLANT] = bm_can_plant(state, seat)
    return [move for move in range(BM_MOVES) if accepted[move]]
