"""Fetches a project's dependencies, and finds out whose fault an unexplained failure is."""

import os
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from bomber.entries.building import Builder
from bomber.entries.fetching import Fetcher, RefusedError, RegistryError, UnexplainedError
from bomber.entries.projects.project import Project
from bomber.entries.recipe import Command, EntryError


def fetch(project: Project, downloads: Path, builder: Builder, run: Command) -> None:
    """The failure is the hand-in's if it comes twice, and the registry answers in between."""
    try:
        _fetch(project, downloads, builder, run)
    except UnexplainedError:
        if not _does_registry_answer(type(project), downloads):
            raise
        try:
            _fetch(project, downloads, builder, run)
        except UnexplainedError as error:
            raise EntryError(error.for_entrant) from None


def _fetch(project: Project, downloads: Path, builder: Builder, run: Command) -> None:
    tool = project.name.lower().strip(".")
    with ExitStack() as cleanup:

        def start() -> Fetcher:
            fetcher = Fetcher(downloads, tool, project.manifest, builder.say)
            return cleanup.enter_context(closing(fetcher))

        project.fetch(start, builder, run)


def _does_registry_answer(kind: type[Project], downloads: Path) -> bool:
    """To say that a made-up package does not exist, the tool and the registry must both work."""
    name, text = kind.sample
    with TemporaryDirectory() as scratch, suppress(RegistryError):
        folder = Path(scratch)
        (folder / name).write_text(text.replace("NAME", f"absent{os.urandom(8).hex()}"))
        try:
            _fetch(kind(folder, name, [name]), downloads, Builder(folder, False, _ignore), ())
        except RefusedError:
            return True
    return False


def _ignore(line: str) -> None:
    pass
