# Writes a frame, and reads the two things in a body that the host itself needs.

NO_ACTION = "NOACTION"

# An engine may split lines at characters where we do not, such as a lone carriage return.
cdef str BREAKS = "\n\r\v\f\x1c-\x1e\x85\u2028\u2029"
cdef str FORGERY = rf"(?:^|[{BREAKS}])[^\S{BREAKS}]*(?:START|STOP)"
cdef bytes WINNER_LINE = rb"(?m)^[ \t]*WINNER[ \t]+(-?[0-9]{1,9})[ \t]*$"


cdef inline char* put_bytes(char* to, bytes text) noexcept:
    memcpy(to, PyBytes_AS_STRING(text), len(text))
    return to + len(text)


cdef bint has_word(bytes body, bytes word) noexcept:
    cdef const char* at = PyBytes_AS_STRING(body)
    cdef const char* end = at + len(body)
    cdef const char* letters = PyBytes_AS_STRING(word)
    while True:
        at = <const char*>memchr(at, letters[0], end - at)
        if at == NULL or end - at < len(word):
            return False
        if not memcmp(at, letters, len(word)):
            return True
        at += 1


cpdef bytes encode_frame(bytes label, bytes body):
    cdef bytes frame = PyBytes_FromStringAndSize(NULL, 13 + 2 * len(label) + len(body))
    cdef char* to = put_bytes(put_bytes(PyBytes_AS_STRING(frame), b"START "), label)
    to = put_bytes(put_bytes(put_bytes(to, b"\n"), body), b"STOP ")
    put_bytes(put_bytes(to, label), b"\n")
    return frame


cdef object regex_search(pattern, text):
    import re  # here, since it would lengthen every bot's start

    return re.search(pattern, text)


def winner_in(bytes body not None):
    found = has_word(body, b"WINNER") and regex_search(WINNER_LINE, body)
    return int(found[1]) if found else None


def decode_action(bytes body not None):
    try:
        action = body[:max(len(body) - 1, 0)].decode()
    except UnicodeDecodeError:
        raise ProtocolError(f"sent an action that is not UTF-8: {excerpt(body)}") from None
    if has_word(body, b"ST") and regex_search(FORGERY, action):
        raise ProtocolError("put a START or STOP line inside its action")
    return action or None
