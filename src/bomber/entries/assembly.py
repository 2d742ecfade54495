"""Makes a program of an entry's files: by its instructions, its project or its language."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from bomber.entries.bot_file import Instructions, advice, check_stays_in
from bomber.entries.building import Builder, BuildError
from bomber.entries.projects.project import Project, UnclearError, made_program
from bomber.entries.recipe import Command, EntryError, Recipe
from bomber.entries.recognition import Contents, Recognised
from bomber.entries.registry_trial import fetch
from bomber.system.disks import rename
from bomber.system.programs import SHELL, join_command

_MAKE_ERROR = re.compile(r"make(\[\d+\])?: \*\*\* \[")
_ABOUT_MAKE = (
    "Here make runs as `make -B`, which runs every rule even if its target exists. So use"
    " `mkdir -p`, and give no rule for a file that cannot be made again."
)


class Assembly:
    """EntryError says why the entry cannot be built, and RegistryError why not yet."""

    def __init__(
        self, contents: Contents, downloads: Path, is_confined: bool, log: list[str]
    ) -> None:
        self._contents, self._downloads, self._log = contents, downloads, log
        self.builder = Builder(contents.folder, is_confined, log.append)
        self.other_mains: list[str] = []  # that were taken for less likely
        self._recipe = Recipe()  # the last that was built

    def build(self, given: Instructions, signs: Sequence[str]) -> Command:
        """Returns the command that runs it."""
        builder, projects = self.builder, list[Project]()
        builder.has_own_command = bool(given.build)
        builder.discard(builder.work)
        builder.work.mkdir()
        try:
            if given.run:
                projects = self._contents.outer_projects()
                projects = [each for each in projects if given.build or not each.is_compiled]
                self._build(Recipe(given.run), projects, given.build)
                run = given.run
            else:
                found = self._contents.recognise(signs)
                self._log.append(f"Recognised: {found.what}")
                self.other_mains = found.others
                projects = [found.project] if found.project else []
                run = self._build_recognised(found, given.build)
                check_stays_in(run)
        except UnclearError as error:
            with suppress(EntryError):
                example = error.example()
                self._log += advice(
                    example if example.ways else self._recipe._replace(run=example.run)
                )
            raise
        finally:
            builder.discard(builder.work)
        for project in projects:
            project.tidy(builder, run)
        return run

    def _build_recognised(self, found: Recognised, command: str | None) -> Command:
        project = found.project
        recipe = (project and project.recipe(found.bots)) or found.plain()
        new = self._build(recipe, [project] if project else [], command)
        # The host's command need not make the files that our own would have made.
        made = made_program(found.bots, new) if command and recipe.ways else None
        if recipe.run and not made:
            return recipe.run
        if made := made or (project.made(found.bots, new) if project else None):
            self._set_out(made)
            return made.run
        self._log.append("That made no program, so it is built as plain files.")
        self._build(recipe := found.plain(), [], None)
        return recipe.run

    def _build(self, recipe: Recipe, projects: list[Project], command: str | None) -> list[str]:
        """`command` takes the place of the recipe's. Returns the files that were made."""
        self._set_out(recipe)
        # All is fetched and put in place before any of the hand-in's code has run.
        for project in projects:
            fetch(project, self._downloads, self.builder, recipe.run)
        for project in projects:
            project.install(self.builder)
        if not (command or recipe.ways):
            return []
        before, self._recipe = self.builder.files(), recipe
        if command:
            self._run_given(command)
        else:
            self._try_ways(recipe, projects)
        return [
            name for name, time in sorted(self.builder.files().items()) if before.get(name) != time
        ]

    def _run_given(self, command: str) -> None:
        start = len(self._log)
        self._log.append(f"$ {command}")
        # The copy has lost the files' dates, so a stale program would look up to date.
        self.builder.variables["MAKEFLAGS"] = "-B"
        try:
            self.builder.run((*SHELL, command))
        except BuildError:
            if any(map(_MAKE_ERROR.search, self._log[start:])):
                self._log.append(_ABOUT_MAKE)
            raise

    def _try_ways(self, recipe: Recipe, projects: list[Project]) -> None:
        """The log gets the way that works, or else the first."""
        start, first = len(self._log), None
        for way in recipe.ways:
            del self._log[start:]
            try:
                for step in way:
                    self._log.append(f"$ {join_command(step)}")
                    self.builder.run(step, recipe.place)
                return
            except BuildError as error:
                first = first or (str(error), self._log[start:])
        assert first
        why, self._log[start:] = first
        raise EntryError(f"{projects[0].manifest}: {why}" if projects else why)

    def _set_out(self, recipe: Recipe) -> None:
        folder = self._contents.folder
        for old, new in recipe.renames:
            if self.builder.holds(folder / old) and (folder / old).exists():
                rename(folder / old, folder / new)
        for name, text in recipe.files.items():
            if self.builder.holds(path := folder / name):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.unlink(missing_ok=True)  # a build may have left a pipe there
                path.write_text(text, "utf-8")
