"""pom.xml."""

import os
import posixpath
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from html import escape
from pathlib import Path
from xml.etree.ElementTree import Element

from bomber.entries.building import Builder
from bomber.entries.fetching import Fetcher
from bomber.entries.languages import JAVA, Bot, java_class, java_libraries
from bomber.entries.projects.jars import Artifact, fetch_jars, with_main_class
from bomber.entries.projects.project import Project, only
from bomber.entries.projects.xml_file import read_xml
from bomber.entries.recipe import WORK, Command, Recipe
from bomber.entries.sources import folder_of
from bomber.system.programs import find_program

_OWN_PLUGINS = "org.apache.maven.plugins"
# These test, pack or publish the classes, and do not change them.
_LATER_PLUGINS = re.compile(
    r"(maven-)?(compiler|resources|jar|shade|assembly|surefire|exec|clean|install|deploy|site"
    r"|javadoc|source|project-info-reports|jacoco)(-maven)?-plugin"
)
_BEYOND_JAVAC = "parent", "modules", "build/resources", "build/sourceDirectory", ".//compilerArgs"
_SETTINGS = "bin/m2.conf", "conf/logging"  # of Maven's installation; Debian keeps them in /etc


class Maven(Project):
    name, manifests, languages, nests = "Maven", r"pom\.xml", (JAVA,), True
    sample = (
        "pom.xml",
        "<project><dependencies><dependency><groupId>org.example</groupId>"
        "<artifactId>NAME</artifactId><version>1</version></dependency></dependencies></project>",
    )

    def named(self, bots: list[Bot]) -> list[Bot]:
        elements = (element for pom in self._poms.values() for element in pom.iter())
        named = (each for each in elements if re.search("(?i)main.?class$", each.tag))
        return with_main_class(bots, (self._filled(each.text or "") for each in named))

    def recipe(self, bots: list[Bot]) -> Recipe | None:
        def of(bot: Bot) -> Recipe:
            classes = [f"{folder_of(name)}target/classes" for name in self._poms]
            class_path = os.pathsep.join([*classes, *java_libraries(self.files)])
            run = "java", "-cp", class_path, java_class(bot.main, bot.sources[bot.main])
            return Recipe(run, ((("mvn", "--batch-mode", "--quiet", "compile"),),), self.place)

        return only(bots, of) if self._needs_maven else None

    def fetch(self, start: Callable[[], Fetcher], builder: Builder, run: Command) -> None:
        if not (self._needs_maven or builder.has_own_command):
            return
        libraries = [*self._artifacts("dependencies/dependency")]
        parents = (each._replace(type="pom", scope="import") for each in self._artifacts("parent"))
        managed = [*self._artifacts("dependencyManagement/dependencies/dependency"), *parents]
        # Of a plugin that is named twice, the one with a version counts.
        plugins = sorted(self._artifacts("build//plugin"), key=lambda each: each.version)
        self.check_count([*libraries, *managed, *plugins])
        fetcher, named = start(), {each[:2]: Artifact(*each[:3]) for each in plugins}
        phase = "package" if builder.has_own_command else "compile"
        fetch_jars(fetcher, builder, libraries, managed, [*named.values()], phase)
        # Maven gets a home of its own, since the host's settings may hold passwords.
        home = f"{WORK}/maven"
        (self.folder / home / ".m2").mkdir(parents=True)
        (self.folder / home / ".m2" / "settings.xml").write_text(
            f"<settings><offline>true</offline><localRepository>{escape(str(fetcher.cache))}"
            "</localRepository></settings>",
            "utf-8",
        )
        # With its tracking files, it would take no download from a registry that it does not know.
        untracked = "-Daether.enhancedLocalRepository.trackingFilename=none"
        up = "../" * self.place.count("/")
        builder.variables["MAVEN_OPTS"] = f"-Xmx1g -DskipTests -Duser.home={up}{home} {untracked}"
        installation = (find_program("mvn", None) or Path()).resolve().parent.parent
        builder.readable += [fetcher.cache, *(installation / name for name in _SETTINGS)]

    @cached_property
    def _poms(self) -> dict[str, Element]:
        """Its own, and those of its modules."""
        names, poms = [self.manifest], {}
        for name in names:  # it grows
            poms[name] = pom = read_xml(self, name)
            modules = (
                posixpath.normpath(f"{folder_of(name)}{(each.text or '').strip()}/pom.xml")
                for each in pom.iterfind("modules/module")
            )
            names += sorted({*modules} & {*self.files} - {*names})
        return poms

    @property
    def _needs_maven(self) -> bool:
        """If not, javac makes the same classes, and Maven's plugins need no download."""
        pom = self._poms[self.manifest]
        scopes = (each.findtext("scope", "") for each in pom.iterfind("dependencies/dependency"))
        plugins = (each.findtext("artifactId", "") for each in pom.iterfind("build/plugins/plugin"))
        return (
            any(pom.find(path) is not None for path in _BEYOND_JAVAC)
            or any(scope.strip() != "test" for scope in scopes)
            or not all(_LATER_PLUGINS.fullmatch(name.strip()) for name in plugins)
        )

    @cached_property
    def _properties(self) -> dict[str, str]:
        poms = self._poms.values()
        found = {each.tag: each.text or "" for pom in poms for each in pom.iterfind("properties/*")}
        own = self._poms[self.manifest]
        return found | {f"project.{tag}": own.findtext(tag, "") for tag in ("groupId", "version")}

    def _filled(self, text: str) -> str:
        for _ in range(3):  # a property may name another
            text = re.sub(
                r"\$\{([\w.-]+)\}", lambda at: self._properties.get(at[1], at[0])[:200], text[:200]
            )
        return text.strip()

    def _artifacts(self, path: str) -> Iterator[Artifact]:
        """Those at this path in any of its poms, but for the hand-in's own modules and files."""
        own = {pom.findtext("artifactId", "").strip() for pom in self._poms.values()}
        for name, pom in self._poms.items():
            for element in pom.iterfind(path):
                each = Artifact(
                    *(self._filled(element.findtext(tag, "")) for tag in Artifact._fields)
                )
                if element.tag == "plugin" and not each.groupId:
                    each = each._replace(groupId=_OWN_PLUGINS)
                if each.artifactId in own or each.scope == "system":
                    continue
                if not each.is_plain:
                    raise self.refusal(name, str(each) or each.groupId or element.tag)
                yield each
