/* Landlock, and the guard's side of a seccomp filter that hands calls over to it.

What came after Linux 4.18 is declared here, so that a wheel can be built on an old system. */

#include <fcntl.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <sys/uio.h>
#include <unistd.h>

enum { LANDLOCK_CREATE_RULESET = 444, LANDLOCK_ADD_RULE, LANDLOCK_RESTRICT_SELF };
enum { FILTER_SPEC_ALLOW = 4, FILTER_NEW_LISTENER = 8, FILTER_WAIT_KILLABLE_RECV = 32 };

typedef struct { uint64_t id; uint32_t task, flags; struct seccomp_data call; } Notice;
typedef struct { uint64_t id; int64_t value; int32_t error; uint32_t flags; } Reply;
typedef struct { uint64_t id; uint32_t flags, fd, number, fd_flags; } GivenFd;

#define LISTENER_RECEIVE _IOWR('!', 0, Notice)
#define LISTENER_REPLY _IOWR('!', 1, Reply)
#define LISTENER_GIVE_FD _IOW('!', 3, GivenFd)

static PyObject *number_or_error(long result) {
    return result < 0 ? os_error() : PyLong_FromLong(result);
}

/* Root keeps only the right to pass a file's mode, since Landlock decides what it may open. */
static int drop_capabilities(void) {
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct held[2], kept[2] = {{0}};
    if (syscall(__NR_capget, &header, held)) return -1;
    uint32_t harmless = 1 << CAP_DAC_OVERRIDE | 1 << CAP_DAC_READ_SEARCH;
    kept[0].permitted = kept[0].effective = held[0].permitted & harmless;
    return syscall(__NR_capset, &header, kept);
}

/* Returns the filter's listener. Nobody answers it yet, so only free calls may follow. */
static int confine_self(int ruleset, const char *filter, size_t size) {
    struct sock_fprog program = {size / sizeof(struct sock_filter), (struct sock_filter *)filter};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || drop_capabilities() ||
        syscall(LANDLOCK_RESTRICT_SELF, ruleset, 0))
        return -1;
    /* Without SPEC_ALLOW, kernels before 5.16 slow down all that a filtered program computes. */
    int flags = FILTER_NEW_LISTENER | FILTER_SPEC_ALLOW, mode = SECCOMP_SET_MODE_FILTER;
    int listener = syscall(__NR_seccomp, mode, flags | FILTER_WAIT_KILLABLE_RECV, &program);
    if (listener < 0 && errno == EINVAL) /* before Linux 5.19 */
        listener = syscall(__NR_seccomp, mode, flags, &program);
    return listener;
}

static PyObject *native_make_ruleset(PyObject *self, PyObject *arguments) {
    unsigned long long handled;
    if (!PyArg_ParseTuple(arguments, "K", &handled)) return NULL;
    return number_or_error(syscall(LANDLOCK_CREATE_RULESET, &handled, sizeof handled, 0));
}

static PyObject *native_add_rule(PyObject *self, PyObject *arguments) {
    struct { unsigned long long rights; int fd; } beneath;
    int ruleset;
    if (!PyArg_ParseTuple(arguments, "iiK", &ruleset, &beneath.fd, &beneath.rights)) return NULL;
    return number_or_error(syscall(LANDLOCK_ADD_RULE, ruleset, 1, &beneath, 0));
}

static PyObject *native_receive(PyObject *self, PyObject *arguments) {
    Notice notice = {0};
    int listener;
    if (!PyArg_ParseTuple(arguments, "i", &listener)) return NULL;
    if (ioctl(listener, LISTENER_RECEIVE, &notice)) return os_error();
    const __u64 *a = notice.call.args;
    return Py_BuildValue("KIi(KKKKKK)", (unsigned long long)notice.id, notice.task, notice.call.nr,
                         a[0], a[1], a[2], a[3], a[4], a[5]);
}

