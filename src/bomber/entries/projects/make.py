"""CMake and Make. They have no registry, so nothing is fetched."""

import re
from pathlib import PurePosixPath

from bomber.entries.languages import C_FAMILY, Bot
from bomber.entries.projects.project import Project
from bomber.entries.recipe import Command, Recipe

_TARGET = re.compile(r"^([\w$][^\s:=]{0,200})[^\n:=]{0,200}:(?!=)", re.MULTILINE)
# If the first target is one of these, the program is made by one of those.
_NO_BUILDS, _BUILDS = ("run", "test", "check", "help", "clean"), ("all", "build", "release")


class CMake(Project):
    name, manifests, languages = "CMake", r"CMakeLists\.txt", (C_FAMILY,)
    tool, nests = "cmake", True

    def recipe(self, bots: list[Bot]) -> Recipe:
        # With relative paths to its own libraries, the program can move to a cluster.
        settings = "-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_BUILD_RPATH_USE_ORIGIN=ON"
        configure = "cmake", "-S", ".", "-B", "built", *settings
        build = "cmake", "--build", "built", "--config", "Release"
        return Recipe((), ((configure, build),), self.place)


class Make(Project):
    name, manifests, languages = "Make", r"(?i:(gnu)?makefile)", (C_FAMILY,)
    tool, nests = "make", True

    def recipe(self, bots: list[Bot]) -> Recipe | None:
        # -B: what the author built was for another machine, and a copy makes it look new.
        make: Command = "make", "-B", "-f", PurePosixPath(self.manifest).name
        targets = _TARGET.findall(self.text(self.manifest))
        if targets and targets[0] in _NO_BUILDS:
            if not (goals := [goal for goal in _BUILDS if goal in targets]):
                return None
            make += (goals[0],)
        return Recipe((), ((make,),), self.place)
