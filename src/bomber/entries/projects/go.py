"""go.mod. Modules come from the host's proxy alone, since a module's name is also an address."""

import re
from collections.abc import Callable, Iterator

from bomber.entries.building import Builder
from bomber.entries.fetching import Fetcher, RegistryError
from bomber.entries.languages import GO, Bot, go_files
from bomber.entries.projects.project import Project, only, refusal_at
from bomber.entries.recipe import BUILT, Command, Recipe
from bomber.entries.sources import folder_of
from bomber.entries.tools import answer_of

_MODULE = re.compile(r"[a-z\d][\w.~/-]{0,200} v\d[\w.+-]{0,100}", re.ASCII)
_REFUSED = (
    r": (404 Not Found|410 Gone)|\.(info|mod): no such file"
    r"|malformed module path|^go.mod:\d+: |invalid version"
)


class Go(Project):
    name, manifests, languages = "Go", r"go\.mod", (GO,)
    sample = "go.mod", "module sample\nrequire example.com/NAME v1.0.0"

    def recipe(self, bots: list[Bot]) -> Recipe:
        def of(bot: Bot) -> Recipe:
            package = f"./{folder_of(bot.main).removeprefix(self.place)}"
            files = (f"./{name.removeprefix(self.place)}" for name in go_files(bot))
            build = "go", "build", "-o", BUILT
            # The second way is for a folder with several main files.
            ways = ((*build, package),), ((*build, *files),)
            return Recipe((f"./{self.place}{BUILT}",), ways, self.place)

        return only(bots, of)

    def fetch(self, start: Callable[[], Fetcher], builder: Builder, run: Command) -> None:
        if self.own(r"vendor/modules\.txt") or not (wanted := sorted({*self._modules()})):
            return
        self.check_count(wanted)
        proxies = re.split("[,|]", answer_of("go", "env", "GOPROXY"))
        proxy = ",".join(each for each in proxies if each not in ("direct", "off", ""))
        if not proxy:
            raise RegistryError("Go's modules need `go` on PATH, and a proxy in its GOPROXY")
        fetcher = start()
        # With no `go` line, all that the modules need is fetched, and not only what they list.
        fetcher.write("go.mod", "".join(["module hand-in\n", *(f"require {m}\n" for m in wanted)]))
        common = {"GONOPROXY": "none", "GOVCS": "*:off", "GOFLAGS": "-mod=mod -modcacherw"}
        variables = {"GOPROXY": proxy, "GOMODCACHE": str(fetcher.cache), "GOWORK": "off"}
        variables |= {"GOTOOLCHAIN": "local", **common}
        fetcher.run(("go", "mod", "download", "all"), _REFUSED, variables)
        listed = fetcher.run(("go", "list", "-m", "all"), _REFUSED, variables)
        fetcher.record(filter(_MODULE.fullmatch, listed))
        downloads = fetcher.cache / "cache" / "download"
        builder.readable.append(downloads)
        builder.variables |= {"GOPROXY": downloads.as_uri(), "GOSUMDB": "off", **common}
        builder.variables["GOMODCACHE"] = str(builder.work / "go")

    def _modules(self) -> Iterator[str]:
        """What it requires, and what it replaces those with, but for folders of its own."""
        block, required, replaced = "", {}, {}
        for number, line in enumerate(self.text(self.manifest).split("\n"), 1):
            words = line.partition("//")[0].replace('"', "").replace("(", " ( ").split()
            if "(" in words or words == [")"]:
                block = "" if ")" in words else words[0]
                continue
            verb, *rest = [block, *words] if block else words or [""]
            if verb == "require" and rest:
                required[rest[0]] = number, " ".join(rest)
            elif verb == "replace" and "=>" in rest:
                replaced[rest[0]] = number, " ".join(rest[rest.index("=>") + 1 :])
        for number, module in (required | replaced).values():
            if _MODULE.fullmatch(module):
                yield module
            elif not module.startswith(("./", "../")):
                raise refusal_at(f"{self.manifest}:{number}", module)
