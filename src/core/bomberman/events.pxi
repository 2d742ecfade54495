# What each seat did and suffered in the latest turn, as counts.

cdef enum:  # named in games/bomberman/env/observations.py
    EVENT_ROCKS, EVENT_POWER_UPS, EVENT_BOMBS, EVENT_BLOCKED, EVENT_KILLS, EVENT_MATE_KILLS
    EVENT_DEATHS, EVENT_OWN_BOMB_DEATHS
    EVENT_KILLED_BY  # the first of one for each seat
    BM_EVENTS = EVENT_KILLED_BY + BM_SEATS

ctypedef int32_t BmEvents[BM_EVENTS]


cdef bint bm_is_new_ruin(const BmState* state, uint32_t blast, int at) noexcept nogil:
    """Whether the rock was not burning already, nor hit by another bomb of the same owner."""
    cdef const BmBomb* bombs = bm_bombs(state)
    cdef uint32_t index
    for index in range(state.cooled, blast):
        if bombs[index].due < state.turn or bombs[index].owner == bombs[blast].owner:
            if bm_blast_covers(state, bombs + index, at):
                return False
    return True


cdef inline int bm_rocks_hit(const BmState* state, uint32_t blast) noexcept nogil:
    cdef const BmBomb* bomb = bm_bombs(state) + blast
    cdef int arm, at, rocks = 0
    for arm in range(4):
        at = bm_along(state, bomb, arm, bomb.arms[arm])
        if bm_cells(state)[at] & BM_ROCK:
            rocks += bm_is_new_ruin(state, blast, at)
    return rocks


cdef inline bint bm_was_blocked(const BmState* state, int seat, int move) noexcept nogil:
    """For a living seat that chose `move`. With delayed moves, an earlier one may bounce."""
    cdef const BmPlayer* player = &state.players[seat]
    cdef int bit = 1 << seat
    cdef bint has_stood = (player.at == player.last) & (state.kicked & bit == 0)
    if state.rules.delayed_moves:
        has_stood = player.move == BM_STAY
    return (
        (move == BM_PLANT) & (state.planted & bit == 0)
        | (move != BM_PLANT) & (move != BM_STAY) & has_stood
        | (state.bounced & bit != 0)
    )


cdef void bm_count_deaths(BmEvents* events, const BmState* state, int died) noexcept nogil:
    cdef int seat, killer, killers
    for seat in range(state.seats):
        if not died >> seat & 1:
            continue
        events[seat][<int>EVENT_DEATHS], killers = 1, bm_killers(state, seat)
        for killer in range(state.seats):
            if not killers >> killer & 1:
                continue
            events[seat][EVENT_KILLED_BY + killer] = 1
            if killer == seat:
                events[seat][<int>EVENT_OWN_BOMB_DEATHS] = 1
            elif bm_team(state, seat) >> killer & 1:
                events[killer][<int>EVENT_MATE_KILLS] += 1
            else:
                events[killer][<int>EVENT_KILLS] += 1


cdef inline void bm_count_events(
    BmEvents* events, const BmState* state, const uint8_t* actions, int were_alive
) noexcept nogil:
    """Fills a row for each of BM_SEATS. `actions` are those that bm_play has just played."""
    cdef const BmBomb* bombs = bm_bombs(state)
    cdef uint32_t index = state.exploded
    cdef int seat
    memset(events, 0, BM_SEATS * sizeof(BmEvents))
    for seat in range(state.seats):
        events[seat][<int>EVENT_POWER_UPS] = state.collected >> seat & 1
        events[seat][<int>EVENT_BOMBS] = state.planted >> seat & 1
        events[seat][<int>EVENT_BLOCKED] = (state.alive & 1 << seat != 0) & bm_was_blocked(
            state, seat, actions[seat * bm_action_size(state)]
        )
    while index > state.cooled and bombs[index - 1].due == state.turn:
        index -= 1
        if bombs[index].owner != BM_NOBODY:
            events[bombs[index].owner][<int>EVENT_ROCKS] += bm_rocks_hit(state, index)
    if were_alive != state.alive:
        bm_count_deaths(events, state, were_alive & ~state.alive)
