# Cuts a stream into lines of a limited length.

from libc.string cimport memchr


cdef inline const char* line_end(const char* start, const char* end) noexcept nogil:
    """The next newline, or `end`."""
    cdef const char* found = <const char*>memchr(start, ord("\n"), end - start)
    return found if found != NULL else end


cdef inline bytes bytes_between(const char* start, const char* end):
    return PyBytes_FromStringAndSize(start, end - start)


@cython.final
cdef class LineReader:
    cdef Py_ssize_t limit
    cdef bytearray unfinished

    def __cinit__(self, Py_ssize_t limit):
        self.limit, self.unfinished = limit, bytearray()

    def feed(self, bytes data not None):
        cdef const char* start = PyBytes_AS_STRING(data)
        cdef const char* end = start + len(data)
        cdef const char* newline
        lines = []
        while start < end:
            newline = line_end(start, end)
            if len(self.unfinished) + (newline - start) > self.limit:
                raise ProtocolError(f"sent a line longer than {self.limit:,} bytes")
            line = bytes_between(start, newline)
            if newline == end:
                self.unfinished += line
                break
            if self.unfinished:
                line = b"".join((self.unfinished, line))
                self.unfinished.clear()
            lines.append(line)
            start = newline + 1
        return lines
