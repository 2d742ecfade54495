# A batch of Bomberman games, in which each seat is an agent's or a bot's.

cdef enum:
    BM_SPARE_BOMBS = 64  # a state that was made from facts may need more room than its rules do


cdef bint bm_has_fog(const BmState* state) noexcept:
    cdef int at
    for at in range(state.width * state.height):
        if bm_cells(state)[at] & BM_FOG:
            return True
    return state.standing != state.alive


@cython.final
cdef class BombermanBatch(Batch):
    cdef char* episodes
    cdef size_t stride
    cdef uint8_t* sketch  # where a game's planes are drawn before they are streamed, or NULL
    cdef Py_ssize_t planes_size
    cdef Bomberman first  # every game starts from its rules and size, or as a copy of it
    cdef Bomberman view  # room for one seat's view
    cdef BotMemory* memory  # of `search`, if it plays
    cdef uint64_t nodes
    cdef int32_t* events  # or NULL, like the next
    cdef uint8_t* action_masks
    cdef bint generated, owners, are_masks_safe
    cdef int max_turns, agents
    cdef int kinds[BM_SEATS]
    cdef int agent_seats[BM_SEATS]

    def __cinit__(
        self, Bomberman first not None, bint generated, kinds, max_turns, arrays, bint streaming,
        *, events=None, action_masks=None, bint safe=False, bint owners=False, nodes=1,
    ):
        cdef const BmState* state = first.state
        cdef size_t spare = BM_SPARE_BOMBS * sizeof(BmBomb)
        if state.turn or state.count:
            raise ValueError("the first game must not have begun")
        self.first, self.generated = first.copy(), generated
        self.view = bm_allocate_game(first.rules, bm_view_size(state) + spare)
        self.max_turns = in_bounds("max_turns", max_turns, 1, 1 << 30)
        self.nodes = in_bounds("nodes", nodes, 1, 1 << 30)
        self.owners, self.are_masks_safe = owners, safe
        self.seat_players(kinds)
        self.planes_size = bm_plane_count(state, owners) * state.width * state.height
        count = self.attach(
            arrays, self.agents, bm_action_size(state), self.agents * self.planes_size, self.agents
        )
        if events is not None:
            self.events = <int32_t*>self.borrow(events, count * self.agents * BM_EVENTS, 4)
        if action_masks is not None:
            self.action_masks = <uint8_t*>self.borrow(
                action_masks, count * self.agents * BM_MOVES, 1
            )
        # An odd number of cache lines, so that the games do not compete for the same ones.
        self.stride = ((sizeof(BmEpisode) + bm_block_size(state) + spare + 63) // 64 | 1) * 64
        self.episodes = <char*>PyMem_Calloc(count, self.stride)
        if streaming:
            self.sketch = <uint8_t*>PyMem_Malloc(self.agents * self.planes_size)
        if self.episodes == NULL or (streaming and self.sketch == NULL):
            raise MemoryError
        self.count = count
        self.reset()

    cdef int seat_players(self, kinds) except -1:
        cdef int seat
        for seat in range(self.first.state.seats):
            self.kinds[seat] = in_bounds("a player", kinds[seat], 0, PLAYER_KINDS - 1)
            if self.kinds[seat] == PLAYER_AGENT:
                self.agent_seats[self.agents] = seat
                self.agents += 1
            elif self.kinds[seat] == PLAYER_SEARCH and self.memory == NULL:
                self.memory = <BotMemory*>PyMem_Calloc(1, sizeof(BotMemory))
                if self.memory == NULL:
                    raise MemoryError
        if not self.agents:
            raise ValueError("at least one player must be 'agent'")
        return 0

    def __dealloc__(self):
        cdef Py_ssize_t index
        for index in range(self.count):
            free(self.episode(index).history.actions)
        PyMem_Free(self.episodes)
        PyMem_Free(self.sketch)
        PyMem_Free(self.memory)

    def game(self, index):
        cdef const BmState* state = episode_state(self.episode(self.checked_index(index)))
        cdef Bomberman game = bm_allocate_game(self.first.rules, bm_block_size(state))
        bm_copy(game.state, state)
        return game

    def history(self, index):
        cdef BmEpisode* episode = self.episode(self.checked_index(index))
        if episode.history.is_cut:
            raise MemoryError
        actions = episode.history.actions[:episode.history.size] if episode.history.size else b""
        return <bint>episode.is_placed, actions

    def progress(self, index):
        cdef BmEpisode* episode = self.episode(self.checked_index(index))
        return episode.random, episode.playing, episode.watches

    def give(self, index, int seat, bytes action not None):
        if len(action) != bm_action_size(self.first.state):
            raise ValueError("that is not an action under these rules")
        self.first.checked_seat(seat)
        take_action(self.episode(self.checked_index(index)), seat, action)

    def place(self, index, Bomberman game not None, progress=None):
        cdef BmEpisode* episode = self.episode(self.checked_index(index))
        cdef BmEpisode resumed
        cdef int seat
        cdef const BmState* first = self.first.state
        cdef const BmState* state = game.state
        if game.rules != self.first.rules:
            raise ValueError("the state has other rules than the environment")
        if (state.width, state.height, state.seats) != (first.width, first.height, first.seats):
            raise ValueError("the state has another size or number of players than the environment")
        if bm_has_fog(state) or state.capacity > first.capacity + BM_SPARE_BOMBS:
            raise ValueError("the state is a seat's view, which lacks part of the game")
        if progress is None:
            resumed.playing = self.living_agents(state)
            if state.over or not resumed.playing or state.turn >= self.max_turns:
                raise ValueError("in that state the episode is over")
        else:
            resumed.random, resumed.playing, watches = progress
            for seat in range(BM_SEATS):
                resumed.watches[seat] = watches[seat]
        begin_episode(episode, True)
        bm_copy(episode_state(episode), state)
        episode.random, episode.playing = mix64(self.seeds[index]), resumed.playing
        if progress is not None:
            episode.random = resumed.random
            memcpy(episode.watches, resumed.watches, sizeof(resumed.watches))
        self.report_start(index)
        finish_streaming()

    def whole_planes(self, out):
        cdef Py_ssize_t index, size = WHOLE_PLANES * self.first.width * self.first.height
        cdef Borrowed planes = Borrowed(out, self.count * size, 1)
        self.check_idle()
        for index in range(self.count):
            draw_whole(<uint8_t*>planes.view.buf + index * size, episode_state(self.episode(index)))

    cdef inline BmEpisode* episode(self, Py_ssize_t index) noexcept nogil:
        return <BmEpisode*>(self.episodes + index * self.stride)

    cdef bint has_ended(self, Py_ssize_t index) noexcept nogil:
        return not self.episode(index).playing

    cdef int living_agents(self, const BmState* state) noexcept nogil:
        """A bit for the seat of each whose team is alive."""
        cdef int agent, seat, seats = 0
        for agent in range(self.agents):
            seat = self.agent_seats[agent]
            seats |= (state.alive & bm_team(state, seat) != 0) << seat
        return seats

    cdef void start(self, Py_ssize_t index) noexcept nogil:
        cdef BmEpisode* episode = self.episode(index)
        cdef BmState* state = episode_state(episode)
        begin_episode(episode, False)
        bm_copy(state, self.first.state)
        episode.random, episode.playing = mix64(self.seeds[index]), self.living_agents(state)
        if self.generated:
            bm_generate(state, &episode.random)
        self.report_start(index)

    cdef void report_start(self, Py_ssize_t index) noexcept nogil:
        cdef BmEpisode* episode = self.episode(index)
        cdef int agent
        for agent in range(self.agents):
            self.rewards[index * self.agents + agent] = 0
            self.masks[index * self.agents + agent] = episode.playing >> self.agent_seats[agent] & 1
        self.terminated[index] = self.truncated[index] = False
        if self.events:
            memset(self.events + index * self.agents * BM_EVENTS, 0, self.agents * sizeof(BmEvents))
        self.observe(index, episode_state(episode))

    cdef void advance(self, Py_ssize_t index) noexcept nogil:
        cdef BmEpisode* episode = self.episode(index)
        cdef BmState* state = episode_state(episode)
        cdef int agent, were_alive = state.alive, size = bm_action_size(state)
        if index + 1 < self.count:
            fetch_ahead(self.episode(index + 1), sizeof(BmEpisode) + state.bombs_offset + 64)
        if self.agents < state.seats:
            choose_bots_moves(episode, self.kinds, self.memory, self.nodes)
        for agent in range(self.agents):
            take_action(
                episode, self.agent_seats[agent],
                self.actions + (index * self.agents + agent) * size,
            )
        record_turn(episode)
        bm_play(state, episode.actions)
        if self.events:
            self.report_events(index, episode, were_alive)
        self.score(index, episode, state)
        self.observe(index, state)

    cdef inline void report_events(
        self, Py_ssize_t index, BmEpisode* episode, int were_alive
    ) noexcept nogil:
        cdef BmEvents events[BM_SEATS]
        cdef int agent
        cdef BmEvents* rows = <BmEvents*>self.events + index * self.agents
        if self.agents == BM_SEATS:
            bm_count_events(rows, episode_state(episode), episode.actions, were_alive)
            return
        bm_count_events(events, episode_state(episode), episode.actions, were_alive)
        for agent in range(self.agents):
            memcpy(rows[agent], events[self.agent_seats[agent]], sizeof(BmEvents))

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
        if self.action_masks:
            self.mask_moves(self.action_masks + index * self.agents * BM_MOVES, state)

    cdef void mask_moves(self, uint8_t* masks, const BmState* state) noexcept nogil:
        cdef BotOutlook outlook
        cdef int agent, moves
        outlook.suits_all = False
        for agent in range(self.agents):
            moves = bm_legal_moves(state, self.agent_seats[agent], self.view.state)
            if self.are_masks_safe:
                moves = bm_safe_moves(&outlook, state, self.agent_seats[agent], moves)
            memcpy(masks + agent * BM_MOVES, BITS_AS_BYTES[moves], BM_MOVES)

    cdef void draw(self, uint8_t* planes, const BmState* state) noexcept nogil:
        cdef Py_ssize_t size = self.planes_size, shared = PLANE_SELF * state.width * state.height
        cdef int places[BM_SEATS]
        cdef int agent
        if state.rules.view_radius:
            for agent in range(self.agents):
                bm_view(self.view.state, state, self.agent_seats[agent])
                draw_view(planes + agent * size, self.view.state, self.agent_seats[agent])
                draw_optional(
                    planes + agent * size, self.view.state, self.agent_seats[agent], self.owners
                )
            return
        draw_shared(planes, state, places)
        for agent in range(1, self.agents):
            # One longer copy would use `rep movsb`, which is slow on AMD between close addresses.
            memcpy(planes + agent * size, planes, shared)
            memset(planes + agent * size + shared, 0, size - shared)
        for agent in range(self.agents):
            draw_own(planes + agent * size, state, places, self.agent_seats[agent])
            if self.owners or state.rules.radio:
                draw_optional(planes + agent * size, state, self.agent_seats[agent], self.owners)
