/* The core's few calls to the operating system. */

#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
#define SYSTEM_CALL extern /* in windows.c, so that windows.h's macros stay out of the core */
#else
#define SYSTEM_CALL static inline
#endif

SYSTEM_CALL uint64_t now_ns(void);
SYSTEM_CALL void sleep_a_millisecond(void);

/* Zeroed memory that costs nothing until it is touched, or NULL. */
SYSTEM_CALL void *reserve_pages(size_t size);
SYSTEM_CALL void prefer_huge_pages(void *start, size_t size);
SYSTEM_CALL void release_pages(void *start, size_t size);

/* As POSIX's read and write on a descriptor that does not block. */
SYSTEM_CALL ptrdiff_t read_some(int source, int is_socket, char *data, size_t size);
SYSTEM_CALL ptrdiff_t write_some(int sink, int is_socket, const char *data, size_t size);

#ifndef _WIN32
#include "posix.h"
#endif
