/* The system calls that a confined program may make. To it, any other does not exist. */

#include <sys/syscall.h>

#if defined(__x86_64__) && !defined(__ILP32__)
#define ARCHITECTURE 0xC000003E /* as linux/audit.h numbers it */
#elif defined(__AARCH64EL__) && !defined(__ILP32__)
#define ARCHITECTURE 0xC00000B7
#endif

/* These are newer than the headers that a wheel may be built with. */
#ifndef __NR_close_range
#define __NR_close_range 436
#endif
#ifndef __NR_faccessat2
#define __NR_faccessat2 439
#endif
#ifndef __NR_epoll_pwait2
#define __NR_epoll_pwait2 441
#endif
#ifndef __NR_futex_waitv
#define __NR_futex_waitv 449
#endif

typedef struct { const char *name; int number; } Call;

#define CALL(name) {#name, __NR_##name}

/* Whatever their arguments, these reach nothing beyond the program. */
static const Call free_calls[] = {
#ifdef ARCHITECTURE
    /* Descriptors that it has. */
    CALL(read), CALL(write), CALL(readv), CALL(writev), CALL(pread64), CALL(pwrite64), CALL(preadv),
    CALL(pwritev), CALL(preadv2), CALL(pwritev2), CALL(lseek), CALL(close), CALL(close_range),
    CALL(dup), CALL(dup3), CALL(pipe2), CALL(fstat), CALL(fstatfs), CALL(statfs), CALL(ftruncate),
    CALL(fsync), CALL(fdatasync), CALL(getdents64), CALL(sendfile), CALL(splice), CALL(tee),
    CALL(copy_file_range), CALL(getcwd), CALL(chdir), CALL(fchdir), CALL(umask),
    /* Sockets that the guard has made for it. */
    CALL(accept), CALL(accept4), CALL(recvfrom), CALL(recvmsg), CALL(recvmmsg), CALL(shutdown),
    CALL(getsockname), CALL(getpeername), CALL(getsockopt), CALL(setsockopt),
    /* Waiting, and time. */
    CALL(ppoll), CALL(pselect6), CALL(epoll_create1), CALL(epoll_ctl), CALL(epoll_pwait),
    CALL(epoll_pwait2), CALL(eventfd2), CALL(signalfd4), CALL(timerfd_create),
    CALL(timerfd_settime), CALL(timerfd_gettime), CALL(futex), CALL(futex_waitv), CALL(nanosleep),
    CALL(clock_nanosleep), CALL(clock_gettime), CALL(clock_getres), CALL(gettimeofday), CALL(times),
    CALL(getitimer), CALL(setitimer), CALL(timer_settime), CALL(timer_gettime),
    CALL(timer_getoverrun), CALL(timer_delete), CALL(sched_yield), CALL(restart_syscall),
    /* Its memory. */
    CALL(brk), CALL(mmap), CALL(munmap), CALL(mremap), CALL(mprotect), CALL(madvise), CALL(msync),
    CALL(mincore), CALL(mlock), CALL(munlock), CALL(membarrier), CALL(get_mempolicy),
    CALL(pkey_alloc), CALL(pkey_free), CALL(pkey_mprotect),
    /* Its processes. */
    CALL(execve), CALL(execveat), CALL(exit), CALL(exit_group), CALL(wait4), CALL(waitid),
    CALL(set_tid_address), CALL(set_robust_list), CALL(rseq), CALL(rt_sigprocmask),
    CALL(rt_sigreturn), CALL(rt_sigpending), CALL(rt_sigtimedwait), CALL(rt_sigsuspend),
    CALL(sigaltstack), CALL(getrlimit), CALL(setrlimit), CALL(getrusage),
    /* Without a capability, these can only name the user that it is already. */
    CALL(setuid), CALL(setgid), CALL(setreuid), CALL(setregid), CALL(setresuid), CALL(setresgid),
    /* Questions. */
    CALL(getpid), CALL(getppid), CALL(gettid), CALL(getsid), CALL(getuid), CALL(geteuid),
    CALL(getgid), CALL(getegid), CALL(getresuid), CALL(getresgid), CALL(getgroups), CALL(capget),
    CALL(getpriority), CALL(sched_getaffinity), CALL(sched_getparam), CALL(sched_getscheduler),
    CALL(sched_getattr), CALL(sched_get_priority_max), CALL(sched_get_priority_min), CALL(getcpu),
    CALL(uname), CALL(getrandom),
#endif
#ifdef __x86_64__
    CALL(dup2), CALL(pipe), CALL(getdents), CALL(poll), CALL(select), CALL(epoll_create),
    CALL(epoll_wait), CALL(eventfd), CALL(signalfd), CALL(pause), CALL(alarm), CALL(time),
    CALL(arch_prctl),
#endif
    {NULL, 0},
};

