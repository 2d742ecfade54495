# A batch of u3t games, against an opponent or with the agent on both sides.

cdef enum:  # named in games/u3t/env/episodes.py
    OPPONENT_NONE, OPPONENT_RANDOM
    OPPONENT_GIVEN  # Python gives each reply

cdef struct U3tEpisode:
    U3tBoard game
    uint64_t random  # the opponent's generator
    uint8_t is_placed  # whether it began with a position that it was given
    uint8_t awaits_reply
    uint8_t count
    uint8_t moves[82]  # the last may be illegal


@cython.final
cdef class U3tBatch(Batch):
    cdef U3tEpisode* episodes
    cdef U3tBoard first
    cdef int opponent

    def __cinit__(self, bint codingame, opponent, arrays):
        self.first = U3t(codingame).game
        self.opponent = in_bounds("the opponent", opponent, OPPONENT_NONE, OPPONENT_GIVEN)
        count = self.attach(arrays, 1, 1, U3T_PLANES * 81, 81)
        self.episodes = <U3tEpisode*>PyMem_Malloc(count * sizeof(U3tEpisode))
        if self.episodes == NULL:
            raise MemoryError
        self.count = count
        self.reset()

    def __dealloc__(self):
        PyMem_Free(self.episodes)

    def game(self, index):
        cdef U3t position = U3t()
        position.game = self.episodes[self.checked_index(index)].game
        return position

    def history(self, index):
        cdef U3tEpisode* episode = self.episodes + self.checked_index(index)
        return <bint>episode.is_placed, episode.moves[:episode.count]

    def progress(self, index):
        return self.episodes[self.checked_index(index)].random

    def place(self, index, U3t position not None, bytes moves not None, progress, bint is_placed):
        cdef U3tEpisode* episode = self.episodes + self.checked_index(index)
        cdef uint64_t random = mix64(self.seeds[index]) if progress is None else progress
        cdef uint8_t move
        if position.game.codingame != self.first.codingame:
            raise ValueError("the state has other rules than the environment")
        if position.game.state != GOING:
            raise ValueError("in that state the episode is over")
        episode.game, episode.random = position.game, random
        episode.is_placed, episode.awaits_reply, episode.count = is_placed, False, 0
        for move in moves:
            if episode.game.state == GOING:
                u3t_take_move(episode, move)
        self.report(index, episode.game.side, episode.game.side)

    def awaiting_reply(self):
        cdef Py_ssize_t index
        self.check_idle()
        return [index for index in range(self.count) if self.episodes[index].awaits_reply]

    def reply(self, index, uint8_t move):
        cdef U3tEpisode* episode = self.episodes + self.checked_index(index)
        cdef int agent = episode.game.side ^ 1
        if not episode.awaits_reply:
            raise ValueError("that game awaits no reply")
        episode.awaits_reply = False
        u3t_take_move(episode, move)
        self.report(index, agent, agent)

    cdef bint has_ended(self, Py_ssize_t index) noexcept nogil:
        return self.episodes[index].game.state != GOING

    cdef void start(self, Py_ssize_t index) noexcept nogil:
        cdef U3tEpisode* episode = self.episodes + index
        cdef uint64_t seed = self.seeds[index]
        episode.game, episode.random = self.first, mix64(seed)
        episode.is_placed = episode.awaits_reply = episode.count = 0
        if seed & 1:
            self.oppose(episode)
        self.report(index, episode.game.side, episode.game.side)

    cdef void advance(self, Py_ssize_t index) noexcept nogil:
        cdef U3tEpisode* episode = self.episodes + index
        cdef int side = episode.game.side
        if episode.awaits_reply:
            return
        u3t_take_move(episode, self.actions[index])
        if episode.game.state == GOING:
            self.oppose(episode)
        self.report(index, side, side if self.opponent else episode.game.side)

    cdef inline void oppose(self, U3tEpisode* episode) noexcept nogil:
        cdef unsigned board, cell
        episode.awaits_reply = self.opponent == OPPONENT_GIVEN
        if self.opponent == OPPONENT_RANDOM:
            board, cell = u3t_random_move(&episode.game, &episode.random)
            u3t_take_move(episode, board * 9 + cell)

    cdef void report(self, Py_ssize_t index, int mover, int observer) noexcept nogil:
        cdef const U3tBoard* game = &self.episodes[index].game
        cdef uint8_t* planes = self.observations + index * U3T_PLANES * 81
        draw_position(planes, game, observer)
        memmove(self.masks + index * 81, planes + PLANE_LEGAL * 81, 81)
        self.rewards[index] = (game.state == mover) - (game.state == mover ^ 1)
        self.terminated[index], self.truncated[index] = game.state != GOING, False


cdef inline void u3t_take_move(U3tEpisode* episode, unsigned move) noexcept nogil:
    """In a game that goes on. An illegal move loses."""
    cdef U3tBoard* game = &episode.game
    cdef unsigned board = move // 9, cell = move % 9
    episode.moves[episode.count] = move
    episode.count += 1
    if move < 81 and is_legal(game, move):
        u3t_play(game, board, cell)
    else:
        game.state = game.side ^ 1
