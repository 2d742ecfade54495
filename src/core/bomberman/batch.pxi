# A batch of Bomberman games, in which each seat is an agent's or a built-in bot's.

cdef enum:  # named in games/bomberman/env/options.py
    PLAYER_AGENT, PLAYER_IDLE, PLAYER_RANDOM, PLAYER_SIMPLE, PLAYER_KINDS

cdef struct BmEpisode:  # a game's block follows it
    uint64_t random  # the built-in bots' generator
    uint64_t playing  # a bit for each seat of an agent whose episode goes on


@cython.final
cdef class BombermanBatch(Batch):
    cdef char* episodes
    cdef size_t stride
    cdef uint8_t* sketch  # where a game's planes are drawn before they are streamed, or NULL
    cdef Py_ssize_t planes_size
    cdef Bomberman first  # every game starts from its rules and size, or as a copy of it
    cdef Bomberman view  # room for one seat's view under fog
    cdef bint generated
    cdef int max_turns, agents
    cdef int kinds[BM_SEATS]
    cdef int agent_seats[BM_SEATS]

    def __cinit__(
        self, Bomberman first not None, bint generated, kinds, max_turns, arrays, bint streaming
    ):
        cdef int seat
        self.first, self.view, self.generated = first.copy(), first.view(0), generated
        if self.first.state.turn or self.first.state.count:
            raise ValueError("the first game must not have begun")
        self.max_turns = bm_checked("max_turns", max_turns, 1, 1 << 30)
        for seat in range(first.state.seats):
            self.kinds[seat] = bm_checked("a player", kinds[seat], 0, PLAYER_KINDS - 1)
            if self.kinds[seat] == PLAYER_AGENT:
                self.agent_seats[self.agents] = seat
                self.agents += 1
        if not self.agents:
            raise ValueError("at least one player must be 'agent'")
        self.planes_size = BM_PLANES * first.state.width * first.state.height
        count = self.attach(arrays, self.agents, self.agents * self.planes_size, self.agents)
        self.stride = (sizeof(BmEpisode) + bm_block_size(first.state) + 63) // 64 * 64
        self.episodes = <char*>PyMem_Malloc(count * self.stride)
        if streaming:
            self.sketch = <uint8_t*>PyMem_Malloc(self.agents * self.planes_size)
        if self.episodes == NULL or (streaming and self.sketch == NULL):
            raise MemoryError
        self.count = count
        self.reset()

    def __dealloc__(self):
        PyMem_Free(self.episodes)
        PyMem_Free(self.sketch)

    def game(self, index):
        cdef Bomberman game = self.first.copy()
        bm_copy(game.state, <BmState*>(self.episode(self.checked_index(index)) + 1))
        return game

    cdef inline BmEpisode* episode(self, Py_ssize_t index) noexcept nogil:
        return <BmEpisode*>(self.episodes + index * self.stride)

    cdef bint has_ended(self, Py_ssize_t index) noexcept nogil:
        return not self.episode(index).playing

    cdef void start(self, Py_ssize_t index) noexcept nogil:
        cdef BmEpisode* episode = self.episode(index)
        cdef BmState* state = <BmState*>(episode + 1)
        cdef uint64_t random = mix64(self.seeds[index])
        cdef int agent
        bm_copy(state, self.first.state)
        if self.generated:
            bm_generate(state, &random)
        episode.random, episode.playing = random, 0
        for agent in range(self.agents):
            episode.playing |= 1 << self.agent_seats[agent]
            self.rewards[index * self.agents + agent] = 0
            self.masks[index * self.agents + agent] = True
        self.terminated[index] = self.truncated[index] = False
        self.observe(index, state)

    cdef void advance(self, Py_ssize_t index) noexcept nogil:
        cdef BmEpisode* episode = self.episode(index)
        cdef BmState* state = <BmState*>(episode + 1)
        cdef uint8_t moves[BM_SEATS]
        cdef int seat, agent, action
        memset(moves, BM_STAY, BM_SEATS)
        for seat in range(state.seats if self.agents < state.seats else 0):
            moves[seat] = builtin_move(self.kinds[seat], state, seat, &episode.random)
        for agent in range(self.agents):
            action = self.actions[index * self.agents + agent]
            moves[self.agent_seats[agent]] = action if action < BM_MOVES else BM_STAY
        bm_step(state, moves)
        self.score(index, episode, state)
        self.observe(index, state)

    cdef inline void score(
        self, Py_ssize_t index, BmEpisode* episode, const BmState* state
    ) noexcept nogil:
        cdef int agent, seat, reward
        cdef bint lasts
        for agent in range(self.agents):
            seat, reward = self.agent_seats[agent], 0
            lasts = state.alive & bm_team(state, seat) != 0
            if episode.playing >> seat & 1 and (state.over or not lasts):
                episode.playing &= ~(1 << seat)
                reward = 1 if lasts else -1 if state.alive else 0
            self.rewards[index * self.agents + agent] = reward
            self.masks[index * self.agents + agent] = episode.playing >> seat & 1
        self.terminated[index] = not episode.playing
        self.truncated[index] = episode.playing and state.turn >= self.max_turns
        if state.turn >= self.max_turns:
            episode.playing = 0

    cdef void observe(self, Py_ssize_t index, const BmState* state) noexcept nogil:
        cdef Py_ssize_t size = self.agents * self.planes_size
        if self.sketch:
            self.draw(self.sketch, state)
            stream_copy(self.observations + index * size, self.sketch, size)
        else:
            self.draw(self.observations + index * size, state)

    cdef void draw(self, uint8_t* planes, const BmState* state) noexcept nogil:
        cdef Py_ssize_t size = self.planes_size, shared = PLANE_SELF * state.width * state.height
        cdef int places[BM_SEATS]
        cdef int agent
        if state.rules.view_radius:
            for agent in range(self.agents):
                bm_view(self.view.state, state, self.agent_seats[agent])
                draw_view(planes + agent * size, self.view.state, self.agent_seats[agent])
            return
        draw_shared(planes, state, places)
        for agent in range(1, self.agents):
            # One longer copy would use `rep movsb`, which is slow on AMD between close addresses.
            memcpy(planes + agent * size, planes, shared)
            memset(planes + agent * size + shared, 0, size - shared)
        for agent in range(self.agents):
            draw_own(planes + agent * size, state, places, self.agent_seats[agent])


cdef int builtin_move(int kind, const BmState* state, int seat, uint64_t* random) noexcept nogil:
    cdef BotScene scene
    if kind == PLAYER_RANDOM:
        return random_below(random, BM_MOVES)
    if kind == PLAYER_SIMPLE and bm_stands(state, seat):
        bot_look(&scene, state, seat)
        return bot_simple_move(&scene, True, False, random)
    return BM_STAY
