"""Projects are built with their own tools, and their dependencies come from the host's registry."""

# ruff: noqa: E501 (each of a hand-in's files stands on one line)
import json
import shutil
import subprocess

import pytest
from contest.leagues import SHELL_BOT, League, bot_text, zipped
from entries.registries import MAVEN_PLUGINS, Registry, tar_of, zip_of

from bomber.contest.league import retries, watching
from bomber.contest.store.opening import editing_league
from bomber.entries import fetching
from bomber.entries.assembly import Assembly
from bomber.entries.bot_file import Instructions
from bomber.entries.building import Builder
from bomber.entries.fetching import RegistryError
from bomber.entries.intake import take
from bomber.entries.recipe import EntryError, runnable_bot
from bomber.entries.recognition import _PROJECTS, Contents
from bomber.errors import InputError
from bomber.match.spec import BotSpec
from bomber.system.compilers import vector_flags
from harness import ENV, bomber, linux_only

pytestmark = linux_only

CRATE = '[package]\nname = "mine"\nversion = "0.1.0"\nedition = "2021"\n'
POM = """<project xmlns="http://maven.apache.org/POM/4.0.0"><modelVersion>4.0.0</modelVersion>
<groupId>edu</groupId><artifactId>bot</artifactId><version>1</version>{}</project>"""
READS_RESOURCE = """package edu; public class Bot { public static void main(String[] a) throws Exception {
System.out.write(Bot.class.getResourceAsStream("/word").readAllBytes()); System.out.flush(); } }"""
OTHER_MAIN = "package edu; public class Main { public static void main(String[] a) {} }"


def needs(*tools):
    lacking = [tool for tool in tools if not shutil.which(tool)]
    return pytest.mark.skipif(bool(lacking), reason=f"{lacking} is not on PATH")


needs_maven = pytest.mark.skipif(
    not (MAVEN_PLUGINS / "org/apache/maven/plugins/maven-dependency-plugin").exists(),
    reason="it needs Debian's maven, and its dependency, compiler and resources plugins",
)


@pytest.fixture
def registry(tmp_path, monkeypatch):
    with Registry() as registry:
        registry.variables = registry.settings(tmp_path / "home")
        for name, value in registry.variables.items():
            monkeypatch.setenv(name, value)
        yield registry
        registry.shutdown()


@pytest.fixture
def output(tmp_path, registry):
    """Builds a hand-in confined, moves it, and gives what it prints."""

    def output(files, given=None):
        folder, output.log = tmp_path / "entry", []
        take(zipped(tmp_path / "a.zip", files | {"README": ""}), folder)
        assembly = Assembly(Contents(folder), tmp_path / "downloads", True, output.log)
        try:
            run = assembly.build(given or Instructions(), ())
        finally:
            print("\n".join(output.log))
        shutil.rmtree(tmp_path / "moved", ignore_errors=True)
        command = runnable_bot(BotSpec("", "", run)).command
        cwd = folder.rename(tmp_path / "moved")
        return subprocess.check_output(command, cwd=cwd, text=True, input="typed\n").strip()

    return output


def case(name, files, *tools):
    return pytest.param(files, id=name, marks=needs(*tools))


