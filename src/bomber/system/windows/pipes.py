"""Pipes that are ordinary at a child's end, and never block at the host's."""

import _winapi
import os
import sys
from contextlib import ExitStack
from ctypes import c_size_t, sizeof
from ctypes.wintypes import ULONG

from bomber.system.windows import calls

assert sys.platform == "win32"

_BUFFER_BYTES = 1 << 16
_PIPE_NOWAIT = 1
_PIPE_REJECT_REMOTE_CLIENTS = 8
_FILE_READ_ATTRIBUTES, _FILE_WRITE_ATTRIBUTES = 0x80, 0x100
_FILE_PIPE_LOCAL_INFORMATION = 24
_OUTBOUND_QUOTA, _WRITE_QUOTA_AVAILABLE, _FIELDS = 6, 7, 10  # places in that structure


class Pipe(int):
    """The handle of the host's end. Its type tells a `Poller` that it is no socket."""


def make_pipe(we_write: bool) -> tuple[Pipe, int]:
    """The host's end, and the child's, which can be inherited."""
    name = rf"\\.\pipe\bomber-{os.urandom(16).hex()}"
    if we_write:
        # Not only outbound, since `is_unread` needs the right to read the pipe's attributes.
        access, waiting = _winapi.PIPE_ACCESS_DUPLEX, _PIPE_NOWAIT
        their_access = _winapi.GENERIC_READ | _FILE_WRITE_ATTRIBUTES
    else:
        access, waiting = _winapi.PIPE_ACCESS_INBOUND | _winapi.FILE_FLAG_OVERLAPPED, 0
        their_access = _winapi.GENERIC_WRITE | _FILE_READ_ATTRIBUTES
    access |= _winapi.FILE_FLAG_FIRST_PIPE_INSTANCE
    mode = waiting | _PIPE_REJECT_REMOTE_CLIENTS
    with ExitStack() as undo:
        ours = _winapi.CreateNamedPipe(name, access, mode, 1, _BUFFER_BYTES, _BUFFER_BYTES, 0, 0)
        undo.callback(_winapi.CloseHandle, ours)
        theirs = _winapi.CreateFile(name, their_access, 0, 0, _winapi.OPEN_EXISTING, 0, 0)
        undo.pop_all()
    os.set_handle_inheritable(theirs, True)
    return Pipe(ours), theirs


def is_unread(pipe: int, written: int) -> bool:
    """Whether all that was written to it still waits there. False where the system does not tell.

    A reader that waits uses up room too, so only an exact match counts.
    """
    status, facts = (c_size_t * 2)(), (ULONG * _FIELDS)()
    calls.NtQueryInformationFile(pipe, status, facts, sizeof(facts), _FILE_PIPE_LOCAL_INFORMATION)
    return not written or facts[_OUTBOUND_QUOTA] - facts[_WRITE_QUOTA_AVAILABLE] == written
