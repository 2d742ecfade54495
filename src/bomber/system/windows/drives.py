r"""Drive letters for network shares. Started in \\server\share, cmd moves to C:\Windows.

cmd's own `pushd` takes a new letter each time, and a program that is killed never gives it back.
"""

import ctypes
import errno
import sys
from ctypes import Structure, byref
from ctypes.wintypes import DWORD, LPCWSTR
from pathlib import PureWindowsPath

from bomber.system.windows import calls

assert sys.platform == "win32"

_DRIVES = [f"{letter}:" for letter in "ZYXWVUTSRQPONMLKJIHGFED"]
_DISK, _UNTIL_SIGN_OUT = 1, 4
_TAKEN = 85, 1202  # the errors for a letter that is in use, or is remembered for another share
_LONGEST_NAME = 1024


class _Resource(Structure):
    _fields_ = (
        ("scope", DWORD),
        ("kind", DWORD),
        ("display_and_usage", DWORD * 2),
        ("drive", LPCWSTR),
        ("share", LPCWSTR),
        ("comment_and_provider", LPCWSTR * 2),
    )


def with_drive_letter(folder: str) -> str:
    """The absolute `folder` by way of a drive letter. A share that has none is given one."""
    path = PureWindowsPath(folder)
    if path.drive.endswith(":"):
        return folder
    for drive in _DRIVES:
        if found := _through(drive, path):
            return found
    for drive in _DRIVES:
        resource = _Resource(kind=_DISK, drive=drive, share=path.drive)
        error = calls.WNetAddConnection2(byref(resource), None, None, _UNTIL_SIGN_OUT)
        if not error:
            return str(PureWindowsPath(f"{drive}/", *path.parts[1:]))
        if found := _through(drive, path):  # another worker was quicker
            return found
        if error not in _TAKEN:
            break
    why = "none is free" if error in _TAKEN else f"Windows gave it none (error {error})"
    raise OSError(errno.ENODEV, f"cmd needs a drive letter for {path.drive}, and {why}")


def _through(drive: str, path: PureWindowsPath) -> str | None:
    """`path` on `drive`, if that stands for its share or for a folder above it."""
    name = ctypes.create_unicode_buffer(_LONGEST_NAME)
    error = calls.WNetGetConnection(drive, name, byref(DWORD(_LONGEST_NAME)))
    if error or not path.is_relative_to(name.value):
        return None
    return str(f"{drive}/" / path.relative_to(name.value))
