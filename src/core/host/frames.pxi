# Cuts a stream into START/STOP frames.

from cpython.bytearray cimport PyByteArray_Resize
from libc.string cimport memcmp, memcpy


def excerpt(bytes data not None):
    return repr(data[:80].decode(errors="replace"))


cdef inline const char* past_spaces(const char* at, const char* end) noexcept nogil:
    while at < end and (at[0] == b" " or at[0] == b"\t"):
        at += 1
    return at


cdef inline const char* past_marker(
    const char* line, const char* newline, const char* word, Py_ssize_t length
) noexcept nogil:
    """Where the label starts, if `word` is the line's first. Else NULL."""
    line = past_spaces(line, newline)
    if newline - line < length or memcmp(line, word, length):
        return NULL
    return line + length if line[length] in b" \t\r\n" else NULL


cdef inline bint is_blank_line(const char* at, const char* newline) noexcept nogil:
    while at < newline and at[0] in b" \t\r":
        at += 1
    return at == newline


cdef bytes label_between(const char* start, const char* newline):
    """With single spaces."""
    cdef const char* at = start + 1
    while at < newline and (<unsigned char>at[0] > 32 or (at[0] == 32 and (at - 1)[0] != 32)):
        at += 1
    if at == newline and start[0] == 32 and (at - 1)[0] != 32:
        return bytes_between(start + 1, newline)
    return b" ".join(bytes_between(start, newline).split(None, 8)).strip()


cdef int append_between(bytearray to, const char* start, const char* end) except -1:
    cdef Py_ssize_t size = len(to)
    if start < end:
        PyByteArray_Resize(to, size + (end - start))
        memcpy(PyByteArray_AS_STRING(to) + size, start, end - start)
    return 0


@cython.final
cdef class FrameReader:
    cdef readonly bytes label
    cdef readonly bytearray unfinished
    cdef bytearray body  # what could not be left where it came
    cdef Py_ssize_t size, limit  # of the whole lines since the last frame, and their most
    cdef object on_frame, on_stray

    def __cinit__(self, on_frame, on_stray, Py_ssize_t limit):
        self.on_frame, self.on_stray, self.limit = on_frame, on_stray, limit
        self.unfinished, self.body = bytearray(), bytearray()

    def feed(self, bytes data not None):
        if not data and self.unfinished:
            data = b"\n"
        cdef const char* start = PyBytes_AS_STRING(data)
        cdef const char* end = start + len(data)
        cdef const char* rest = end  # the line whose newline has not come yet
        while rest > start and (rest - 1)[0] != b"\n":
            rest -= 1
        if rest > start and self.unfinished:
            append_between(self.unfinished, start, rest)
            lines = bytes(self.unfinished)
            self.unfinished.clear()
            self.take_lines(PyBytes_AS_STRING(lines), PyBytes_AS_STRING(lines) + len(lines))
        elif rest > start:
            self.take_lines(start, rest)
        self.check_size(self.size + len(self.unfinished) + (end - rest))
        append_between(self.unfinished, rest, end)

    cdef inline int check_size(self, Py_ssize_t size) except -1:
        if size > self.limit:
            raise ProtocolError(
                f"wrote more than {self.limit / 1048576.0:g} MiB (--frame-mb)"
                " without finishing a frame"
            )
        return 0

    cdef int take_lines(self, const char* line, const char* end) except -1:
        cdef const char* text = line  # the lines from here on are not yet handed on or copied
        cdef const char* newline
        cdef const char* opening
        cdef const char* closing
        while line < end:
            newline = line_end(line, end)
            self.size += newline + 1 - line
            self.check_size(self.size)
            opening = past_marker(line, newline, b"START", 5)
            closing = past_marker(line, newline, b"STOP", 4)
            if self.label is None:
                if opening != NULL:
                    self.open_frame(text, line, label_between(opening, newline))
                    text = newline + 1
            elif opening != NULL or closing != NULL:
                if opening != NULL or label_between(closing, newline) not in (self.label, b""):
                    came, due = bytes_between(line, newline).strip(), b"STOP " + self.label
                    raise ProtocolError(f"wrote {excerpt(came)} where {excerpt(due)} was due")
                self.close_frame(text, line)
                text = newline + 1
            elif is_blank_line(line, newline):
                append_between(self.body, text, line)
                text = newline + 1
            elif (newline - 1)[0] == b"\r":
                append_between(self.body, text, newline - 1)
                text = newline
            line = newline + 1
        if self.label is not None:
            append_between(self.body, text, end)
        elif text < end:
            self.on_stray(bytes_between(text, end))
        return 0

    cdef int open_frame(self, const char* strays, const char* end, bytes label) except -1:
        if strays < end:
            self.on_stray(bytes_between(strays, end))
        if not label:
            raise ProtocolError("wrote START with no label")
        self.label = label
        return 0

    cdef int close_frame(self, const char* text, const char* end) except -1:
        if self.body:
            append_between(self.body, text, end)
            body = bytes(self.body)
            self.body.clear()
        else:
            body = bytes_between(text, end)
        label, self.label, self.size = self.label, None, 0
        self.on_frame(label, body)
        return 0
