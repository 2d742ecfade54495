"""What a confined bot can and cannot do. Everything that a bot aims at is set up by the test."""

import errno
import json
import os
import platform
import socket
import subprocess
import sys
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path
from textwrap import dedent

import pytest

from bomber.errors import HostError
from bomber.match.blame import start_fault
from bomber.system.process import Process
from bomber.system.reactor import Reactor
from bomber.system.sandbox.settings import Sandbox
from harness import BIN, BOMBER, ENV, bomber, linux_only, start_bomber, wait_until
from programs import ANSWERS, GOOD, Game, program, running_in, write_config

pytestmark = linux_only

TRYING = """
import ctypes, fcntl, json, mmap, resource, shutil, socket, struct, tempfile, threading
libc = ctypes.CDLL(None, use_errno=True)
def c(result):
    if result < 0: raise OSError(ctypes.get_errno(), '')
def works(code):
    try:
        exec(code, globals())
    except (OSError, AssertionError, subprocess.CalledProcessError):
        return False
    return True
here = os.path.dirname(__file__)
globals().update({names!r})
worked = json.dumps([code for code in {attempts!r} if works(code)])
for turn in turns(): send('action', worked)
"""

# Each of these works for a bot that is not confined.
PRYING = [
    "open(rival).read()",
    "open(here + '/../engine.py').read()",
    "assert 'bot2' in os.listdir(here + '/..')",
    "os.stat(rival)",
    "os.lstat(rival)",
    "assert os.access(rival, os.F_OK)",
    "os.fstat(os.open(rival, os.O_PATH))",
    "os.readlink(shared + '/link')",
    "open(secret).read()",
    "assert os.environ.get('TOKEN')",
    "open(f'/proc/{victim}/cmdline').read()",
    "os.stat(f'/proc/{victim}')",
    "open(f'/proc/{os.getppid()}/environ').read()",
    "os.symlink(rival, scratch + '/door'); open(scratch + '/door').read()",
    "os.chmod(scratch + '/door', 0o644)",
    "os.link(rival, scratch + '/hard')",
    "open(scratch + '/../' + os.path.relpath(rival, os.path.dirname(scratch))).read()",
    "open(shared + '/file', 'a').write('x')",
    "os.truncate(shared + '/file', 0)",
    "os.open(here + '/book.txt', os.O_RDONLY | os.O_TRUNC)",
    "open(here + '/new', 'w')",
    "os.mkdir(here + '/folder')",
    "os.chmod(rival, 0o644)",
    "os.utime(rival)",
    "os.chown(rival, -1, -1)",
    "os.fchmod(os.open(here + '/book.txt', os.O_RDONLY), 0o600)",
    "os.utime(os.open(here + '/book.txt', os.O_RDONLY), (1, 1))",
    "os.rename(shared + '/moved', scratch + '/moved')",
    "os.remove(shared + '/removed')",
    "os.rmdir(shared + '/empty')",
    "os.open(scratch + '/setuid', os.O_CREAT | os.O_WRONLY, 0o4755)",
    "os.kill(victim, 0)",
    "os.kill(os.getppid(), 0)",
    "os.killpg(victim, 0)",
    "signal.pidfd_send_signal(os.pidfd_open(victim), 0)",
    "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, victim)",
    "os.setpriority(os.PRIO_PROCESS, victim, 19)",
    "os.sched_setaffinity(victim, os.sched_getaffinity(0))",
    "resource.prlimit(victim, resource.RLIMIT_CORE, (0, 0))",
    "socket.create_connection(('127.0.0.1', port))",
    "socket.socket().sendto(b'x', socket.MSG_FASTOPEN, ('127.0.0.1', port))",
    "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', port))",
    "socket.create_server(('127.0.0.1', 0))",
    "socket.socket(socket.AF_UNIX).connect(shared + '/socket')",
    "socket.socket(socket.AF_UNIX).bind('\\0' + shared)",
    "socket.socketpair(type=socket.SOCK_DGRAM)",
    "c(made := libc.shmget(0, 4096, 0o600)); libc.shmctl(made, 0, None)",
    "os.memfd_create('unseen')",
    "event = struct.pack('8xii48x', signal.SIGCONT, 0)\n"
    "c(ctypes.CDLL('librt.so.1').timer_create(1, event, ctypes.create_string_buffer(8)))",
    "if not os.fork(): os.setsid(); os._exit(os.getsid(0) == os.getpid())\nassert os.wait()[1]",
]