@pytest.mark.parametrize(
    "files",
    [
        case("make", {
            "Makefile": 'all: ai ai_test\nai ai_test: src/a.c\n\tcc -DW=\'"right"\' $< -o $@\n',
            "src/a.c": "int puts(const char*); int main() { puts(W); }",
            "ai": "built for another machine",
        }, "make"),
        case("make that runs it", {
            "Makefile": "run: build\n\tfalse\nbuild:\n\tcc -DW='\"right\"' a.c\n",
            "a.c": "int main() { __builtin_puts(W); }",
        }, "make"),
        case("make that makes nothing", {
            "Makefile": "docs:\n\techo docs\n", "a.c": 'int main() { __builtin_puts("right"); }',
        }, "make"),
        case("cmake", {
            "CMakeLists.txt": "project(p C)\nadd_library(w SHARED w.c)\nadd_executable(tables t.c)\n"
            "add_executable(play play.c)\ntarget_link_libraries(play w)\n",
            "w.c": 'const char *w(void) { return "right"; }',
            "t.c": "int main() {}",
            "play.c": "const char *w(void); int getchar(), puts(const char*);\n"
            "int main() { getchar(); puts(w()); }",
        }, "cmake"),
        case("make that builds a sample too", {
            "Makefile": "all:\n\tcc main.c -o mcts\n\tcc baseline/r.c -o bot\n",
            "main.c": 'int getchar(); int main() { __builtin_puts("right"); }',
            "baseline/r.c": "int getchar(); int main() {}",
        }, "make"),
        case("make that builds only a sample", {
            "Makefile": "all:\n\tcc opponents/r.c\n",
            "main.c": 'int getchar(); int main() { __builtin_puts("right"); }',
            "opponents/r.c": "int getchar(); int main() {}",
        }, "make"),
        case("script beside a makefile", {
            "Makefile": "all:\n\tfalse\n", "bot.py": "input(); print('right')",
            "tools/r.c": "int getchar(); int main() {}",
        }),
        case("c beside c++", {
            "a.cpp": 'extern "C" void say(); int main() { say(); }',
            "say.c": 'void say(void) { char *new = (void*)"right"; __builtin_puts(new); }',
        }, "c++"),
        case("c as c++", {
            "a.cpp": "void say(); int main() { say(); }",
            "say.c": 'void say(void) { __builtin_puts("right"); }',
        }, "c++"),
        case("bundle", {
            "all.c": 'void say() { __builtin_puts("right"); } int main() { say(); }',
            "src/say.c": "void say() {}",
        }),
        case("python package", {
            "src/pack/main.py": "import sys; sys.stdin; from .word import WORD\nfrom . import word\nprint(WORD)",
            "src/pack/word.py": "WORD = 'right'",
        }),
        case("python script", {
            "pyproject.toml": '[project.scripts]\nplay = "pack.cli:go"',
            "src/pack/cli.py": "def go(): input(); print('right')",
            "src/pack/main.py": "input()",
        }),
        case("codingame's javascript", {"a.js": "if (readline() == 'typed') print('right')"}, "node"),
        case("npm start", {
            "package.json": '{"scripts": {"start": "node lib/b.js right"}}',
            "lib/b.js": "process.stdin; console.log(process.argv[2])",
            "lib/main.js": "process.stdin",
        }, "node"),
        case("maven with no plugin", {
            "pom.xml": POM.format("<properties><exec.mainClass>edu.Bot</exec.mainClass></properties>"),
            "src/main/java/edu/Bot.java": READS_RESOURCE,
            "src/main/java/edu/Main.java": OTHER_MAIN,
            "src/main/resources/word": "right",
        }, "javac"),
        case("go", {
            "a.go": "package main\nfunc main() { say() }",
            "b.go": 'package main\nimport "os"\nfunc say() { os.Stdout.WriteString("right") }',
        }, "go"),
        case("c#", {"Player.cs": 'class P { static void Main() { Console.Write("right"); } }'}, "dotnet"),
    ],
)  # fmt: skip
def test_it_builds_as_its_author_builds_it(output, registry, files):
    assert output(files) == "right"
    assert registry.asked == []


@pytest.mark.skipif(not vector_flags(), reason="this CPU has no AVX2")
def test_c_may_use_avx2(output):
    source = 'int main() {\n#ifdef __AVX2__\n__builtin_puts("right");\n#endif\n}'
    assert output({"a.c": source}) == "right"


def test_pip_fetches_wheels_from_the_hosts_registry_alone(output, registry):
    registry.add_wheel("outer", "1.0", "from inner import WORD", ["inner"])
    registry.add_wheel("outer", "2.0", "WORD = 'too new'")
    registry.add_wheel("inner", "3.1", "WORD = 'right'")
    listed = f"--index-url {registry.url}/theirs\r\n-e .\r\nbomber\r\n-r more.txt # the rest\r\n"
    files = {
        "requirements.txt": listed.encode("utf-16"),
        "more.txt": "Outer <2 ; python_version > '3' \\\n  --hash=sha256:00",
        "src/bot.py": "import outer; print(outer.WORD)",
    }
    assert output(files) == "right"
    assert "Fetched for requirements.txt: inner 3.1, outer 1.0" in output.log
    assert not [path for path in registry.asked if "theirs" in path or "bomber" in path]


