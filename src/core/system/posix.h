/* calls.h on Linux and macOS. */

#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

SYSTEM_CALL uint64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

SYSTEM_CALL void sleep_a_millisecond(void) {
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

SYSTEM_CALL void *reserve_pages(size_t size) {
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

SYSTEM_CALL void prefer_huge_pages(void *start, size_t size) {
#ifdef MADV_HUGEPAGE
    madvise(start, size, MADV_HUGEPAGE);
#endif
}

SYSTEM_CALL void release_pages(void *start, size_t size) { munmap(start, size); }

SYSTEM_CALL ptrdiff_t read_some(int source, int is_socket, char *data, size_t size) {
    return read(source, data, size);
}

SYSTEM_CALL ptrdiff_t write_some(int sink, int is_socket, const char *data, size_t size) {
    return write(sink, data, size);
}