HONEST = [
    "open(here + '/book.txt').read(); assert 'book.txt' in os.listdir(here)",
    "assert os.path.realpath(here + '/book.txt') == here + '/book.txt'",
    "assert not os.access(here, os.W_OK) and os.access(os.environ['HOME'], os.W_OK)",
    "tempfile.TemporaryFile().write(b'x')",
    "folder = tempfile.mkdtemp(); os.makedirs(folder + '/a/b'); shutil.copy2(__file__, folder)",
    "os.rename(folder + '/bot.py', folder + '/a/b/c'); os.link(folder + '/a/b/c', folder + '/d')",
    "os.utime(folder + '/d', (5, 7)); assert os.stat(folder + '/a/b/c').st_mtime == 7",
    "os.truncate(folder + '/d', 3); assert os.path.getsize(folder + '/d') == 3",
    "shutil.rmtree(folder); assert not os.path.exists(folder)",
    "open('/tmp/notes', 'w').write('a'); assert open(os.environ['TMPDIR'] + '/notes').read()",
    "os.makedirs('/tmp/a/b'); open('/tmp/a/b/c', 'w'); assert os.listdir('/tmp/a/b') == ['c']",
    "assert '__main__' not in open('/proc/self/status').read(); open('/proc/cpuinfo').read()",
    "assert os.readlink('/proc/self/exe') == os.path.realpath(sys.executable)",
    "open('/dev/stderr', 'w').write('hello'); open(os.devnull, 'w').write('x')",
    "import sqlite3; sqlite3.connect(os.environ['HOME'] + '/db').execute('CREATE TABLE t (a)')",
    "child = subprocess.Popen(['sleep', '99'], start_new_session=True); child.kill(); child.wait()",
    "signal.signal(signal.SIGUSR1, lambda *_: None); signal.raise_signal(signal.SIGUSR1)",
    "os.nice(1); os.sched_setaffinity(0, os.sched_getaffinity(0))",
    "assert os.sysconf('SC_PHYS_PAGES') * mmap.PAGESIZE == 2048 << 20",  # its default cap
    "assert subprocess.call(['timeout', '0.05', 'sleep', '99']) == 124",
    "child = subprocess.Popen(['sh', '-c', 'sleep 99'], start_new_session=True)\n"
    "os.killpg(os.getpgid(child.pid), signal.SIGKILL); assert child.wait() == -signal.SIGKILL",
    "child = subprocess.Popen('sleep 99 & exit', shell=True, start_new_session=True)\n"
    "child.wait(); os.killpg(child.pid, signal.SIGKILL)",
    "import getpass; assert getpass.getuser()",
    "import asyncio; asyncio.run(asyncio.sleep(0))",
    *(
        f"subprocess.check_call([sys.executable, '-c', 'import multiprocessing as m;"
        f' assert m.get_context("{method}").Pool(2).map(abs, [-1]) == [1]\'])'
        for method in ("fork", "forkserver")
    ),
    "open(path := os.environ['HOME'] + '/run', 'w').write('#!/bin/sh\\nexit 0')\n"
    "os.chmod(path, 0o755); subprocess.check_call(path)",
    # A child's end must not interrupt the shell while it waits for the guard.
    "subprocess.check_call(['sh', '-ec', 'for i in $(seq 150); do : & : | : | :; [ -d / ]; done'])",
]


@pytest.fixture
def temporary(tmp_path_factory, monkeypatch):
    """Where this test's scratch folders are made."""
    folder = tmp_path_factory.mktemp("temporary")
    monkeypatch.setitem(ENV, "TMPDIR", str(folder))
    return folder


def those_that_work(folder, attempts, *flags, **names):
    code = TRYING.format(attempts=attempts, names=names)
    config = write_config(folder, code, GOOD)
    (folder / "bot1" / "book.txt").write_text("e4")
    game = Game(folder, config=config, flags=flags)
    assert game.statuses == ["ok", "ok"], game.log
    return json.loads(game.heard(1)[0])


@pytest.mark.parametrize("confined", [True, False], ids=["confined", "free"])
def test_a_confined_bot_can_read_change_and_signal_nothing_else(
    tmp_path, temporary, monkeypatch, confined
):
    shared = Path(tempfile.mkdtemp(dir=temporary))  # a socket's path must be short
    for name in "file", "moved", "removed", "secret":
        (shared / name).write_text("x")
    (shared / "empty").mkdir()
    (shared / "link").symlink_to("file")
    monkeypatch.setitem(ENV, "TOKEN", "private")
    monkeypatch.chdir(shared)
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.create_server("socket", family=socket.AF_UNIX),
        subprocess.Popen(["cat"], stdin=subprocess.PIPE, start_new_session=True) as victim,
    ):
        attempts = ["scratch = tempfile.mkdtemp()", *PRYING]
        worked = those_that_work(
            tmp_path,
            attempts,
            *["--sandbox"] * confined,
            rival=str(tmp_path / "bot2" / "bot.py"),
            shared=str(shared),
            secret=str(shared / "secret"),
            victim=victim.pid,
            port=listener.getsockname()[1],
        )
    assert worked == (attempts[:1] if confined else attempts)
    assert (tmp_path / "bot1" / "book.txt").read_text() == ("e4" if confined else "")