def test_a_source_package_is_never_run(output, registry, tmp_path):
    setup = {"sly-1/setup.py": f"open({str(tmp_path / 'ran')!r}, 'w')"}
    registry.add_python_file("sly", "sly-1.tar.gz", tar_of(setup))
    with pytest.raises(EntryError, match=r"pyproject\.toml: .*sly.*only wheels"):
        output({"pyproject.toml": '[tool.poetry.dependencies]\nsly = "^1"', "bot.py": ""})
    assert not (tmp_path / "ran").exists()


def test_dependencies_past_the_limit_are_refused(output, registry, monkeypatch):
    monkeypatch.setattr(fetching, "FETCHED_BYTES", 100)
    registry.add_wheel("large", "1", "")
    with pytest.raises(EntryError, match="larger than the limit"):
        output(
            {"requirements.txt": "large", "bot.py": "input(); import own", "own.py": "import large"}
        )
    assert (
        output({"requirements.txt": "large\nrandom", "bot.py": "import os; print('right')"})
        == "right"
    )


@needs("npm")
def test_npm_keeps_the_locked_versions_and_runs_scripts_confined(output, registry, tmp_path):
    scripts = {"install": f"echo right > made; touch {tmp_path}/ran || true"}
    word = "module.exports = require('fs').readFileSync(__dirname + '/made', 'utf8')"
    registry.add_npm("word", "1.0.0", word, scripts=scripts, dependencies={"inner": "*"})
    registry.add_npm("inner", "1.0.0", "")
    registry.add_npm("inner", "2.0.0", "")
    registry.add_npm("word", "1.1.0", "module.exports = 'too new'")
    package = {"dependencies": {"word": "^1"}, "scripts": {"build": "cp bot.ts bot.js"}}
    package["devDependencies"] = {"tool": "*"}
    registry.add_npm("tool", "2.0.0", "")
    locked = {"version": "1.0.0", "resolved": f"{registry.url}/theirs"}
    locks = {
        "node_modules/word": locked | {"dependencies": {"inner": "*"}},
        "node_modules/inner": locked,
    }
    files = {
        "package.json": json.dumps(package),
        "package-lock.json": json.dumps({"packages": locks}),
        ".npmrc": f"registry={registry.url}/theirs",
        "bot.ts": "console.log(require('word'))",
    }
    assert output(files) == "right"
    assert "Fetched for package.json: inner 1.0.0, tool 2.0.0, word 1.0.0" in output.log
    assert not (tmp_path / "moved/node_modules/tool").exists()
    assert not (tmp_path / "ran").exists()
    assert "theirs" not in str(registry.asked)


@needs("cargo")
def test_cargo_builds_offline_from_downloads_that_entries_share(output, registry):
    registry.add_crate("word", "1.0.0", '#[cfg(feature = "fast")] pub const W: &str = "right";')
    registry.add_crate("word", "1.1.0", 'pub const W: &str = "too new";')
    source = "registry+https://github.com/rust-lang/crates.io-index"
    files = {
        "Cargo.toml": f'{CRATE}[dependencies]\nword = {{ version = "1", features = ["fast"] }}\n'
        '[dev-dependencies]\nword = "1.0"',
        "Cargo.lock": f'version = 3\n[[package]]\nname = "word"\nversion = "1.0.0"\nsource = "{source}"',
        "src/main.rs": 'fn main() { println!("{}", word::W) }',
        "src/bin/train.rs": "fn main() { std::io::stdin(); }",
    }
    assert output(files) == "right"
    assert "Fetched for Cargo.toml: word 1.0.0" in output.log
    own = Instructions(build="cargo build --bin mine", run=("target/debug/mine",))
    assert output(files, own) == "right"
    assert registry.asked.count("/crate/word/1.0.0/download") == 1


@needs("go")
def test_go_gets_its_modules_from_the_proxy(output, registry):
    registry.add_module("example.test/word", "v1.2.0", 'package word\nconst W = "right"')
    files = {
        "go.mod": "module mine\ngo 1.18\nrequire (\n\texample.test/word v1.2.0 // indirect\n)\n",
        "cmd/bot/main.go": 'package main\nimport ("os"; "example.test/word")\n'
        "func main() { os.Stdout.WriteString(word.W) }",
    }
    assert output(files) == "right"
    assert "Fetched for go.mod: example.test/word v1.2.0" in output.log


