# One game of a batch, with all that its seats' bots and its replay need.

from libc.stdlib cimport free, realloc

cdef enum:  # named in games/bomberman/env/options.py
    PLAYER_AGENT, PLAYER_IDLE, PLAYER_RANDOM, PLAYER_SIMPLE, PLAYER_SEARCH
    PLAYER_GIVEN  # Python gives its action before each step
    PLAYER_KINDS

cdef struct BmHistory:  # each turn's actions, as bm_play takes them
    uint8_t* actions
    size_t size, room
    bint is_cut  # for want of memory

cdef struct BmEpisode:  # a game's block follows it
    uint64_t random  # the built-in bots' generator
    BmHistory history
    uint8_t playing  # a bit for each seat of an agent whose episode goes on
    uint8_t is_placed  # whether it began with a state that it was given
    uint8_t actions[BM_SEATS * 3]
    BotWatch watches[BM_SEATS]


cdef inline BmState* episode_state(BmEpisode* episode) noexcept nogil:
    return <BmState*>(episode + 1)


cdef inline void begin_episode(BmEpisode* episode, bint is_placed) noexcept nogil:
    episode.history.size, episode.history.is_cut, episode.is_placed = 0, False, is_placed
    memset(episode.watches, 0, sizeof(episode.watches))


cdef inline void record_turn(BmEpisode* episode) noexcept nogil:
    cdef BmHistory* history = &episode.history
    cdef const BmState* state = episode_state(episode)
    cdef void* grown
    if history.size + sizeof(episode.actions) > history.room:
        grown = realloc(history.actions, 2 * history.room + 256)
        if grown == NULL:
            history.is_cut = True
            return
        history.actions, history.room = <uint8_t*>grown, 2 * history.room + 256
    memcpy(history.actions + history.size, episode.actions, sizeof(episode.actions))
    history.size += state.seats * bm_action_size(state)


cdef inline void take_action(
    BmEpisode* episode, int seat, const uint8_t* action
) noexcept nogil:
    """A part that is out of range counts as 0."""
    cdef int part, value, size = bm_action_size(episode_state(episode))
    for part in range(size):
        value = action[part]
        value *= value < (BM_WORDS if part else <int>BM_MOVES)
        episode.actions[seat * size + part] = value


cdef void choose_bots_moves(
    BmEpisode* episode, const int* kinds, BotMemory* memory, uint64_t nodes
) noexcept nogil:
    """Built-in bots say nothing on the radio."""
    cdef const BmState* state = episode_state(episode)
    cdef BotOutlook outlook
    cdef BotBudget budget
    cdef uint8_t action[3]
    cdef int seat
    outlook.suits_all = False
    for seat in range(state.seats):
        action[:] = [BM_STAY, 0, 0]
        if kinds[seat] == PLAYER_RANDOM:
            action[0] = random_below(&episode.random, BM_MOVES)
        elif kinds[seat] == PLAYER_SIMPLE:
            action[0] = bot_simple_turn(&outlook, state, seat, &episode.random)
        elif kinds[seat] == PLAYER_SEARCH:
            budget = BotBudget(0, nodes, NEVER)
            action[0] = bot_search_turn(
                state, seat, &episode.watches[seat], memory, &episode.random, &budget
            )
        elif kinds[seat] != PLAYER_IDLE:
            continue
        take_action(episode, seat, action)
