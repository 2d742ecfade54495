"""A program in a Job Object, which holds all that it starts and kills them when it is closed.

Windows closes the job of a host that dies, so nothing outlives even a host that is killed.
"""

import _winapi
import ctypes
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from ctypes import Structure, byref, c_int64, c_size_t, c_void_p, sizeof
from ctypes.wintypes import DWORD, HANDLE, WORD

from bomber.system.windows import calls

assert sys.platform == "win32"

KILLED = 0xB0B0DEAD  # the exit code of a program that we ended

_ACCOUNTING_INFORMATION, _EXTENDED_LIMIT_INFORMATION = 1, 9
_LIMIT_PROCESS_MEMORY, _DIE_ON_UNHANDLED_EXCEPTION, _KILL_ON_JOB_CLOSE = 0x100, 0x400, 0x2000
_ATTRIBUTE_HANDLE_LIST, _ATTRIBUTE_JOB_LIST = 0x20002, 0x2000D
_CREATE_UNICODE_ENVIRONMENT, _EXTENDED_STARTUPINFO_PRESENT = 0x400, 0x80000
_NO_ERROR_BOXES = 0x8003


class _Limits(Structure):
    _fields_ = (
        ("times", c_int64 * 2),
        ("flags", DWORD),
        ("other_limits", c_size_t * 5),
        ("io_counters", c_int64 * 6),
        ("process_memory", c_size_t),
        ("other_memory", c_size_t * 3),
    )


class _Accounting(Structure):
    _fields_ = (
        ("times", c_int64 * 4),
        ("page_faults", DWORD),
        ("all_processes", DWORD),
        ("active_processes", DWORD),
        ("ended_processes", DWORD),
    )


class _Startup(Structure):
    _fields_ = (
        ("size", DWORD),
        ("window_names", c_void_p * 3),
        ("window_shape", DWORD * 7),
        ("flags", DWORD),
        ("reserved_words", WORD * 2),
        ("reserved_pointer", c_void_p),
        ("streams", HANDLE * 3),
        ("attributes", c_void_p),
    )


class _Started(Structure):
    _fields_ = (("process", HANDLE), ("thread", HANDLE), ("pid", DWORD), ("thread_id", DWORD))


class ProcessHandle(int):
    """A process's handle. Its type tells a `Poller` to report it once the process has ended."""


class Job:
    """Starts a program in a new job. OSError says why it cannot start."""

    def __init__(
        self,
        program: str,
        command_line: str,
        cwd: str | None,
        environment: Mapping[str, str],
        streams: Sequence[int],
        memory_mb: int,
    ) -> None:
        # Children inherit this. Else one that lacks a library would wait for a click.
        calls.SetErrorMode(_NO_ERROR_BOXES)
        with ExitStack() as undo:
            self._job = calls.CreateJobObject(None, None)
            undo.callback(_winapi.CloseHandle, self._job)
            self._set_limits(memory_mb)
            started = self._start(program, command_line, cwd, environment, streams)
            undo.pop_all()
        _winapi.CloseHandle(started.thread)
        self.process = ProcessHandle(started.process)
        self.pid: int = started.pid

    def exit_code(self) -> int | None:
        if _winapi.WaitForSingleObject(self.process, 0) == _winapi.WAIT_TIMEOUT:
            return None
        return _winapi.GetExitCodeProcess(self.process)

    def is_empty(self) -> bool:
        counts = _Accounting()
        calls.QueryInformationJobObject(
            self._job, _ACCOUNTING_INFORMATION, byref(counts), sizeof(counts), None
        )
        return not counts.active_processes

    def kill(self) -> None:
        calls.TerminateJobObject(self._job, KILLED)

    def close(self) -> None:
        _winapi.CloseHandle(self._job)
        _winapi.CloseHandle(self.process)

    def _set_limits(self, memory_mb: int) -> None:
        flags = _KILL_ON_JOB_CLOSE | _DIE_ON_UNHANDLED_EXCEPTION
        flags |= _LIMIT_PROCESS_MEMORY if memory_mb else 0
        limits = _Limits(flags=flags, process_memory=memory_mb << 20)
        calls.SetInformationJobObject(
            self._job, _EXTENDED_LIMIT_INFORMATION, byref(limits), sizeof(limits)
        )

    def _start(
        self,
        program: str,
        command_line: str,
        cwd: str | None,
        environment: Mapping[str, str],
        streams: Sequence[int],
    ) -> _Started:
        """Start the program already inside the job, which `subprocess` cannot arrange."""
        block = "".join(f"{name}={value}\0" for name, value in sorted(environment.items()))
        # With a hidden console of its own, it neither hears a Ctrl-C nor can send the host one.
        flags = subprocess.CREATE_NO_WINDOW
        flags |= _CREATE_UNICODE_ENVIRONMENT | _EXTENDED_STARTUPINFO_PRESENT
        handles, started = (HANDLE * 3)(*streams), _Started()
        values = {_ATTRIBUTE_HANDLE_LIST: handles, _ATTRIBUTE_JOB_LIST: (HANDLE * 1)(self._job)}
        with _attribute_list(values) as attributes:
            startup = _Startup(
                size=sizeof(_Startup),
                flags=subprocess.STARTF_USESTDHANDLES,
                streams=handles,
                attributes=attributes,
            )
            calls.CreateProcess(
                program,
                ctypes.create_unicode_buffer(command_line),
                None,
                None,
                True,
                flags,
                ctypes.create_unicode_buffer(block),
                cwd,
                byref(startup),
                byref(started),
            )
        return started


@contextmanager
def _attribute_list(values: Mapping[int, "ctypes.Array[HANDLE]"]) -> Iterator[int]:
    size = c_size_t()
    calls.InitializeProcThreadAttributeList(None, len(values), 0, byref(size))
    memory = ctypes.create_string_buffer(size.value)
    calls.InitializeProcThreadAttributeList(memory, len(values), 0, byref(size))
    try:
        for name, value in values.items():
            calls.UpdateProcThreadAttribute(memory, 0, name, value, sizeof(value), None, None)
        yield ctypes.addressof(memory)
    finally:
        calls.DeleteProcThreadAttributeList(memory)
