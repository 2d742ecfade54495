# A hash that is the same for games that go on alike, whatever their past.

cdef uint64_t bm_key(const BmState* state) noexcept nogil:
    cdef const BmPlayer* player
    cdef const BmBomb* bomb
    cdef BmCell cell
    cdef uint32_t index
    cdef uint64_t bombs = 0, key = bm_word(state.width, state.height, state.alive, state.rings)
    key = bm_fold(key, max(state.next_close - state.turn, 0))
    for index in range(state.width * state.height):
        cell = bm_cells(state)[index]
        if cell & BM_FLAME:
            cell = cell & 0xFF | bm_flame_turns(state, cell) << 8
        key = bm_fold(key, cell)
    for index in range(state.seats):
        player = &state.players[index]
        key = bm_fold(key, bm_word(state.said[index][0], state.said[index][1], 0, 0))
        if state.alive >> index & 1:
            key = bm_fold(key, bm_word(player.at, player.target, player.move, player.kick))
            key = bm_fold(key, bm_word(player.bombs, player.max_bombs, player.radius, 0))
    # A sum, since the order of the bombs makes no difference.
    for index in range(state.refilled, state.count):
        bomb = bm_bombs(state) + index
        if index >= state.exploded and bomb.at != BM_NOWHERE:
            bombs += mix64(
                bm_word(bomb.due - state.turn, bomb.at, bomb.radius, bomb.owner << 8 | bomb.sliding)
            )
        elif bomb.owner != BM_NOBODY:  # only its refill is left
            bombs += mix64(
                bm_word(bomb.due + state.rules.refill_time - state.turn, 0, 0, bomb.owner)
            )
    return mix64(key ^ bombs)
