""".csproj, with its packages from NuGet."""

import json
import posixpath
import re
from collections.abc import Callable, Iterator

from bomber.entries.building import Builder
from bomber.entries.fetching import Fetcher
from bomber.entries.languages import CSHARP, Bot, dotnet_framework, dotnet_recipe
from bomber.entries.projects.project import Project
from bomber.entries.projects.xml_file import read_xml
from bomber.entries.recipe import Command, Recipe
from bomber.entries.sources import folder_of

_PACKAGE = re.compile(r"\w[\w.-]{0,100} (?=[\d*\[(])[\w.*+,\[\]() -]{1,100}", re.ASCII)
_REFUSED = r"error NU(110[1237]|120[12]|1605)|not a valid version"


class Dotnet(Project):
    name, manifests, languages = ".NET", r".*\.csproj", (CSHARP,)
    sample = "a.csproj", '<Project><PackageReference Include="NAME" Version="1.0"/></Project>'

    def recipe(self, bots: list[Bot]) -> Recipe | None:
        root = read_xml(self, self.manifest)
        is_for_windows = "Sdk" not in root.attrib and root.find("Sdk") is None
        return None if is_for_windows else dotnet_recipe(bots[0], self.manifest)

    def made(self, bots: list[Bot], new: list[str]) -> Recipe | None:
        own = read_xml(self, self.manifest).findtext(".//AssemblyName")
        own = own or self.manifest.removeprefix(self.place).removesuffix(".csproj")
        is_program = f"built/{own}.runtimeconfig.json" in new
        return Recipe(("dotnet", f"./built/{own}.dll")) if is_program else None

    def fetch(self, start: Callable[[], Fetcher], builder: Builder, run: Command) -> None:
        if not (wanted := dict(self._packages())):
            return
        self.check_count(wanted)
        fetcher = start()
        items = "".join(
            f'<PackageReference Include="{n}" Version="{v}"/>' for n, v in wanted.items()
        )
        fetcher.write(
            "hand-in.csproj",
            f'<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>{dotnet_framework()}'
            f"</TargetFramework></PropertyGroup><ItemGroup>{items}</ItemGroup></Project>",
        )
        # A restore does not import the packages' own build files.
        restore = "dotnet", "restore", "--disable-build-servers", "--packages", str(fetcher.cache)
        fetcher.run(restore, _REFUSED, {**builder.variables, "NUGET_SCRATCH": str(fetcher.work)})
        assets = json.loads((fetcher.work / "obj" / "project.assets.json").read_bytes())
        fetcher.record(name.replace("/", " ") for name in assets["libraries"])
        builder.readable.append(fetcher.cache)
        builder.variables["RestoreSources"] = str(fetcher.cache)
        builder.variables["NUGET_PACKAGES"] = str(builder.work / "nuget")

    def _packages(self) -> Iterator[tuple[str, str]]:
        """Its own, and those of the projects that it refers to."""
        names = [self.manifest]
        for name in names:  # it grows
            root = read_xml(self, name)
            for each in root.iter("ProjectReference"):
                path = folder_of(name) + each.get("Include", "").replace("\\", "/")
                names += {posixpath.normpath(path)} & {*self.files} - {*names}
            for each in root.iter("PackageReference"):
                package = each.get("Include", "").strip()
                version = each.get("Version") or each.findtext("Version") or "*"
                if package and (" " in package or not _PACKAGE.fullmatch(f"{package} {version}")):
                    raise self.refusal(name, f"{package} {version}")
                yield from [(package, version)] if package else ()
