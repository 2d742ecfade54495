"""CMake and Make. They have no registry, so nothing is fetched."""

from pathlib import PurePosixPath

from bomber.entries.languages import C_FAMILY, Bot
from bomber.entries.projects.project import Project
from bomber.entries.recipe import Recipe


class CMake(Project):
    name, manifests, languages = "CMake", r"CMakeLists\.txt", (C_FAMILY,)
    builder, nests = "cmake", True

    def recipe(self, bots: list[Bot]) -> Recipe:
        # With relative paths to its own libraries, the program can move to a cluster.
        settings = "-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_BUILD_RPATH_USE_ORIGIN=ON"
        configure = "cmake", "-S", ".", "-B", "built", *settings
        build = "cmake", "--build", "built", "--config", "Release"
        return Recipe((), ((configure, build),), self.place)


class Make(Project):
    name, manifests, languages = "Make", r"(?i:(gnu)?makefile)", (C_FAMILY,)
    builder, nests = "make", True

    def recipe(self, bots: list[Bot]) -> Recipe:
        # -B: what the author built was for another machine, and a copy makes it look new.
        make = "make", "-B", "-f", PurePosixPath(self.manifest).name
        return Recipe((), ((make,),), self.place)
