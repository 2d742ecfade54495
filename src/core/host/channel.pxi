# A program's pipes or a client's socket. Python is entered only for what is out of the ordinary.

from cpython.bytearray cimport PyByteArray_AS_STRING
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.exc cimport PyErr_SetFromErrno
from libc.errno cimport EAGAIN, EINTR, errno

cdef object ProtocolError
from bomber.errors import ProtocolError

cdef enum:
    LARGEST_READ = 1 << 20

# All channels share it. It is used only with the GIL, and copied before any Python runs.
cdef char read_buffer[LARGEST_READ]


@cython.final
cdef class Channel:
    cdef int source, sink
    cdef bint is_socket
    cdef Py_ssize_t read_bytes, usual_bytes
    cdef public Py_ssize_t allowance, most_unsent
    cdef public bint takes_writes
    cdef readonly Py_ssize_t written
    cdef readonly bytearray unsent
    cdef public object feed, on_excess, on_refusal, on_end, on_backlog, tap_read, tap_write

    def __cinit__(self, int source, int sink, Py_ssize_t read_bytes, Py_ssize_t usual_bytes):
        self.source, self.sink, self.read_bytes = source, sink, read_bytes
        self.is_socket = source == sink
        self.allowance = self.usual_bytes = usual_bytes
        self.takes_writes = True
        self.unsent = bytearray()

    def on_ready(self, _events):
        self.take(self.read_bytes)

    def drain(self):
        self.take(LARGEST_READ)

    def close(self):
        self.source = self.sink = -1
        self.takes_writes = False
        self.unsent.clear()
        self.feed = self.on_excess = self.on_refusal = self.on_end = self.on_backlog = None

    cdef int take(self, Py_ssize_t most) except -1:
        if self.source < 0:
            return 0
        cdef Py_ssize_t size = read_some(
            self.source, self.is_socket, read_buffer, max(1, min(most, LARGEST_READ))
        )
        if size < 0 and (errno == EAGAIN or errno == EINTR):
            return 0
        if size <= 0:
            handler = self.on_end
            handler(size < 0)
            return 0
        data = PyBytes_FromStringAndSize(read_buffer, size)
        if self.tap_read is not None:
            self.tap_read(data)
        handler = self.on_excess
        if size <= self.allowance:
            self.allowance -= size
            handler = self.feed
        try:
            handler(data)
        except ProtocolError as error:
            if self.on_refusal is None:
                raise
            handler = self.on_refusal
            handler(error)
        return 0

    def write(self, bytes data not None):
        cdef Py_ssize_t sent
        if not self.takes_writes:
            return
        if self.tap_write is not None:
            self.tap_write(data)
        self.allowance = self.usual_bytes
        if self.unsent:
            if len(self.unsent) > self.most_unsent:
                raise ProtocolError("does not read its input")
            self.unsent += data
            return
        # After an error all of it waits, and `flush` then reports the error.
        sent = max(0, write_some(self.sink, self.is_socket, PyBytes_AS_STRING(data), len(data)))
        self.written += sent
        if sent < len(data):
            self.unsent += data[sent:]
            handler = self.on_backlog
            handler()

    def flush(self):
        cdef Py_ssize_t sent
        sent = write_some(
            self.sink, self.is_socket, PyByteArray_AS_STRING(self.unsent), len(self.unsent)
        )
        if sent >= 0:
            self.written += sent
            del self.unsent[:sent]
        elif errno != EAGAIN and errno != EINTR:
            PyErr_SetFromErrno(OSError)
