# A position as one side sees it, in planes of 81 bytes that are indexed by move.

cdef enum:  # named in games/u3t/env/episodes.py
    PLANE_OWN, PLANE_OTHER, PLANE_OWN_BOARD, PLANE_OTHER_BOARD, PLANE_FULL_BOARD, PLANE_LEGAL
    U3T_PLANES


cdef void draw_position(uint8_t* planes, const U3tBoard* game, int side) noexcept nogil:
    cdef int board, plane
    cdef unsigned full = game.closed & ~(game.won[0] | game.won[1])
    cdef unsigned playable = playable_boards(game)
    cdef unsigned masks[U3T_PLANES]
    if game.state != GOING or game.side != side:
        playable = 0
    for board in range(9):
        masks[:] = [
            game.marks[side][board],
            game.marks[side ^ 1][board],
            NINE * (game.won[side] >> board & 1),
            NINE * (game.won[side ^ 1] >> board & 1),
            NINE * (full >> board & 1),
            empty_cells(game, board) * (playable >> board & 1),
        ]
        for plane in range(U3T_PLANES):
            memcpy(planes + plane * 81 + board * 9, BITS_AS_BYTES[masks[plane]], 9)


def u3t_planes(U3t position not None, side, out):
    cdef Borrowed planes = Borrowed(out, U3T_PLANES * 81, 1)
    draw_position(<uint8_t*>planes.view.buf, &position.game, in_bounds("the side", side, 0, 1))
