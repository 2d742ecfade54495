"""Fetches Java's libraries and Maven's plugins, for both Maven and Gradle."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bomber.entries.building import Builder
from bomber.entries.fetching import Fetcher
from bomber.entries.languages import Bot, java_class
from bomber.entries.recipe import LIBRARIES

_PART = re.compile(r"(\w[\w.+-]{0,200}|[\[(][\w.+,\[\]() -]{1,200})?", re.ASCII)
# In full, since a plugin of the hand-in's could claim the prefix `dependency`.
_GOAL = "org.apache.maven.plugins:maven-dependency-plugin:{}"


class Artifact(NamedTuple):
    """Its fields are a pom's tags, and an empty one is left out."""

    groupId: str
    artifactId: str
    version: str = ""
    classifier: str = ""
    type: str = ""
    scope: str = ""

    @property
    def is_plain(self) -> bool:
        return all(self[:2]) and all(map(_PART.fullmatch, self))

    def __str__(self) -> str:
        return " ".join(self[1:3]).strip()


def fetch_jars(
    fetcher: Fetcher,
    builder: Builder,
    libraries: Sequence[Artifact],
    managed: Sequence[Artifact] = (),
    plugins: Sequence[Artifact] = (),
    phase: str | None = None,
) -> None:
    """Put the jars that the bot needs into its entry. Fetch what Maven needs up to `phase`."""
    fetcher.write(
        "pom.xml",
        "<project><modelVersion>4.0.0</modelVersion><groupId>bomber</groupId>"
        "<artifactId>hand-in</artifactId><version>0</version>"
        f"<dependencyManagement>{_listed('dependencies', 'dependency', managed)}"
        f"</dependencyManagement>{_listed('dependencies', 'dependency', libraries)}"
        f"<build>{_listed('plugins', 'plugin', plugins)}</build></project>",
    )
    (jars := fetcher.work / "jars").mkdir()
    goals = [_GOAL.format("copy-dependencies"), f"-DoutputDirectory={jars}"]
    maven = "mvn", "--batch-mode", "--update-snapshots", f"-Dmaven.repo.local={fetcher.cache}"
    # A plugin of Maven's own that the registry lacks is the host's failure.
    names = "|".join(re.escape(each.artifactId) for each in (*libraries, *managed, *plugins))
    refused = (
        rf"\[ERROR\].*(not find artifact [^ :]+:({names}):|' for \S+ .* (is missing|must|does not))"
    )
    refused += rf"|\[ERROR\].*No versions available for [^ :]+:({names}):"
    # With no source and no execution, a phase runs none but Maven's own plugins.
    fetcher.run((*maven, *([phase] if phase else []), *goals), refused, {})
    if plugins:
        only = "-DincludeArtifactIds=" + ",".join(each.artifactId for each in plugins)
        fetcher.run((*maven, _GOAL.format("resolve-plugins"), only), refused, {})
    fetcher.record(path.stem for path in jars.iterdir())
    fetcher.hand_over("jars", builder.folder / LIBRARIES)


def with_main_class(bots: list[Bot], names: Iterable[str]) -> list[Bot]:
    wanted = {name.strip() for name in names}
    return [bot for bot in bots if java_class(bot.main, bot.sources[bot.main]) in wanted]


def _listed(outer: str, inner: str, artifacts: Iterable[Artifact]) -> str:
    def tags(artifact: Artifact) -> str:
        return "".join(f"<{tag}>{text}</{tag}>" for tag, text in artifact._asdict().items() if text)

    items = "".join(f"<{inner}>{tags(each)}</{inner}>" for each in dict.fromkeys(artifacts))
    return f"<{outer}>{items}</{outer}>"