static PyObject *native_reply(PyObject *self, PyObject *arguments) {
    unsigned long long id;
    long long result;
    int listener, proceeds;
    if (!PyArg_ParseTuple(arguments, "iKLp", &listener, &id, &result, &proceeds)) return NULL;
    Reply reply = {id, result < 0 ? 0 : result, result < 0 ? result : 0, proceeds};
    while (ioctl(listener, LISTENER_REPLY, &reply)) {
        if (errno == ENOENT) Py_RETURN_FALSE;
        if (errno != EINTR) return os_error();
    }
    Py_RETURN_TRUE;
}

static PyObject *native_give_fd(PyObject *self, PyObject *arguments) {
    unsigned long long id;
    int listener, fd, closes_on_exec, number;
    if (!PyArg_ParseTuple(arguments, "iKip", &listener, &id, &fd, &closes_on_exec)) return NULL;
    GivenFd given = {id, 0, fd, 0, closes_on_exec ? O_CLOEXEC : 0};
    do number = ioctl(listener, LISTENER_GIVE_FD, &given);
    while (number < 0 && errno == EINTR);
    return number_or_error(number);
}

static PyObject *native_read_memory(PyObject *self, PyObject *arguments) {
    char data[PATH_MAX];
    unsigned long long address, size;
    int task;
    if (!PyArg_ParseTuple(arguments, "iKK", &task, &address, &size)) return NULL;
    size = size < sizeof data ? size : sizeof data;
    struct iovec ours = {data, size}, theirs = {(void *)(uintptr_t)address, size};
    ssize_t count = process_vm_readv(task, &ours, 1, &theirs, 1, 0);
    return count < 0 ? os_error() : PyBytes_FromStringAndSize(data, count);
}

static PyObject *native_write_memory(PyObject *self, PyObject *arguments) {
    unsigned long long address;
    char *data;
    Py_ssize_t size;
    int task;
    if (!PyArg_ParseTuple(arguments, "iKy#", &task, &address, &data, &size)) return NULL;
    struct iovec ours = {data, size}, theirs = {(void *)(uintptr_t)address, size};
    return number_or_error(process_vm_writev(task, &ours, 1, &theirs, 1, 0));
}

static PyObject *native_stat_bytes(PyObject *self, PyObject *arguments) {
    struct stat status = {0};
    int fd;
    if (!PyArg_ParseTuple(arguments, "i", &fd)) return NULL;
    if (fstat(fd, &status)) return os_error();
    return PyBytes_FromStringAndSize((char *)&status, sizeof status);
}

static PyObject *native_statx_bytes(PyObject *self, PyObject *arguments) {
    uint64_t status[32] = {0};
    unsigned mask;
    int fd;
    if (!PyArg_ParseTuple(arguments, "iI", &fd, &mask)) return NULL;
    if (syscall(__NR_statx, fd, "", AT_EMPTY_PATH, mask, status)) return os_error();
    return PyBytes_FromStringAndSize((char *)status, sizeof status);
}

static PyObject *native_sysinfo_bytes(PyObject *self, PyObject *arguments) {
    struct sysinfo real, shown = {.mem_unit = 1};
    unsigned long long memory;
    if (!PyArg_ParseTuple(arguments, "K", &memory)) return NULL;
    if (sysinfo(&real)) return os_error();
    unsigned long long total = (unsigned long long)real.totalram * real.mem_unit;
    shown.uptime = real.uptime;
    shown.totalram = shown.freeram = memory < total ? memory : total;
    /* The kernel's structure is shorter than some libraries'. */
    size_t size = offsetof(struct sysinfo, mem_unit) + sizeof shown.mem_unit;
    return PyBytes_FromStringAndSize((char *)&shown, size);
}

static PyObject *native_rename(PyObject *self, PyObject *arguments) {
    const char *name, *new_name;
    int folder, new_folder;
    unsigned flags;
    if (!PyArg_ParseTuple(arguments, "iyiyI", &folder, &name, &new_folder, &new_name, &flags))
        return NULL;
    return number_or_error(syscall(__NR_renameat2, folder, name, new_folder, new_name, flags));
}

static PyObject *native_stop_task(PyObject *self, PyObject *arguments) {
    int process, task;
    if (!PyArg_ParseTuple(arguments, "ii", &process, &task)) return NULL;
    return PyBool_FromLong(!syscall(__NR_tgkill, process, task, SIGSTOP));
}
