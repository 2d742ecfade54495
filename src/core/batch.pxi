# Many games that step in one call, without the GIL, into arrays that the caller owns.

cimport cython
from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport int32_t, uint8_t, uint64_t, uintptr_t


cdef extern from "streaming.h" nogil:
    void stream_copy(uint8_t* to, const uint8_t* source, size_t size)
    void finish_streaming()
    void fetch_ahead(const void* start, size_t size)


cdef uint8_t BITS_AS_BYTES[512][9]


cdef void fill_bits_as_bytes():
    cdef int mask, cell
    for mask in range(512):
        for cell in range(9):
            BITS_AS_BYTES[mask][cell] = mask >> cell & 1


fill_bits_as_bytes()


@cython.final
@cython.internal
@cython.no_gc
cdef class Borrowed:
    """An array's memory, which cannot move or shrink while this lives."""
    cdef Py_buffer view

    def __cinit__(self, array, Py_ssize_t items, Py_ssize_t item_size):
        PyObject_GetBuffer(array, &self.view, PyBUF_WRITABLE)
        if self.view.len != items * item_size or <uintptr_t>self.view.buf % item_size:
            raise ValueError(f"an array must hold {items} aligned items of {item_size} bytes")

    def __dealloc__(self):
        PyBuffer_Release(&self.view)


cdef inline uint64_t following_seed(uint64_t seed) noexcept nogil:
    return random_bits(&seed) >> 1  # Gymnasium's infos hold signed 64-bit integers


def next_game_seed(uint64_t seed):
    return following_seed(seed)


cdef class Batch:
    cdef list borrowed
    cdef Py_ssize_t count  # 0 until a subclass has made its games
    cdef bint busy
    # Python may write to these at any moment, so nothing read from them is trusted as an index.
    cdef uint8_t* actions
    cdef uint8_t* observations
    cdef uint8_t* masks
    cdef float* rewards
    cdef uint8_t* terminated
    cdef uint8_t* truncated
    cdef uint64_t* seeds
    cdef int32_t* steps  # of each episode, or NULL if they have no limit
    cdef int32_t most_steps

    cdef void* borrow(self, array, Py_ssize_t items, Py_ssize_t item_size) except NULL:
        cdef Borrowed memory = Borrowed(array, items, item_size)
        self.borrowed.append(memory)
        return memory.view.buf

    cdef Py_ssize_t attach(
        self, arrays, int agents, int action_size, Py_ssize_t observed, int masked
    ) except -1:
        """Borrow the arrays, given the bytes of each game's part, and count the games."""
        actions, observations, masks, rewards, terminated, truncated, seeds = arrays
        cdef Py_ssize_t count = in_bounds("the number of games", len(seeds), 1, 1 << 24)
        self.borrowed = []
        self.actions = <uint8_t*>self.borrow(actions, count * agents * action_size, 1)
        self.observations = <uint8_t*>self.borrow(observations, count * observed, 1)
        self.masks = <uint8_t*>self.borrow(masks, count * masked, 1)
        self.rewards = <float*>self.borrow(rewards, count * agents, sizeof(float))
        self.terminated = <uint8_t*>self.borrow(terminated, count, 1)
        self.truncated = <uint8_t*>self.borrow(truncated, count, 1)
        self.seeds = <uint64_t*>self.borrow(seeds, count, sizeof(uint64_t))
        return count

    cdef void start(self, Py_ssize_t index) noexcept nogil:
        """Begin the game of `seeds[index]`, and write its outputs."""

    cdef void advance(self, Py_ssize_t index) noexcept nogil:
        """Play a turn of a game that goes on, and write its outputs."""

    cdef bint has_ended(self, Py_ssize_t index) noexcept nogil:
        return True

    cdef inline bint is_finished(self, Py_ssize_t index) noexcept nogil:
        cdef bint is_cut = self.steps != NULL and self.steps[index] >= self.most_steps
        return is_cut or self.has_ended(index)

    cdef int check_idle(self) except -1:
        if self.busy:
            raise RuntimeError("another thread is using these games")
        return 0

    cdef Py_ssize_t checked_index(self, Py_ssize_t index) except -1:
        self.check_idle()
        if not 0 <= index < self.count:
            raise IndexError(f"there is no game {index}")
        return index

    def limit_steps(self, steps, most):
        self.check_idle()
        if not self.count:
            raise ValueError("there are no games")
        self.most_steps = in_bounds("the most steps", most, 1, 1 << 30)
        self.steps = <int32_t*>self.borrow(steps, self.count, sizeof(int32_t))

    def reset(self):
        cdef Py_ssize_t index
        self.check_idle()
        self.busy = True
        with nogil:
            for index in range(self.count):
                self.start(index)
            finish_streaming()
        self.busy = False

    def step(self):
        self.go_on(True)

    def restart_ended(self):
        self.go_on(False)

    def is_going(self, index):
        return not self.is_finished(self.checked_index(index))

    cdef go_on(self, bint advances):
        cdef Py_ssize_t index
        self.check_idle()
        self.busy = True
        with nogil:
            for index in range(self.count):
                if self.is_finished(index):
                    self.seeds[index] = following_seed(self.seeds[index])
                    self.start(index)
                    if self.steps:
                        self.steps[index] = 0
                elif advances:
                    self.advance(index)
                    if self.steps:
                        self.steps[index] += 1
            finish_streaming()
        self.busy = False
