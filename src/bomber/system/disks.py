"""What kind of disk a directory is on."""

import os
from contextlib import suppress
from pathlib import Path

_NETWORK = ("nfs", "cifs", "smb", "afs", "9p", "lustre", "ceph", "fuse.sshfs", "fuse.glusterfs")
_MOUNTS = Path("/proc/self/mountinfo")


def network_file_system(directory: Path) -> str | None:
    """The name of its file system, if other machines can share that. Only Linux tells."""
    with suppress(OSError):
        device = directory.stat().st_dev
        for line in _MOUNTS.read_text(errors="replace").splitlines():
            kind = line.partition(" - ")[2].partition(" ")[0]
            is_its = line.split()[2] == f"{os.major(device)}:{os.minor(device)}"
            if is_its and kind.startswith(_NETWORK):
                return kind
    return None
