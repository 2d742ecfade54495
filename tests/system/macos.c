/* Preloaded, this has Linux answer some calls as xnu 11417, the kernel of macOS 15, does.
 * Each -D flag turns on one difference. */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef DATA_LIMIT
/* vm_map_set_data_limit refuses less than is mapped, and every process has mapped gigabytes. */
int setrlimit64(__rlimit_resource_t kind, const struct rlimit64 *limit) {
    int is_refused = kind == RLIMIT_DATA && limit->rlim_cur < 8ULL << 30;
    return is_refused ? (errno = EINVAL, -1) : prlimit64(0, kind, limit, 0);
}
#endif

#ifdef PIPE_COUNTS
/* For a pipe's write end, pipe_ioctl counts no bytes, and pipe_stat those at the other end. */
int fstat64(int fd, struct stat64 *status) {
    int (*real)(int, struct stat64 *) = dlsym(RTLD_NEXT, "fstat64");
    int count = 0;
    if (real(fd, status)) return -1;
    if (S_ISFIFO(status->st_mode) && !syscall(SYS_ioctl, fd, FIONREAD, &count))
        status->st_size = count;
    return 0;
}

int xnu_ioctl(int fd, unsigned long request, int *count) __asm__("ioctl");
int xnu_ioctl(int fd, unsigned long request, int *count) {
    int result = syscall(SYS_ioctl, fd, request, count);
    if (request == FIONREAD && fcntl(fd, F_GETFL) & O_WRONLY) *count = 0;
    return result;
}
#endif

#ifdef SOCKETS_IN_FLIGHT
/* unp_gc shuts a socket for reading if only a message holds it. Here it always runs in time. */
static int carriers[1024]; /* for each descriptor that was sent, 1 + the socket that took it */

ssize_t sendmsg(int carrier, const struct msghdr *message, int flags) {
    struct cmsghdr *rights = CMSG_FIRSTHDR(message);
    for (size_t i = 0; rights && CMSG_LEN(i * sizeof(int)) < rights->cmsg_len; i++)
        carriers[((int *)CMSG_DATA(rights))[i] % 1024] = 1 + carrier;
    return syscall(SYS_sendmsg, carrier, message, flags);
}

int close(int fd) {
    int *carrier = carriers + (unsigned)fd % 1024, undelivered = 0;
    if (*carrier && !ioctl(*carrier - 1, TIOCOUTQ, &undelivered) && undelivered)
        shutdown(fd, SHUT_RD); /* which does nothing to a pipe or a folder */
    *carrier = 0;
    return syscall(SYS_close, fd);
}
#endif