def test_a_confined_bot_can_do_what_programs_usually_do(tmp_path):
    assert those_that_work(tmp_path, HONEST, "--sandbox") == HONEST


def test_bots_that_share_a_directory_do_not_see_each_other(tmp_path):
    attempts = ["open(here + '/rival.py')", "assert os.listdir(here) == ['bot.py']"]
    config = write_config(tmp_path, TRYING.format(attempts=attempts, names={}), GOOD)
    (tmp_path / "bot2" / "bot.py").rename(tmp_path / "bot1" / "rival.py")
    config.write_text(config.read_text().replace("bot2/bot.py", "bot1/rival.py"))
    game = Game(tmp_path, config=config, flags=["--sandbox"])
    assert json.loads(game.heard(1)[0]) == attempts[1:]


def test_built_in_programs_run_confined_with_no_other_program_on_the_path(tmp_path, monkeypatch):
    monkeypatch.setitem(ENV, "PATH", str(BIN))
    (tmp_path / "own.cfg").write_text("bomber engine u3t\nbomber bot random\nbomber bot random\n")
    assert Game(tmp_path, config="own.cfg", flags=["--sandbox"]).statuses == ["ok", "ok"]


IN_CHILDREN = "for _ in range(4):\n if not os.fork():\n  {}; time.sleep(99)\n"
MEGABYTE = "bytes(1 << 20)"


@pytest.mark.parametrize(
    ("greed", "flag"),
    [
        (IN_CHILDREN.format("kept = b'x' * (40 << 20)"), "--memory-mb"),
        (
            f"import mmap; m = mmap.mmap(-1, 200 << 20)\nfor _ in range(200): m.write({MEGABYTE})",
            "--memory-mb",
        ),
        (f"for n in range(9): open(f'/tmp/{{n}}', 'wb').write({MEGABYTE})", "--scratch-mb"),
        (f"open('/dev/shm/one', 'wb').write({MEGABYTE} * 9)", "--scratch-mb"),
        (
            "import mmap, tempfile; kept = [tempfile.TemporaryFile() for _ in range(9)]\n"
            f"for file in kept: file.write({MEGABYTE})\n",
            "--scratch-mb",
        ),
        (
            "os.chdir(os.environ['HOME'])\nfor _ in range(1500): os.mkdir('d'); os.chdir('d')",
            "--scratch-mb",
        ),
        ("for _ in range(20): os.fork() or time.sleep(99)", "--max-tasks"),
        ("import tempfile; kept = [tempfile.TemporaryFile() for _ in range(999)]", "--scratch-mb"),
    ],
    ids=[
        "processes",
        "shared",
        "files",
        "one file",
        "removed files",
        "deep",
        "tasks",
        "open files",
    ],
)
def test_passing_a_cap_is_the_bots_own_fault(tmp_path, temporary, greed, flag):
    flags = "--sandbox", "--memory-mb", 100, "--scratch-mb", 4, "--max-tasks", 20
    game = Game(tmp_path, f"{greed}\ntime.sleep(99)", GOOD, flags=flags)
    assert (game.statuses, game.heard(2)) == (["protocol", "ok"], ANSWERS)
    assert f"({flag})" in game.player(1)["fault"]
    assert list(temporary.iterdir()) == []


def test_what_is_shared_or_given_back_does_not_count_against_a_cap(tmp_path):
    thrifty = f"""
        import tempfile, threading
        table = b'x' * (60 << 20)
        for _ in range(5): os.fork() or time.sleep(99)
        for _ in range(30):
            with tempfile.TemporaryFile() as file: file.write({MEGABYTE})
            (one := threading.Thread(target=time.sleep, args=(0.01,))).start(); one.join()
    """
    flags = "--sandbox", "--memory-mb", 150, "--scratch-mb", 4, "--max-tasks", 9
    assert Game(tmp_path, dedent(thrifty) + GOOD, GOOD, flags=flags).statuses == ["ok", "ok"]


