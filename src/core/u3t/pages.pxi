# Zeroed memory that costs nothing until it is touched.

cimport cython
from posix.mman cimport (
    MAP_ANON, MAP_FAILED, MAP_PRIVATE, PROT_READ, PROT_WRITE, madvise, mmap, munmap
)


cdef extern from *:
    """
    #include <sys/mman.h>
    #ifndef MADV_HUGEPAGE
    #define MADV_HUGEPAGE MADV_NORMAL
    #endif
    """
    int MADV_HUGEPAGE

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
        self.mapping = mmap(
            NULL, self.length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0
        )
        if self.mapping == MAP_FAILED:
            raise MemoryError(f"cannot reserve {size >> 20} MB")
        # Tables are read at random, and small pages would each cost a miss in the TLB.
        self.start = <char*>self.mapping + (-<size_t>self.mapping & (HUGE_PAGE - 1))
        madvise(self.start, size, MADV_HUGEPAGE)

    def __dealloc__(self):
        if self.mapping != NULL and self.mapping != MAP_FAILED:
            munmap(self.mapping, self.length)
