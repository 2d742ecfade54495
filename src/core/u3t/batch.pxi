# A batch of u3t games, against the random bot or with the agent on both sides.

cdef struct U3tEpisode:
    U3tBoard game
    uint64_t random  # the opponent's generator


@cython.final
cdef class U3tBatch(Batch):
    cdef U3tEpisode* episodes
    cdef U3tBoard first
    cdef bint opposed

    def __cinit__(self, bint codingame, bint opposed, arrays):
        self.first, self.opposed = U3t(codingame).game, opposed
        count = self.attach(arrays, 1, U3T_PLANES * 81, 81)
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

    cdef bint has_ended(self, Py_ssize_t index) noexcept nogil:
        return self.episodes[index].game.state != GOING

    cdef void start(self, Py_ssize_t index) noexcept nogil:
        cdef U3tEpisode* episode = self.episodes + index
        cdef uint64_t seed = self.seeds[index]
        episode.game, episode.random = self.first, mix64(seed)
        if self.opposed and seed & 1:
            u3t_reply(episode)
        self.report(index, episode.game.side, episode.game.side)

    cdef void advance(self, Py_ssize_t index) noexcept nogil:
        cdef U3tEpisode* episode = self.episodes + index
        cdef U3tBoard* game = &episode.game
        cdef unsigned move = self.actions[index], board = move // 9, cell = move % 9
        cdef int side = game.side
        if move < 81 and playable_boards(game) >> board & empty_cells(game, board) >> cell & 1:
            u3t_play(game, board, cell)
        else:
            game.state = side ^ 1
        if self.opposed and game.state == GOING:
            u3t_reply(episode)
        self.report(index, side, side if self.opposed else game.side)

    cdef void report(self, Py_ssize_t index, int mover, int observer) noexcept nogil:
        cdef const U3tBoard* game = &self.episodes[index].game
        cdef uint8_t* planes = self.observations + index * U3T_PLANES * 81
        draw_position(planes, game, observer)
        memmove(self.masks + index * 81, planes + PLANE_LEGAL * 81, 81)
        self.rewards[index] = (game.state == mover) - (game.state == mover ^ 1)
        self.terminated[index], self.truncated[index] = game.state != GOING, False


cdef inline void u3t_reply(U3tEpisode* episode) noexcept nogil:
    cdef unsigned board, cell
    board, cell = u3t_random_move(&episode.game, &episode.random)
    u3t_play(&episode.game, board, cell)
