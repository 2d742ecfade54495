# Zeroed memory that costs nothing until it is touched.

cimport cython


cdef enum:
    HUGE_PAGE = 2 << 20


@cython.final
@cython.internal
cdef class Pages:
    cdef void* mapping
    cdef size_t length
    cdef void* start

    def __cinit__(self, size_t size):
        self.length = size + HUGE_PAGE
        self.mapping = reserve_pages(self.length)
        if self.mapping == NULL:
            raise MemoryError(f"cannot reserve {size >> 20} MB")
        # Tables are read at random, and small pages would each cost a miss in the TLB.
        self.start = <char*>self.mapping + (-<size_t>self.mapping & (HUGE_PAGE - 1))
        prefer_huge_pages(self.start, size)

    def __dealloc__(self):
        if self.mapping != NULL:
            release_pages(self.mapping, self.length)
