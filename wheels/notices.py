"""The licence notices of all that the executable bundles. It needs Debian's or Ubuntu's dpkg.

Usage, in the environment that builds it:
    notices.py write FILE
    notices.py check FILE REPORT    fails if Nuitka's report names a part that has no notice
"""

import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path
from xml.etree import ElementTree

PACKAGES = "bomber", "click", "msgspec", "multipart", "tornado", "wcwidth", "Nuitka"
# The system's libraries that Python's own modules bring along.
LIBRARIES = "bz2", "crypto", "expat", "ffi", "lzma", "sqlite3", "ssl", "uuid", "zstd"
NUITKA_PARTS = "zstd", "zlib", "python_hacl", "libbacktrace"

STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib"))


def notices() -> Iterator[tuple[str, list[Path]]]:
    """Each part's name, and its files."""
    for package in map(distribution, PACKAGES):
        files = [Path(str(file.locate())) for file in package.files or ()]
        own = [file for file in files if ".dist-info/licenses/" in file.as_posix()]
        yield f"{package.name} {package.version}", own
    copies = Path(str(distribution("Nuitka").locate_file("nuitka/build/inline_copy")))
    for part in NUITKA_PARTS:
        yield f"{part}, in Nuitka's launcher and run time", [*(copies / part).glob("LICENSE*")]
    yield f"Python {sys.version.split()[0]}", [STANDARD_LIBRARY / "LICENSE.txt"]
    listed = sorted(Path("/usr/share/doc").glob("libpython3*-minimal/copyright"))
    yield "Software that is incorporated in Python, as Debian lists it", listed[-1:]
    linked = output("ldd", *map(str, STANDARD_LIBRARY.glob("lib-dynload/*.so")))
    for name, path in sorted(set(re.findall(r"(lib\w+)\.so\S* => (/\S+)", linked))):
        if name.removeprefix("lib") in LIBRARIES:
            owner = output("dpkg", "--search", f"*/{Path(path).resolve().name}").partition(":")[0]
            yield name, [Path("/usr/share/doc", owner, "copyright")]


def output(*command: str) -> str:
    return subprocess.check_output(command, text=True)


def write(target: Path) -> None:
    text = ""
    for name, files in notices():
        assert files, f"{name} has no licence file here"
        text += section(name, files)
    # Debian's notices only point to the common licences.
    for name in sorted(set(re.findall(r"/usr/share/common-licenses/([\w.-]*\w)", text))):
        text += section(name, [Path("/usr/share/common-licenses", name)])
    target.write_text(text, "utf-8")


def section(name: str, files: list[Path]) -> str:
    texts = (file.read_text("utf-8", "replace") for file in files)
    return "\n\n".join([f"==== {name} ====", *texts, ""])


def check(target: Path, report: Path) -> None:
    named = set(re.findall(r"^==== (\w+)", target.read_text("utf-8").lower(), re.MULTILINE))
    tree = ElementTree.parse(report)
    bundled = {each.get("dest_path", "") for each in tree.iter("included_dll")}
    bundled |= {each.get("distribution", "") for each in tree.iter("module")} - {""}
    names = {re.sub(r"^libpython.*", "python", each.lower()).partition(".")[0] for each in bundled}
    assert {"click", "libsqlite3"} <= names, f"{report} is not laid out as expected"
    assert names <= named, f"the executable bundles these with no notice: {sorted(names - named)}"


if __name__ == "__main__":
    {"write": write, "check": check}[sys.argv[1]](*map(Path, sys.argv[2:]))
