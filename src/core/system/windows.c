/* calls.h on Windows. A descriptor is a socket, or a pipe as system/windows/pipes.py makes it. */

#include <errno.h>
#include <winsock2.h>
#include <windows.h>

#include "calls.h"

#define LARGEST_WRITE (1 << 20)

uint64_t now_ns(void) {
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return ticks.QuadPart / rate.QuadPart * 1000000000
        + ticks.QuadPart % rate.QuadPart * 1000000000 / rate.QuadPart;
}

void sleep_a_millisecond(void) { Sleep(1); }

void *reserve_pages(size_t size) {
    return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

/* Windows gives them only to privileged users. */
void prefer_huge_pages(void *start, size_t size) {}

void release_pages(void *start, size_t size) { VirtualFree(start, 0, MEM_RELEASE); }

#ifdef __aarch64__
int has_dot_products(void) {
    return IsProcessorFeaturePresent(PF_ARM_V82_DP_INSTRUCTIONS_AVAILABLE);
}
#endif

static ptrdiff_t failure(int number) {
    errno = number;
    return -1;
}

static ptrdiff_t from_socket(int count) {
    if (count != SOCKET_ERROR)
        return count;
    return failure(WSAGetLastError() == WSAEWOULDBLOCK ? EAGAIN : EPIPE);
}

ptrdiff_t read_some(int source, int is_socket, char *data, size_t size) {
    if (is_socket)
        return from_socket(recv(source, data, (int)size, 0));
    HANDLE pipe = LongToHandle(source);
    OVERLAPPED operation = {0};
    DWORD count;
    if (!PeekNamedPipe(pipe, NULL, 0, NULL, &count, NULL))
        return 0; /* its other end is closed, and all has been read */
    if (!count)
        return failure(EAGAIN);
    if (!ReadFile(pipe, data, min(count, (DWORD)size), NULL, &operation)
        && GetLastError() != ERROR_IO_PENDING)
        return failure(EIO);
    return GetOverlappedResult(pipe, &operation, &count, TRUE) ? (ptrdiff_t)count : failure(EIO);
}

ptrdiff_t write_some(int sink, int is_socket, const char *data, size_t size) {
    DWORD part = (DWORD)min(size, LARGEST_WRITE), count = 0;
    if (is_socket)
        return from_socket(send(sink, data, part, 0));
    /* A pipe that does not wait may take nothing, unless it has room for all that it is given. */
    for (; part && !count; part /= 2)
        if (!WriteFile(LongToHandle(sink), data, part, &count, NULL))
            return failure(EPIPE);
    return count || !size ? (ptrdiff_t)count : failure(EAGAIN);
}