@needs("dotnet")
def test_dotnet_builds_for_the_hosts_version_with_its_packages(output, tmp_path, monkeypatch):
    (feed := tmp_path / "feed").mkdir()
    about = "<id>Word</id><version>1.0.0</version><authors>-</authors><description>-</description>"
    package = {
        "Word.nuspec": f"<package><metadata>{about}</metadata></package>",
        "build/Word.props": "<Project><PropertyGroup><DefineConstants>RIGHT</DefineConstants>"
        "</PropertyGroup></Project>",
    }
    (feed / "word.1.0.0.nupkg").write_bytes(zip_of(package))
    monkeypatch.setenv("RestoreSources", str(feed))
    files = {
        "global.json": '{"sdk": {"version": "3.1.100"}}',
        "Ai/Ai.csproj": '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><OutputType>Exe</OutputType>'
        "<TargetFramework>netcoreapp3.1</TargetFramework></PropertyGroup><ItemGroup>"
        '<PackageReference Include="Word" Version="1.0.0"/></ItemGroup></Project>',
        "Ai/P.cs": 'class P { static void Main() {\n#if RIGHT\nSystem.Console.Write("right");\n#endif\n} }',
    }
    assert output(files) == "right"


@needs_maven
@pytest.mark.parametrize("manifest", ["pom.xml", "build.gradle"])
def test_java_gets_its_jars(output, registry, manifest):
    registry.add_jar("word", "1.5", {"word": "right"})
    pom = POM.format(
        "<properties><v>1.5</v><maven.compiler.source>11</maven.compiler.source>"
        "<maven.compiler.target>11</maven.compiler.target></properties><dependencies><dependency>"
        "<groupId>org.example</groupId><artifactId>word</artifactId><version>${v}</version>"
        f"</dependency></dependencies><repositories><repository><id>x</id><url>{registry.url}/theirs"
        "</url></repository></repositories>"
    )
    script = "def v = '1.5'\ndependencies {\n  implementation \"org.example:word:$v\"\n}"
    text = pom if manifest == "pom.xml" else script
    assert output({manifest: text, "src/main/java/edu/Bot.java": READS_RESOURCE}) == "right"
    assert f"Fetched for {manifest}: word-1.5" in output.log
    assert "theirs" not in str(registry.asked)


ABSENT = [
    case("pip", {"requirements.txt": "absent", "a.py": ""}),
    case("npm", {"package.json": '{"dependencies": {"absent": "1"}}', "a.js": ""}, "npm"),
    case("cargo", {"Cargo.toml": f'{CRATE}[dependencies]\nabsent = "1"', "src/main.rs": "fn main() {}"}, "cargo"),
    case("go", {"go.mod": "module m\nrequire example.test/absent v1.0.0", "a.go": "func main() {}"}, "go"),
    pytest.param({"build.gradle": "api 'org.example:absent:1'", "A.java": "void main("}, marks=needs_maven, id="maven"),
]  # fmt: skip


@pytest.mark.parametrize("files", ABSENT)
def test_a_missing_package_is_the_entrants_failure_and_an_outage_the_hosts(output, registry, files):
    with pytest.raises(EntryError, match=rf"^{next(iter(files))}: .*absent") as refusal:
        output(files)
    assert registry.url not in str(refusal.value)
    registry.is_down = True
    with pytest.raises(RegistryError, match="could not be fetched"):
        output(files)


def test_an_unexplained_failure_is_the_hand_ins_only_if_the_registry_answers(
    output, registry, monkeypatch
):
    registry.add_python_file("word", "word-1-py3-none-any.whl", b"no zip")
    files = {"requirements.txt": "word", "a.py": ""}
    with pytest.raises(EntryError, match=r"could not be fetched: .*[Ww]heel.* is invalid"):
        output(files)
    monkeypatch.setenv("PIP_RETRIES", "no number")  # a mistake of the host's
    with pytest.raises(RegistryError):
        output(files)


@pytest.mark.parametrize("kind", [each for each in _PROJECTS if "fetch" in vars(each)])
def test_each_kind_of_project_has_a_sample_that_needs_a_download(tmp_path, registry, kind):
    def start():
        raise EOFError

    name, text = kind.sample
    (tmp_path / name).write_text(text.replace("NAME", "absent1"))
    if kind.name == "Go" and not shutil.which("go"):
        pytest.skip("go is not on PATH")
    with pytest.raises(EOFError):
        kind(tmp_path, name, [name]).fetch(start, Builder(tmp_path, False, print), ())


