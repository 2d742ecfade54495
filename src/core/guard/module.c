/* bomber.system.posix._native: what a guard needs of the system, and Python does not offer.

It is a module apart from the core because every game waits for a guard to load it. Its manual is
_native.pyi. */

#define PY_SSIZE_T_CLEAN
#include <Python.h>

static PyObject *os_error(void) { return PyErr_SetFromErrno(PyExc_OSError); }

#ifdef __linux__
#include "call_numbers.h"
#include "confinement.h"
#endif
#include "spawn.h"

#define METHOD(name) {#name, native_##name, METH_VARARGS, NULL}

static PyMethodDef methods[] = {
    METHOD(spawn),
    METHOD(adopt_orphans),
    METHOD(ignore_stops),
#ifdef __linux__
    METHOD(make_ruleset),
    METHOD(add_rule),
    METHOD(receive),
    METHOD(reply),
    METHOD(give_fd),
    METHOD(read_memory),
    METHOD(write_memory),
    METHOD(stat_bytes),
    METHOD(statx_bytes),
    METHOD(sysinfo_bytes),
    METHOD(rename),
    METHOD(stop_task),
#endif
    {NULL, NULL, 0, NULL},
};

static struct PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, .m_name = "_native", .m_size = -1, .m_methods = methods};

PyMODINIT_FUNC PyInit__native(void) {
    PyObject *module = PyModule_Create(&definition);
#ifdef __linux__
    if (module && add_call_numbers(module) < 0) Py_CLEAR(module);
#endif
    return module;
}
