/* A copy that goes round the caches, and so never reads the memory that it overwrites. */

#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>

/* `size` is at least 64. Only whole cache lines are streamed; part of one would be slower. */
static inline void stream_copy(uint8_t *to, const uint8_t *from, size_t size) {
    size_t done = -(uintptr_t)to % 64;
    __builtin_prefetch(to + size, 1);
    memcpy(to, from, done);
    for (; done + 64 <= size; done += 64)
        for (size_t at = done; at < done + 64; at += 16)
            _mm_stream_si128((__m128i *)(to + at), _mm_loadu_si128((const __m128i *)(from + at)));
    memcpy(to + done, from + done, size - done);
}

/* Lets other threads see what was streamed. */
#define finish_streaming() _mm_sfence()

#else
#define stream_copy memcpy
#define finish_streaming()
#endif

/* Asks for memory that will be read soon. */
static inline void fetch_ahead(const void *start, size_t size) {
    for (size_t offset = 0; offset < size && offset < 1024; offset += 64)
        __builtin_prefetch((const char *)start + offset);
}
