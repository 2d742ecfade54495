/* Starts a program. On Linux the child borrows our memory, so that none of it is copied. */

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define MOST_LIMITS 16

typedef struct {
    char **paths, **command, **environment;
    int directory;
    int limit_count, limit_kinds[MOST_LIMITS];
    unsigned long long limits[MOST_LIMITS];
    int ruleset;       /* Landlock's, or -1 for a program that is not confined */
    const char *filter; /* seccomp's */
    Py_ssize_t filter_size;
    int listener; /* set by a confined child */
    int failures; /* a pipe for errno, which is negated if the program is not at fault */
} Start;

/* As in a shell, a program that is there but cannot run is the error to name. */
static int execute(const Start *start) {
    int failure = ENOENT;
    for (char **path = start->paths; *path; path++) {
        execve(*path, start->command, start->environment);
        if (failure == ENOENT || failure == ENOTDIR) failure = errno;
    }
    return failure;
}

static int prepare_child(Start *start) {
    /* Those that Python or the guard handles or ignores. */
    static const int changed[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ};
    sigset_t none;
    for (size_t i = 0; i < sizeof changed / sizeof *changed; i++) signal(changed[i], SIG_DFL);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (setpgid(0, 0) || fchdir(start->directory)) return -1;
    for (int i = 0; i < start->limit_count; i++) {
        struct rlimit limit = {start->limits[i], start->limits[i]};
        int kind = start->limit_kinds[i];
        /* macOS refuses a data limit below what is mapped, which is always gigabytes. */
        if (setrlimit(kind, &limit) && !(kind == RLIMIT_DATA && errno == EINVAL)) return -1;
    }
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0);
#endif
    return 0;
}

static int become_program(void *argument) {
    Start *start = argument;
    int failure = prepare_child(start) ? errno : 0;
#ifdef __linux__
    if (!failure && start->ruleset >= 0) {
        start->listener = confine_self(start->ruleset, start->filter, start->filter_size);
        if (start->listener < 0) failure = -errno;
    }
#endif
    if (!failure) failure = execute(start);
    _exit(write(start->failures, &failure, sizeof failure) < 0 ? 126 : 127);
}

static pid_t start_child(Start *start) {
#ifdef __linux__
    /* With our descriptors shared until the exec, the filter's listener stays with us. */
    static _Alignas(16) char stack[1 << 16];
    int flags = CLONE_VM | CLONE_VFORK | CLONE_FILES | SIGCHLD;
    return clone(become_program, stack + sizeof stack, flags, start);
#else
    pid_t child = fork();
    return child ? child : become_program(start);
#endif
}

/* A list of bytes as an array that ends with NULL. It borrows the bytes. */
static int to_strings(PyObject *list, void *result) {
    char ***strings = result;
    Py_ssize_t count = PyList_Size(list);
    if (count < 0) return 0;
    if (!(*strings = calloc(count + 1, sizeof **strings))) return PyErr_NoMemory(), 0;
    for (Py_ssize_t i = 0; i < count; i++)
        if (PyBytes_AsStringAndSize(PyList_GET_ITEM(list, i), *strings + i, NULL)) return 0;
    return 1;
}

static int to_limits(PyObject *list, void *result) {
    Start *start = result;
    Py_ssize_t count = PyList_Size(list);
    if (count > MOST_LIMITS) PyErr_SetString(PyExc_ValueError, "too many limits");
    if (PyErr_Occurred()) return 0;
    for (int i = 0; i < count; i++) {
        PyObject *pair = PyList_GET_ITEM(list, i);
        if (!PyArg_ParseTuple(pair, "iK", start->limit_kinds + i, start->limits + i)) return 0;
    }
    start->limit_count = (int)count;
    return 1;
}

static PyObject *run_start(Start *start) {
    int ends[2], failure = 0;
    sigset_t all, usual;
    if (pipe(ends)) return os_error();
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    start->failures = ends[1];
    /* None of our handlers may run in the child. */
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &usual);
    pid_t child = start_child(start);
    if (child < 0) failure = errno;
    close(ends[1]);
    if (child > 0 && read(ends[0], &failure, sizeof failure) > 0) waitpid(child, NULL, 0);
    close(ends[0]);
    sigprocmask(SIG_SETMASK, &usual, NULL);
    if (!failure) return Py_BuildValue("ii", (int)child, start->listener);
    if (start->listener >= 0) close(start->listener);
    errno = abs(failure);
    return PyErr_SetFromErrno(failure < 0 ? PyExc_ChildProcessError : PyExc_OSError);
}

static PyObject *native_spawn(PyObject *self, PyObject *arguments) {
    Start start = {.ruleset = -1, .listener = -1};
    PyObject *result = NULL;
    if (PyArg_ParseTuple(arguments, "O&O&O&iO&|iy#", to_strings, &start.paths, to_strings,
                         &start.command, to_strings, &start.environment, &start.directory,
                         to_limits, &start, &start.ruleset, &start.filter, &start.filter_size))
        result = run_start(&start);
    free(start.paths);
    free(start.command);
    free(start.environment);
    return result;
}

static PyObject *native_adopt_orphans(PyObject *self, PyObject *arguments) {
#ifdef __linux__
    prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0);
#endif
    Py_RETURN_NONE;
}

static PyObject *native_ignore_stops(PyObject *self, PyObject *arguments) {
    struct sigaction action;
    if (sigaction(SIGCHLD, NULL, &action)) return os_error();
    action.sa_flags |= SA_NOCLDSTOP;
    if (sigaction(SIGCHLD, &action, NULL)) return os_error();
    Py_RETURN_NONE;
}