/* The modules of system/sandbox/ have a rule for each of these. */
static const Call checked_calls[] = {
#ifdef ARCHITECTURE
    CALL(openat), CALL(newfstatat), CALL(statx), CALL(faccessat), CALL(faccessat2),
    CALL(readlinkat), CALL(mkdirat), CALL(mknodat), CALL(unlinkat), CALL(renameat), CALL(renameat2),
    CALL(linkat), CALL(symlinkat), CALL(fchmod), CALL(fchmodat), CALL(fchown), CALL(fchownat),
    CALL(utimensat), CALL(truncate), CALL(flock), CALL(fcntl), CALL(ioctl), CALL(fallocate),
    CALL(fadvise64), CALL(sync), CALL(syncfs), CALL(getxattr), CALL(lgetxattr), CALL(fgetxattr),
    CALL(listxattr), CALL(llistxattr), CALL(flistxattr), CALL(setxattr), CALL(lsetxattr),
    CALL(fsetxattr), CALL(socket), CALL(socketpair), CALL(bind), CALL(listen), CALL(connect),
    CALL(sendto), CALL(sendmsg), CALL(sendmmsg), CALL(clone), CALL(kill), CALL(tkill), CALL(tgkill),
    CALL(rt_sigqueueinfo), CALL(rt_tgsigqueueinfo), CALL(rt_sigaction), CALL(timer_create),
    CALL(setsid), CALL(setpgid), CALL(getpgid), CALL(setpriority), CALL(sched_setaffinity),
    CALL(sched_setparam), CALL(sched_setscheduler), CALL(sched_setattr), CALL(prlimit64),
    CALL(prctl), CALL(sysinfo),
#endif
#ifdef __x86_64__
    CALL(open), CALL(creat), CALL(stat), CALL(lstat), CALL(access), CALL(readlink), CALL(mkdir),
    CALL(rmdir), CALL(unlink), CALL(rename), CALL(link), CALL(symlink), CALL(chmod), CALL(chown),
    CALL(lchown), CALL(fork), CALL(vfork), CALL(getpgrp),
#endif
    {NULL, 0},
};

#ifndef ARCHITECTURE
#define ARCHITECTURE 0
#endif

static int add_calls(PyObject *module, const char *name, const Call *call) {
    PyObject *numbers = PyDict_New();
    int status = PyModule_AddObjectRef(module, name, numbers);
    for (; call->name && !status; call++) {
        PyObject *number = PyLong_FromLong(call->number);
        status = number ? PyDict_SetItemString(numbers, call->name, number) : -1;
        Py_XDECREF(number);
    }
    Py_XDECREF(numbers);
    return status;
}

static int add_call_numbers(PyObject *module) {
    if (add_calls(module, "FREE_CALLS", free_calls)) return -1;
    if (add_calls(module, "CHECKED_CALLS", checked_calls)) return -1;
    return PyModule_AddIntConstant(module, "ARCHITECTURE", (long)ARCHITECTURE);
}
