"""The functions of Windows that Python's library lacks, by Microsoft's names."""

import ctypes
import errno
import sys
from collections.abc import Callable
from ctypes import c_int, c_size_t, c_void_p
from ctypes.wintypes import BOOL, DWORD, HANDLE, LONG, LPCWSTR, LPWSTR, UINT
from typing import Any

assert sys.platform == "win32"

_kernel, _sockets = (ctypes.WinDLL(name, use_last_error=True) for name in ("kernel32", "ws2_32"))


_SHORTAGES = range(1450, 1456)  # of resources, quota or paging file


def system_error(number: int) -> OSError:
    """The OSError of a Windows code. For a shortage Python gives EINVAL, which blames a bot."""
    error = ctypes.WinError(number)
    return OSError(errno.ENOMEM, error.strerror) if number in _SHORTAGES else error


def _bound(function: Any, result: type, *arguments: type) -> Callable[..., int]:
    function.restype, function.argtypes = result, arguments
    bound: Callable[..., int] = function
    return bound


def _checked(function: Any, result: type, *arguments: type) -> Callable[..., int]:
    """Bind a function that returns 0 when it fails, so that it raises OSError instead."""

    def check(value: int, *_: object) -> int:
        if not value:
            raise system_error(ctypes.get_last_error())
        return value

    function.errcheck = check
    return _bound(function, result, *arguments)


_P = c_void_p

CreateJobObject = _checked(_kernel.CreateJobObjectW, HANDLE, _P, LPCWSTR)
SetInformationJobObject = _checked(_kernel.SetInformationJobObject, BOOL, HANDLE, c_int, _P, DWORD)
QueryInformationJobObject = _checked(
    _kernel.QueryInformationJobObject, BOOL, HANDLE, c_int, _P, DWORD, _P
)
TerminateJobObject = _checked(_kernel.TerminateJobObject, BOOL, HANDLE, UINT)
InitializeProcThreadAttributeList = _bound(
    _kernel.InitializeProcThreadAttributeList, BOOL, _P, DWORD, DWORD, _P
)
UpdateProcThreadAttribute = _checked(
    _kernel.UpdateProcThreadAttribute, BOOL, _P, DWORD, c_size_t, _P, c_size_t, _P, _P
)
DeleteProcThreadAttributeList = _bound(_kernel.DeleteProcThreadAttributeList, BOOL, _P)
CreateProcess = _checked(
    _kernel.CreateProcessW, BOOL, LPCWSTR, LPWSTR, _P, _P, BOOL, DWORD, _P, LPCWSTR, _P, _P
)
SetErrorMode = _bound(_kernel.SetErrorMode, UINT, UINT)
SetPriorityClass = _bound(_kernel.SetPriorityClass, BOOL, HANDLE, DWORD)
GetCurrentThread = _bound(_kernel.GetCurrentThread, HANDLE)
SetThreadPriority = _bound(_kernel.SetThreadPriority, BOOL, HANDLE, c_int)
LockFile = _checked(_kernel.LockFile, BOOL, HANDLE, DWORD, DWORD, DWORD, DWORD)
GetDriveType = _bound(_kernel.GetDriveTypeW, UINT, LPCWSTR)
GetConsoleMode = _bound(_kernel.GetConsoleMode, BOOL, HANDLE, _P)
SetConsoleMode = _bound(_kernel.SetConsoleMode, BOOL, HANDLE, DWORD)
CreateEvent = _checked(_kernel.CreateEventW, HANDLE, _P, BOOL, BOOL, LPCWSTR)

select = _bound(_sockets.select, c_int, c_int, _P, _P, _P, _P)
WSAEventSelect = _bound(_sockets.WSAEventSelect, c_int, c_size_t, HANDLE, LONG)

NtQueryInformationFile = _bound(
    ctypes.WinDLL("ntdll").NtQueryInformationFile, LONG, HANDLE, _P, _P, DWORD, c_int
)
timeBeginPeriod = _bound(ctypes.WinDLL("winmm").timeBeginPeriod, UINT, UINT)

_network = ctypes.WinDLL("mpr")
WNetGetConnection = _bound(_network.WNetGetConnectionW, DWORD, LPCWSTR, LPWSTR, _P)
WNetAddConnection2 = _bound(_network.WNetAddConnection2W, DWORD, _P, LPCWSTR, LPCWSTR, DWORD)