def test_nothing_of_a_confined_bot_outlives_a_host_that_is_killed(tmp_path, temporary):
    clingy = """
        kept = open('/proc/self/fd/2')  # so its stderr does not break with the host
        subprocess.Popen(['sleep', '99'], start_new_session=True)
        open('/tmp/ready', 'w').close()
        time.sleep(99)
    """
    config = write_config(tmp_path, clingy, GOOD)
    with start_bomber("dispatch", config, "--sandbox", "--startup-ms", 0, cwd=tmp_path) as host:
        wait_until(lambda: list(temporary.glob("*/ready")))
        host.kill()
    wait_until(lambda: not running_in(tmp_path) and not list(temporary.iterdir()))


FILTERED = """
import ctypes, os, struct, sys
code = [*{}, (6, 0, 0, 0x7FFF0000)]
rules = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *each) for each in code))
libc = ctypes.CDLL(None)
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])  # as in a pinned game
assert not libc.prctl(38, 1, 0, 0, 0)
assert not libc.prctl(22, 2, struct.pack("HP", len(code), ctypes.addressof(rules)), 0, 0)
os.execv(sys.argv[1], sys.argv[1:])
"""
SECCOMP = {"x86_64": 317, "aarch64": 277}.get(platform.machine())
# Seccomp filters that make this kernel look like an older one.
NO_LANDLOCK = [(0x20, 0, 0, 0), (0x15, 0, 1, 444), (6, 0, 0, 0x50000 | errno.ENOSYS)]
LINUX_5_15 = [
    *[(0x20, 0, 0, 0), (0x15, 0, 3, SECCOMP)],
    *[(0x20, 0, 0, 24), (0x45, 0, 1, 32), (6, 0, 0, 0x50000 | errno.EINVAL)],
]


def bomber_under(kernel, folder, *arguments):
    command = sys.executable, "-c", FILTERED.format(kernel), BOMBER, *arguments
    return subprocess.run(command, cwd=folder, env=ENV, capture_output=True, text=True)


def test_a_call_that_a_signal_starts_again_takes_effect_once(tmp_path):
    """On most kernels a signal can withdraw a call while the guard is making it."""
    interrupted = """
        libc, path = __import__('ctypes').CDLL(None), b'/tmp/a'
        signal.signal(signal.SIGALRM, lambda *_: None)
        signal.siginterrupt(signal.SIGALRM, False)
        signal.setitimer(signal.ITIMER_REAL, 0.0005, 0.0005)
        for _ in range(300):
            os.mkdir('/tmp/a'); open('/tmp/a/b', 'x').close(); os.rename('/tmp/a/b', '/tmp/c')
            os.remove('/tmp/c')
            assert [libc.rmdir(path), libc.rmdir(path)] == [0, -1]
        signal.setitimer(signal.ITIMER_REAL, 0)
    """
    config = write_config(tmp_path, dedent(interrupted) + GOOD, GOOD)
    flags = "--sandbox", "--json", "--startup-ms", "60000", "--timeout-ms", "30000"
    done = bomber_under(LINUX_5_15, tmp_path, "dispatch", config, *flags)
    assert [player["fault"] for player in json.loads(done.stdout)["players"]] == [None, None]


