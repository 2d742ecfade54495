# Where the ticking bombs will burn, and whose fire a player died in.

BombermanBlast = namedtuple(
    "BombermanBlast", "x y turns owner up down left right", module=__name__
)


cdef inline bint bm_blast_covers(const BmState* state, const BmBomb* bomb, int at) noexcept nogil:
    cdef int across = at // state.height - bomb.at // state.height
    cdef int down = at % state.height - bomb.at % state.height
    return bomb.at != BM_NOWHERE and (
        across == 0 and -bomb.arms[0] <= down <= bomb.arms[1]
        or down == 0 and -bomb.arms[2] <= across <= bomb.arms[3]
    )


cdef int bm_killers(const BmState* state, int seat) noexcept nogil:
    """A bit for each owner of the fire that a seat died in, if that was in the latest turn."""
    cdef const BmPlayer* player = &state.players[seat]
    cdef const BmBomb* bomb
    cdef uint32_t index
    cdef int owners = 0
    if state.alive >> seat & 1 or player.died != state.turn:
        return 0
    for index in range(state.cooled, state.exploded):
        bomb = bm_bombs(state) + index
        # Who walks into a flame is dead before the turn's own blasts.
        if bomb.due < state.turn or player.fatal == player.at:
            owners |= bm_blast_covers(state, bomb, player.fatal) << bomb.owner
    return owners & ~(1 << BM_NOBODY)


cdef list bm_coming_blasts(BmState* state):
    """Plays `state` on, with nobody moving, until its last bomb has gone off."""
    cdef uint8_t stays[BM_SEATS]
    cdef const BmBomb* bomb
    cdef int32_t now = state.turn
    cdef uint32_t index
    memset(stays, BM_STAY, BM_SEATS)
    blasts = []
    while state.exploded < state.count:
        bm_step(state, stays)
        for index in range(state.cooled, state.exploded):
            bomb = bm_bombs(state) + index
            if bomb.due == state.turn and bomb.at != BM_NOWHERE:
                blasts.append(bm_new_fact(BombermanBlast, (
                    bomb.at // state.height, bomb.at % state.height, state.turn - now,
                    None if bomb.owner == BM_NOBODY else bomb.owner,
                    bomb.arms[0], bomb.arms[1], bomb.arms[2], bomb.arms[3],
                )))
    return blasts
