# Which of a seat's moves are open, and which are safe, as a bit for each.

cdef inline int bm_open_moves(const BmState* state, int seat) noexcept nogil:
    cdef int move, moves = 1 << BM_STAY | bm_can_plant(state, seat) << BM_PLANT
    for move in range(BM_UP, BM_PLANT):
        moves |= (bm_way_ahead(state, seat, state.offsets[move]) != BM_BLOCKED) << move
    return moves


cdef inline int bm_legal_moves(const BmState* state, int seat, BmState* room) noexcept nogil:
    """A delayed move is judged after the pending one. `room` must hold a view."""
    cdef uint8_t stays[BM_SEATS]
    if state.rules.delayed_moves and bm_stands(state, seat):
        memset(stays, BM_STAY, BM_SEATS)
        bm_view(room, state, seat)
        bm_step(room, stays)
        state = room
    return bm_open_moves(state, seat) if bm_stands(state, seat) else 1 << BM_STAY


cdef int bm_safe_moves(
    BotOutlook* outlook, const BmState* state, int seat, int legal
) noexcept nogil:
    """Those of `legal` that pass the bots' survival check, or all of them if none does."""
    if not bm_stands(state, seat):
        return legal
    bot_take_outlook(outlook, state, seat, True)
    cdef const BmState* ahead = &outlook.game.state
    cdef int moves = bot_safe_moves(&outlook.forecast, ahead, seat)
    if moves & 1 << BM_STAY and legal & 1 << BM_PLANT:
        if not bot_doomed_by_bomb(&outlook.scene, &outlook.game, &outlook.forecast) >> seat & 1:
            moves |= 1 << BM_PLANT
    return moves & legal if moves & legal else legal


def bomberman_open_moves(Bomberman game not None, int seat):
    if not bm_stands(game.state, game.checked_seat(seat)) or game.state.over:
        return []
    cdef int move, moves = bm_open_moves(game.state, seat)
    return [move for move in range(BM_MOVES) if moves >> move & 1]


def bomberman_mask(Bomberman game not None, int seat, bint safe):
    cdef Bomberman room = game.view(seat)
    cdef BotOutlook outlook
    cdef int move, moves = bm_legal_moves(game.state, seat, room.state)
    outlook.suits_all = False
    if safe:
        moves = bm_safe_moves(&outlook, game.state, seat, moves)
    return [<bint>(moves >> move & 1) for move in range(BM_MOVES)]