@pytest.mark.parametrize(
    ("manifest", "text", "why"),
    [
        ("requirements.txt", "\nx @ http://127.0.0.1/x.whl", ":2: .* not a package's name"),
        ("requirements.txt", "-e git+http://127.0.0.1/x", ":1: .* not a package's name"),
        ("requirements.txt", "x.tar.gz", ":1: .* not a package's name"),
        ("requirements.txt", "-r ../other.txt", ":1: .* not in the hand-in"),
        ("pyproject.toml", "[project]\ndependencies = 3", ":2: project dependencies: Expected"),
        ("requirements.txt", "x; python_version >= 3.8", ": .*[mM]arker"),
        ("package.json", '{\n"a": }', ":2: not valid JSON"),
        ("package.json", '{"dependencies": {\n"x": "someone/x"}}', ":2: .* not a package's name"),
        ("package.json", '{"dependencies": {"x": ".."}}', ":1: .* not a package's name"),
        ("Cargo.toml", "[package\n", ":1: not valid TOML"),
        ("Cargo.toml", f'{CRATE}[dependencies]\nxy = {{ git = "http://127.0.0.1" }}', ":6: .* not a p"),
        ("pom.xml", "<project>\n</projec>", ":2: not valid XML"),
        ("build.gradle", "\napi elsewhere()", ":2: .* not a package's name"),
        ("go.mod", "module m\nreplace a => /etc", ":2: .* not a package's name"),
        ("a.csproj", "<Project", ":1: not valid XML"),
        ("Makefile", "all:\n    spaces", ": the build exited with code 2"),
    ],
)  # fmt: skip
def test_a_broken_manifest_is_named_and_nothing_is_fetched(output, registry, manifest, text, why):
    if manifest == "Cargo.toml" and not shutil.which("cargo"):
        pytest.skip("cargo is not on PATH")
    main = {
        "requirements.txt": "a.py", "pyproject.toml": "a.py", "package.json": "a.js",
        "Cargo.toml": "src/main.rs", "pom.xml": "A.java", "build.gradle": "A.java",
        "go.mod": "a.go", "a.csproj": "A.cs", "Makefile": "a.c",
    }[manifest]  # fmt: skip
    source = "func main() {} fn main() {} static void Main() {} void main() {}"
    with pytest.raises((EntryError, InputError), match=manifest + why):
        output({manifest: text, main: source})
    assert registry.asked == []


def test_a_hand_in_waits_for_a_registry_that_is_down(tmp_path, registry, monkeypatch):
    registry.add_wheel("word", "1", "")
    registry.is_down = True
    (drop := tmp_path / "drop").mkdir()
    zipped(drop / "ann.zip", {"requirements.txt": "word", "bot.py": f"import word{bot_text()}"})
    (drop / "bob.sh").write_text(SHELL_BOT)
    (tmp_path / "t.toml").write_text('game = "u3t"\nopening_plies = 0\n[folders]\npath = "drop"')
    done = bomber("tournament", "t.toml", cwd=tmp_path, env=ENV | registry.variables)
    assert (done.returncode, done.stdout) == (1, "")
    assert "so that ann does not forfeit" in done.stderr

    (drop / "bob.sh").unlink()
    for name in "SETTLE_SECONDS", "_LOOK_SECONDS", "_REST":
        monkeypatch.setattr(watching, name, 0)
    for name in "RETRY_SECONDS", "_REST":
        monkeypatch.setattr(retries, name, 0)
    said = []
    with editing_league(League(tmp_path).path) as store:
        watcher = watching.Watcher(store, drop, said.append)
        for registry.is_down in True, False:
            assert store.roster().versions == []
            [path] = watcher.ready()
            watcher.take(path)
    assert "ann.zip waits" in said[0]
    assert said[1] == "ann: version 1 is in"


@pytest.mark.parametrize("files", [case("make", {"out/bot": "#!/bin/sh\necho stale\n"}, "make")])
def test_a_given_make_runs_every_rule_and_says_so_if_one_fails(files, output):
    given = Instructions(build="make", run=("sh", "out/bot"))
    rules = "out/bot: | out\n\techo echo right > $@\nout:\n\tmkdir {}out\n"
    assert output(files | {"Makefile": rules.format("-p ")}, given) == "right"
    with pytest.raises(EntryError):
        output(files | {"Makefile": rules.format("")}, given)
    assert "`make -B`" in output.log[-1]
