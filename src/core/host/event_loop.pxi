# Rounds of events, timers and tasks. system/reactor.py adds all that knows the operating system.

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.time cimport perf_counter
from libc.math cimport INFINITY

cdef object heappop, heappush
from heapq import heappop, heappush

cdef double LONGEST_WAIT = 3600  # poll() refuses a timeout that overflows an int
cdef double HEARTBEAT = 0.1  # while a timer is set; waking late shows that the machine stood still
cdef double LATE = 0.02


cdef class EventLoop:
    cdef readonly dict handlers
    cdef readonly set stall_listeners
    cdef double polled_at  # when this round's events were seen
    cdef double polled_before, idle_at  # the start and the end of the last round's work
    cdef list timers, woken
    cdef uint64_t timers_queued  # keeps timers that are due together in order
    cdef bint stopped

    def __cinit__(self):
        self.handlers, self.stall_listeners, self.timers, self.woken = {}, set(), [], []

    cdef double waited_since(self, double start) noexcept:
        """How long an event of this round took to come, leaving out our own work.

        It may have come at any time during the last round's work, so that does not count.
        """
        if start < self.polled_before:
            return self.polled_at - start - (self.idle_at - self.polled_before)
        return self.polled_at - start if start < self.polled_at else 0

    def stop(self):
        self.stopped = True

    def clear(self):
        self.handlers.clear()
        self.timers.clear()

    def serve(self, poll, double units, continued):
        cdef double now, wait, continued_at
        self.polled_at = perf_counter()
        while not self.stopped:
            PyErr_CheckSignals()  # a round may run no Python, which would see to them
            now = perf_counter()
            wait = 0 if self.woken else LONGEST_WAIT
            if self.timers:
                wait = max(0, min(wait, HEARTBEAT, self.next_due() - now))
            ready = poll(wait * units)
            PyErr_CheckSignals()
            self.idle_at, self.polled_before = now, self.polled_at
            self.polled_at = perf_counter()
            continued_at = continued.at
            if continued_at > self.polled_before:  # we were stopped at some time in the last round
                self.idle_at = self.polled_before
                self.note_stall(self.polled_at - self.polled_before)
            elif self.polled_at - now - wait > LATE:
                self.note_stall(self.polled_at - now - wait)
            for fd, events in ready:
                handler = self.handlers.get(fd)
                if handler is not None:
                    handler(events)
            # Only timers that were due before the poll: a reply that came in time is then always
            # read before its deadline fires, however long the host itself was held up.
            while self.timers and self.next_due() <= now:
                when, _, timer = heappop(self.timers)
                (<Timer>timer).come_due(when, now)
            if self.woken:
                woken, self.woken = self.woken, []
                for task in woken:
                    (<Task>task).awake = False
                    next((<Task>task).steps, None)

    cdef double next_due(self) except? -1:
        return (<tuple>self.timers[0])[0]

    cdef int note_stall(self, double seconds) except -1:
        for listener in self.stall_listeners:
            listener(seconds)
        return 0


@cython.final
cdef class Timer:
    cdef public double when
    cdef double queued_for
    cdef EventLoop loop
    cdef object action

    def __cinit__(self, EventLoop loop not None, action):
        self.when = self.queued_for = INFINITY
        self.loop, self.action = loop, action

    def set(self, double when):
        self.move(when)

    def discard(self):
        self.action = None

    cdef int move(self, double when) except -1:
        self.when = when
        if when < self.queued_for:
            self.queued_for = when
            self.loop.timers_queued += 1
            heappush(self.loop.timers, (when, self.loop.timers_queued, self))
        return 0

    cdef int come_due(self, double queued_for, double now) except -1:
        if queued_for != self.queued_for or self.action is None:
            return 0
        self.queued_for = INFINITY
        if self.when > now:
            return self.move(self.when)
        self.when = INFINITY
        action = self.action  # it may discard its own timer
        action()
        return 0


@cython.final
cdef class Task:
    cdef EventLoop loop
    cdef object steps
    cdef bint awake

    def __cinit__(self, EventLoop loop not None, steps):
        self.loop, self.steps = loop, steps

    def cancel(self):
        self.steps = iter(())

    def wake(self):
        if not self.awake:
            self.awake = True
            self.loop.woken.append(self)
