# calls.h says what each does.

from libc.stdint cimport uint64_t


cdef extern from "system/calls.h" nogil:
    uint64_t now_ns()
    void sleep_a_millisecond()
    void* reserve_pages(size_t size)
    void prefer_huge_pages(void* start, size_t size)
    void release_pages(void* start, size_t size)
    Py_ssize_t read_some(int source, bint is_socket, char* data, size_t size)
    Py_ssize_t write_some(int sink, bint is_socket, const char* data, size_t size)
