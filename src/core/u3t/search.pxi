# The search as Python sees it: its memory, its threads and its reports.

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.number cimport PyNumber_Index


cdef enum:
    MOST_DEPTH = 250
    MOST_HASH_MB = 65536
    MOST_THREADS = 256

cdef size_t ROOT_STRIDE = (sizeof(U3tRoot) + 127) & ~127  # threads share no cache line


@cython.final
cdef class U3tLine:
    cdef readonly list pv
    cdef readonly int score
    cdef bint exact

    @property
    def expected(self):
        return expected_result(self.score)

    @property
    def proved(self):
        if abs(self.score) >= WON:
            return "win" if self.score > 0 else "loss"
        return "draw" if self.exact else None

    @property
    def distance(self):
        return WIN - abs(self.score) if abs(self.score) >= WON else None


@cython.final
cdef class U3tReport:
    cdef readonly list lines
    cdef readonly int depth
    cdef readonly uint64_t nodes
    cdef readonly double elapsed_ms
    cdef readonly int move


cdef U3tReport report_on(const U3tRoot* root, int depth):
    cdef const U3tWorker* worker = &root.worker
    cdef U3tReport report = U3tReport.__new__(U3tReport)
    cdef U3tLine line
    cdef int index
    report.move = root.choices[0].move
    report.depth = depth
    report.nodes = shared_read(&worker.limits.nodes) + worker.nodes - worker.reported
    report.elapsed_ms = (now_ns() - worker.limits.started) / 1e6
    report.lines = []
    for index in range(root.lines):
        line = U3tLine.__new__(U3tLine)
        line.pv = principal_variation(worker, root.choices[index].move)
        line.score = root.choices[index].score
        line.exact = root.choices[index].proved
        report.lines.append(line)
    return report


cdef bytes root_moves(U3t position, object moves):
    chosen = {PyNumber_Index(move) for move in moves}
    for move in chosen:
        try:
            position.copy().play(move)
        except ValueError as error:
            raise ValueError(f"move number {move}: {error}") from None
    return bytes(sorted(chosen) or position.legal_moves())


@cython.final
cdef class U3tSearch:
    cdef U3tNetwork network
    cdef Pages table_pages, root_pages
    cdef U3tTable table
    cdef U3tLimits limits
    cdef U3tStop stop  # which `limits` points into
    cdef U3tTuning margins
    cdef uint64_t claims[CLAIMS]
    cdef int threads
    cdef bint running

    def __cinit__(self, U3tNetwork network not None, hash_mb=16, threads=1, dict tuning=None):
        hash_mb, threads = PyNumber_Index(hash_mb), PyNumber_Index(threads)
        if not 1 <= hash_mb <= MOST_HASH_MB:
            raise ValueError(f"the hash must be 1 to {MOST_HASH_MB} MB, not {hash_mb}")
        if not 1 <= threads <= MOST_THREADS:
            raise ValueError(f"the threads must be 1 to {MOST_THREADS}, not {threads}")
        cdef dict settings = TUNING
        for name, value in (tuning or {}).items():
            if name not in settings or not 0 <= value <= MOST_GUESSED:
                raise ValueError(f"the tuning cannot have {name!r} at {value}")
            settings[name] = value
        self.margins = settings
        self.network = network
        self.threads = threads
        self.table.count = (<uint64_t>hash_mb << 20) // sizeof(U3tBucket)
        self.table_pages = Pages(self.table.count * sizeof(U3tBucket))
        self.table.buckets = <U3tBucket*>self.table_pages.start
        self.clear()

    @property
    def tuning(self):
        return self.margins

    def clear(self):
        self.check_idle()
        self.table.cleared_at = self.table.age
        self.root_pages = Pages(self.threads * ROOT_STRIDE)

    def take_memory(self):
        self.check_idle()
        self.wipe_table()

    cdef void wipe_table(self) noexcept:
        memset(self.table.buckets, 0, self.table.count * sizeof(U3tBucket))
        self.table.age = self.table.cleared_at = 0

    def run(
        self,
        U3t position not None,
        *,
        double soft_ms=0,
        double hard_ms=0,
        nodes=0,
        depth=0,
        nodes_per_second=0,
        multipv=1,
        moves=(),
        U3tStop stop=None,
        on_iteration=None,
    ):
        if min(nodes, depth, nodes_per_second) < 0 or multipv < 1:
            raise ValueError("a limit must be 0 or more, and multipv 1 or more")
        if stop is None:
            stop = U3tStop()
        cdef U3tLimits limits = U3tLimits(
            own=U3tDeadlines(deadline_after(soft_ms), deadline_after(hard_ms)),
            stop=&stop.deadline,
            started=now_ns(),
            most_nodes=min(nodes or NEVER, NEVER),
            nodes_per_second=min(nodes_per_second, NEVER),
            nodes=0,
        )
        cdef int lines = min(multipv, 81), last_depth = min(depth or MOST_DEPTH, MOST_DEPTH)
        cdef int thread
        cdef U3tRoot* root
        position.check_going()
        cdef bytes choices = root_moves(position, moves)
        self.check_idle()
        self.running = True
        self.limits = limits
        self.stop = stop
        if self.table.age == LAST_AGE:
            self.wipe_table()
        self.table.age += 1
        for thread in range(self.threads):
            root = self.root(thread)
            root.worker.net = self.network.tables
            root.worker.table = self.table
            root.worker.tuning = self.margins
            root.worker.limits = &self.limits
            root.worker.claims = &self.claims[0] if self.threads > 1 else NULL
            start_root(root, &position.game, choices, len(choices), lines)
        assistants = []
        try:
            for thread in range(1, self.threads):
                assistants.append(start_thread(self.assist_call(thread)))
            depth = self.lead(last_depth, on_iteration)
        finally:
            # An interrupted join leaves the search refusing calls, as a thread may still run.
            shared_write(&self.limits.own.hard, 0)
            for assistant in assistants:
                assistant.join()
            self.running = False
        return report_on(self.root(0), depth)

    cdef int lead(self, int last_depth, object on_iteration) except -1:
        """Deepen on the calling thread, and give the depth that was finished."""
        cdef U3tRoot* root = self.root(0)
        cdef int depth = 1
        cdef bint unsettled = True
        while True:
            if on_iteration is not None:
                on_iteration(report_on(root, depth))
            PyErr_CheckSignals()
            if not unsettled or depth == last_depth or past_soft(&self.limits, now_ns()):
                return depth
            with nogil:
                unsettled = deepen(root, depth + 1)
            if root.worker.halted:
                return depth
            depth += 1

    cdef object assist_call(self, int thread):
        return lambda: self.assist(thread)

    cdef void assist(self, int thread) noexcept:
        """Fill the table for the leading thread, starting every other assistant a move deeper."""
        cdef U3tRoot* root = self.root(thread)
        cdef int depth = 2 + thread % 2
        with nogil:
            while depth <= MOST_DEPTH and deepen(root, depth):
                depth += 1

    cdef U3tRoot* root(self, int thread) noexcept:
        return <U3tRoot*>(<char*>self.root_pages.start + thread * ROOT_STRIDE)

    cdef int check_idle(self) except -1:
        if self.running:
            raise RuntimeError("the search is running")
        return 0


cdef object start_thread(object call):
    from threading import Thread

    thread = Thread(target=call, daemon=True)
    thread.start()
    return thread