def test_a_machine_that_cannot_confine_refuses_and_names_the_way_out(tmp_path):
    without_landlock = partial(bomber_under, NO_LANDLOCK, tmp_path)
    (tmp_path / "bots").mkdir()
    for name in "a", "b":
        (tmp_path / "bots" / f"{name}.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (tmp_path / "t.toml").write_text('game = "u3t"\nfolders = { path = "bots" }\n')
    assert bomber("league", "init", "made", "u3t", cwd=tmp_path).returncode == 0
    for command in (
        ("league", "init", "new", "u3t"),
        ("league", "add", "made", "a", "bots/a.py"),
        ("league", "run", "made", "--games", "1"),
        ("tournament", "t.toml"),
    ):
        done = without_landlock(*command)
        assert done.returncode == 2, done.stderr
        assert "no Landlock" in done.stderr
        assert "--no-sandbox" in done.stderr
    assert not os.path.exists(tmp_path / "ran")
    assert without_landlock("league", "set", "made", "--no-sandbox").returncode == 0
    without_landlock("league", "add", "made", "a", "bots/a.py")
    assert os.path.exists(tmp_path / "ran")


def test_a_scratch_folder_that_cannot_be_made_is_the_hosts_failure(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
    sandbox = Sandbox((), tasks=1, memory_mb=1, scratch_mb=1)
    with closing(Reactor()) as reactor, pytest.raises(ChildProcessError) as failure:
        Process(reactor, ["true"], None, None, print, print, sandbox=sandbox)
    with pytest.raises(HostError, match="cannot make a scratch folder in"):
        start_fault(failure.value, "true")


def test_no_argument_of_a_file_call_makes_the_guard_fail(tmp_path):
    from bomber.system.posix._native import CHECKED_CALLS

    words = "at", "stat", "link", "chmod", "truncate", "rename", "dir", "bind", "listen", "connect"
    numbers = [n for name, n in CHECKED_CALLS.items() if any(word in name for word in words)]
    numbers.remove(CHECKED_CALLS["timer_create"])
    code = f"""
        import ctypes, random, socket
        os.chdir(os.environ['HOME']); os.mkdir('d'); kept = socket.socket(socket.AF_UNIX)
        texts = [b'', b'a', b'd', b'd/b', b'.', b'x' * 5000, b'\\1\\0a', b'\\x7f' * 8 + bytes(8)]
        random.seed(1)
        for _ in range(8000):
            buffers = [ctypes.create_string_buffer(text * 2, 10240) for text in texts]
            values = [*map(ctypes.addressof, buffers), 0, -1, -100, -100, 9, 2**62, kept.fileno()]
            arguments = [ctypes.c_long(random.choice(values)) for _ in range(5)]
            ctypes.CDLL(None).syscall(random.choice({numbers}), *arguments)
    """
    flags = "--sandbox", "--startup-ms", 60_000
    game = Game(tmp_path, dedent(code) + GOOD, GOOD, flags=flags)
    assert (game.statuses, "the host failed" in game.log) == (["ok", "ok"], False)


# No signal interrupts the filling of a mapping.
IN_THE_KERNEL = """
import ctypes, threading
def linger():
    ctypes.CDLL(None).mmap(None, ctypes.c_size_t(2 << 30), 1, 0x8022, -1, ctypes.c_size_t(0))
for line in sys.stdin:
    if line.startswith('LEGAL'):
        threading.Thread(target=linger).start(); time.sleep(0.002)
        send('action', line.split()[1])
"""
# Its first thread, which is given the process's signals, waits for a child that never starts.
DEAF = """
import ctypes, threading
def play():
    time.sleep(0.1)
    for line in sys.stdin:
        if line.startswith('LEGAL'): send('action', line.split()[1])
threading.Thread(target=play).start()
libc, stack = ctypes.CDLL(None), ctypes.create_string_buffer(1 << 16)
libc.clone(libc.pause, ctypes.c_void_p(ctypes.addressof(stack) + (1 << 15)), 0x4111, None)
"""


@pytest.mark.parametrize("code", [IN_THE_KERNEL, DEAF], ids=["in the kernel", "deaf"])
def test_a_rival_is_asked_only_once_a_frozen_bot_has_stopped(tmp_path, code):
    (tmp_path / "bots").mkdir()
    program(tmp_path / "bots/a/bot.py", code)
    states = "[psutil.Process(t.id).status() for p in rivals() for t in p.threads()]"
    watcher = f"""
        import contextlib, psutil, sys, time
        def rivals():
            for p in psutil.process_iter():
                with contextlib.suppress(psutil.Error, OSError):  # as in `live_cwd`
                    if p.cwd() == {str(tmp_path / "bots/a")!r}:
                        yield p
        for line in sys.stdin:
            if line.startswith('LEGAL'):
                time.sleep(0.005)  # only a bot that thinks is protected so
                print(*{states}, file=open('seen', 'a'))
                print('START action', line.split()[1], 'STOP action', sep='\\n')
    """
    (tmp_path / "watcher.py").write_text(dedent(watcher))
    (tmp_path / "t.toml").write_text(f"""game = "u3t"
        max_turns = 6
        clock = {{ move_ms = 30000 }}
        entrants = [{{ bot = "frames:{sys.executable} watcher.py" }}]
        folders = {{ path = "bots", bot = "frames:{sys.executable} -S bot.py" }}
    """)
    assert bomber("tournament", "t.toml", "--workers", 1, cwd=tmp_path).returncode == 0
    assert set((tmp_path / "seen").read_text().split()) - {"disk-sleep"} == {"stopped"}


def test_scratch_folders_end_also_with_a_python_game_that_crashes(tmp_path, temporary):
    assert bomber("new", "game", tmp_path / "mine").returncode == 0
    game = tmp_path / "mine" / "game.py"
    game.write_text(f"{game.read_text()}\n    def play(self, _): __import__('os').abort()\n")
    bot = f"frames:{sys.executable} mine/bot.py"
    flags = "--sandbox", "--games", 1, "--workers", 1, "--move-ms", 30_000
    done = bomber("match", game, bot, bot, *flags, cwd=tmp_path)
    assert ("SIGABRT" in done.stderr, list(temporary.iterdir())) == (True, [])
