"""Downloads an entry's dependencies, with the host's own package managers and their settings.

These run unconfined, so they never see a file of the hand-in. A project reads the names and
versions from its manifest, checks their form, and writes a manifest of its own that has no more.
"""

import re
import shutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from tempfile import mkdtemp

from bomber.entries.recipe import EntryError
from bomber.entries.tools import Bounds, run_tool, size_of
from bomber.errors import HostError
from bomber.system.disks import remove_folder
from bomber.system.installation import user_cache
from bomber.text import printable

FETCH_SECONDS = 300  # for each command
FETCHED_BYTES = 512 << 20  # for one entry
FETCHED_FILES = 40_000
KEPT_BYTES = 4 << 30  # of each tool's downloads; past that, they are deleted
MOST_DEPENDENCIES = 500  # that one manifest names

_KEPT_FILES = 400_000
_OUTPUT_BYTES = 4 << 20
# How the tools word a failure of the network, the registry or the disk.
_TROUBLE = re.compile(
    r"(?i)timed? ?out|connection (reset|refused|aborted|broken|closed)|ECONN|EAI_AGAIN|ENOSPC"
    r"|no space left|(HTTP|status|code|got|error|:)\D{0,12}\b(E?(40[1378]|429|50[0234]))\b"
)
_ADDRESS = re.compile(r"\b[a-z+]+://[^\s)\"']*")


class RegistryError(HostError):
    """The dependencies could not be had, through no known fault of the hand-in."""


class UnexplainedError(RegistryError):
    """Nothing in the tool's output says whose fault it is."""

    def __init__(self, message: str, for_entrant: str) -> None:
        super().__init__(message)
        self.for_entrant = for_entrant


class RefusedError(EntryError):
    """The registry says that the manifest asks for the impossible."""


class TooLargeError(EntryError):
    pass


class Fetcher:
    """Fetches for one manifest. `cache` is kept for all entries, and `work` starts empty."""

    def __init__(
        self, downloads: Path, tool: str, manifest: str, say: Callable[[str], None]
    ) -> None:
        self.cache = downloads.absolute() / tool
        self._manifest, self._say = manifest, say
        self._before = size_of(self.cache, _KEPT_FILES)
        if self._before.bytes > KEPT_BYTES or self._before.files > _KEPT_FILES:
            remove_folder(self.cache)
            self._before = size_of(self.cache, _KEPT_FILES)
        # Tools take settings and code from the folders above, where nobody but the host may write.
        own = user_cache()
        try:
            self.cache.mkdir(parents=True, exist_ok=True)
            own.mkdir(parents=True, exist_ok=True)
            self.work = Path(mkdtemp(dir=own))
            (self.work / "tmp").mkdir()
        except OSError as error:
            raise RegistryError(
                f"no download can begin: {error.filename}: {error.strerror}"
            ) from None

    def write(self, name: str, text: str) -> None:
        (self.work / name).write_text(text, "utf-8")

    def run(
        self,
        command: Sequence[str],
        refusal: str,
        variables: Mapping[str, str],
        outage: Callable[[list[str]], str | None] = lambda lines: None,
    ) -> list[str]:
        """The lines that it prints.

        A line that matches `refusal` is a registry's own word that the manifest asks for the
        impossible. One for which `outage` gives a reason is the host's.
        """
        lines: list[str] = []
        bounds = Bounds(FETCH_SECONDS, self._excess, _OUTPUT_BYTES)
        temporary = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self.work / "tmp"))
        failure = run_tool(command, self.work, {**temporary, **variables}, bounds, lines.append)
        if not failure:
            return lines
        if excess := self._excess():
            raise TooLargeError(f"{self._manifest}: {excess}")
        refused = [line.strip() for line in lines if re.search(refusal, line)]
        if not (down := outage(lines)) and refused:
            raise RefusedError(f"{self._manifest}: {_without_addresses(refused[0]):.400}")
        last = [down] if down and refused else [line for line in lines if line.strip()][-6:]
        last = [line for line in lines if line.startswith("[ERROR]")][:1] or last  # Maven's
        quoted = "".join(f"\n  | {printable(f'{line:.400}')}" for line in last)
        why = f"the dependencies in {printable(self._manifest)} could not be fetched"
        why += f": the download {failure.why}"
        if down or failure.was_paused or any(map(_TROUBLE.search, lines)):
            raise RegistryError(why + quoted)
        words = " ".join(_without_addresses(line.strip()) for line in last)
        raise UnexplainedError(why + quoted, f"{why}: {words:.800}".removesuffix(": "))

    def hand_over(self, name: str, path: Path) -> None:
        """Move a folder of `work` to `path`, in the entry."""
        remove_folder(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(self.work / name, path, shutil.copy)

    def record(self, versions: Iterable[str]) -> None:
        self._say(f"Fetched for {self._manifest}: {', '.join(sorted({*versions})) or 'nothing'}")

    def close(self) -> None:
        remove_folder(self.work)

    def _excess(self) -> str | None:
        before, new = self._before, size_of(self.work, FETCHED_FILES)
        kept = size_of(self.cache, before.files + FETCHED_FILES)
        size, files = new.bytes + kept.bytes - before.bytes, new.files + kept.files - before.files
        if size > FETCHED_BYTES or files > FETCHED_FILES:
            limits = f"{FETCHED_BYTES >> 20} MB or {FETCHED_FILES:,} files"
            return f"its dependencies are larger than the limit of {limits}"
        return None


def _without_addresses(line: str) -> str:
    """The address of a registry may hold the host's password."""
    return _ADDRESS.sub("the registry", line)
