"""build.gradle. Gradle cannot start without a network, even offline, so javac does its work."""

import re
from collections.abc import Callable

import msgspec

from bomber.entries.building import Builder
from bomber.entries.fetching import Fetcher
from bomber.entries.languages import JAVA, Bot
from bomber.entries.projects.jars import Artifact, fetch_jars, with_main_class
from bomber.entries.projects.project import Project
from bomber.entries.recipe import Command
from bomber.entries.sources import code_of
from bomber.toml_file import TomlFile

_DEPENDENCY = re.compile(
    r"(?:^|[{;])[ \t]*(?:implementation|api|compile|compileOnly|runtime|runtimeOnly)\b"
    r"[\s(]{0,200}([^\n;]{1,400})",
    re.MULTILINE,
)
_OWN_FILES = "project", "files", "fileTree"
_QUOTED = re.compile(r"""["']([^"'\n]*)["']""")
_VALUE = re.compile(r"""(\w{1,99})[ \t]*=[ \t]*["']?([\w.+-]{1,99})["']?[ \t]*$""", re.MULTILINE)
_MAIN_CLASS = re.compile(
    r"""(?i)main-?class\w{0,4}["'\]]{0,2}[\s.=:(]{1,9}(?:set\(|to\s)?["']([\w.]+)"""
)


class _Catalog(msgspec.Struct):
    versions: dict[str, object] = {}
    libraries: dict[str, str | dict[str, object]] = {}


class Gradle(Project):
    name, manifests, languages = "Gradle", r"build\.gradle(\.kts)?", (JAVA,)
    sample = "build.gradle", "api 'org.example:NAME:1'"

    def named(self, bots: list[Bot]) -> list[Bot]:
        return with_main_class(bots, _MAIN_CLASS.findall(self.text(self.manifest)))

    def fetch(self, start: Callable[[], Fetcher], builder: Builder, run: Command) -> None:
        script = code_of(self.text(self.manifest).replace("://", ":"))
        properties = (self.text(name) for name in self.files if name.endswith("gradle.properties"))
        values = dict(_VALUE.findall("\n".join([*properties, script])))
        catalog, libraries = self._catalog(), []
        for text in _DEPENDENCY.findall(script):
            if text.startswith(_OWN_FILES):
                continue
            alias = re.match(r"libs\.([\w.]+)", text)
            named = catalog.get(alias[1], "") if alias else ":".join(_QUOTED.findall(text))
            named = re.sub(r"\$\{?(\w+)\}?", lambda at: values.get(at[1], at[0]), named)
            library = Artifact(*[*named.split(":"), "", ""][:3])
            if not (library.is_plain and library.version):
                raise self.refusal(self.manifest, text.strip(" )") or "dependencies")
            libraries.append(library)
        self.check_count(libraries)
        if libraries:
            fetch_jars(start(), builder, libraries)

    def _catalog(self) -> dict[str, str]:
        """Each library's `group:name:version`, by the name that a script gives it after `libs.`."""
        found = {}
        for name in [name for name in self.files if name.endswith("libs.versions.toml")][:1]:
            catalog = TomlFile(self.folder / name).read_known(_Catalog)
            for alias, each in catalog.libraries.items():
                if isinstance(each, dict):
                    version = each.get("version", "")
                    if isinstance(version, dict):
                        version = catalog.versions.get(str(version.get("ref")), "")
                    module = each.get("module") or f"{each.get('group')}:{each.get('name')}"
                    each = f"{module}:{version}"
                found[re.sub("[-_]", ".", alias)] = each
        return found
