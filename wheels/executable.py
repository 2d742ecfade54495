"""Where the executable starts: as `bomber ...`, or as a child given `-P -m MODULE ...`.

`bomber --licences` is its own, since a wheel bundles no other package.
"""

import ctypes
import os
import signal
import sys
from importlib import import_module
from pathlib import Path

PR_SET_PDEATHSIG = 1


def main() -> None:
    if "NUITKA_ONEFILE_PARENT" in os.environ:
        # What ends the launcher, such as a kill or a closed terminal, is meant for us.
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM, 0, 0, 0)
    # Bots get the user's environment, without the launcher's notes to this process.
    for name in [name for name in os.environ if name.startswith("NUITKA_")]:
        del os.environ[name]
    # The unpacked program, so that a worker starts without the launcher.
    sys.executable = os.readlink("/proc/self/exe")
    if sys.argv[1:] == ["--licences"]:
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        sys.stdout.buffer.write(Path(__file__).with_name("NOTICES.txt").read_bytes())
        return
    module = "bomber"
    if sys.argv[1:3] == ["-P", "-m"]:
        module = sys.argv[3]
        del sys.argv[1:4]
    import_module("bomber.cli.main" if module == "bomber" else module).main()


if __name__ == "__main__":
    main()
