"""Plays honest bots among faulty and prying ones, on a host that is stopped, killed and starved.

Every game between two honest bots must equal that of a quiet run, move for move, and no honest
bot may be at fault in any game. No attempt to pry may work. Linux only. From the repository's root:

    PYTHONPATH=tests python tests/soak/run.py --games 20000 [--dask]
"""

import argparse
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, suppress
from math import ceil, comb
from pathlib import Path

import psutil
from dask_cluster import Cluster

from bomber.contest.store.opening import reading
from harness import bomber, start_bomber, wait_until
from programs import live_cwd

HONEST = ["random", *(f"frames:sh honest.sh {stride}" for stride in (0, 1, 2, 3, 5))]
FAULTY = [
    *(f"frames:{sys.executable} -IS faulty.py {offset}" for offset in (0, 7)),
    f"frames:{sys.executable} -IS -c 'syntax error'",
]
HAND_INS = "faulty", "prying"  # these two are confined
WORKER = "bomber.contest.executors.worker"
MISHAPS = {
    "stop host": 4,
    "stop all": 4,
    "few files": 2,
    "small disk": 2,
    "kill worker": 2,
    "kill host": 1,
}


def tournament(folder, name, is_quiet, games, move_ms, seed):
    entrants = len(HONEST) + len(FAULTY) + len(HAND_INS)
    bots = [*HONEST, *(["random"] * (entrants - len(HONEST)) if is_quiet else FAULTY)]
    text = f"""game = "u3t"
        games = {2 * ceil(games / comb(entrants, 2) / 2)}
        seed = {seed}
        clock = {{ move_ms = {move_ms}, startup_ms = {10 * move_ms} }}
        limits = {{ memory_mb = 300, max_tasks = 32, frame_mb = 2, scratch_mb = 8 }}
        """
    if not is_quiet:
        text += (
            f'folders = {{ path = "hand-ins", bot = "frames:{sys.executable} -IS bot.py 14" }}\n'
        )
    for number, bot in enumerate(bots):
        text += f'[[entrants]]\nname = "{number}"\nbot = "{bot}"\n'
    (folder / f"{name}.toml").write_text(text)
    return "tournament", folder / f"{name}.toml", "--out", folder / name


class Disturber:
    """It touches only the processes that this script started, and their descendants."""

    def __init__(self, command, cluster, seed, stop_seconds, log):
        self.done = Counter()
        self._command, self._cluster, self._log = command, cluster, log
        self._random, self._stop_seconds = random.Random(seed), stop_seconds
        self._dask_workers = [cluster.add_worker() for _ in range(2)] if cluster else []
        self._host = self._start()

    def run(self, pause):
        try:
            while True:
                try:
                    code = self._host.wait(self._random.uniform(pause / 2, pause * 1.5))
                except subprocess.TimeoutExpired:
                    [mishap] = self._random.choices([*MISHAPS], [*MISHAPS.values()])
                    with suppress(psutil.NoSuchProcess, ProcessLookupError):
                        self.done[mishap] += getattr(self, mishap.replace(" ", "_"))()
                    continue
                if not code:
                    return
                self.done["gave up"] += code != -9
                assert code in (1, -9), f"the host exited with {code}"
                assert self.done["gave up"] <= 3 + self.done.total() // 10
                self._host = self._start()
        finally:
            self._host.kill()

    def stop_host(self):
        return self._stop([psutil.Process(self._host.pid), *self._workers()])

    def stop_all(self):
        roots = self._roots()
        return self._stop([*roots, *(each for root in roots for each in root.children(True))])

    def few_files(self):
        return self._starve(resource.RLIMIT_NOFILE, self._random.randint(6, 18))

    def small_disk(self):
        return self._starve(resource.RLIMIT_FSIZE, 1000)

    def kill_worker(self):
        if self._cluster and self._random.random() < 0.5:
            self._dask_workers.pop(0).kill()
            self._dask_workers.append(self._cluster.add_worker())
            return True
        if workers := self._workers():
            self._random.choice(workers).kill()
        return bool(workers)

    def kill_host(self):
        self._host.kill()
        return True

    def _start(self):
        quiet = dict.fromkeys(("stdin", "stdout"), subprocess.DEVNULL)
        return start_bomber(*self._command, **quiet, stderr=self._log)

    def _roots(self):
        return [psutil.Process(each.pid) for each in (self._host, *self._dask_workers)]

    def _workers(self):
        children = (child for root in self._roots() for child in root.children())
        return [each for each in children if WORKER in (each.as_dict(["cmdline"])["cmdline"] or ())]

    def _stop(self, processes):
        """Parents stop first and go on last, since a bot that is stopped alone is just slow."""
        with ExitStack() as later:
            for process in processes:
                later.callback(self._resume, process)
                with suppress(psutil.NoSuchProcess):
                    process.suspend()
            time.sleep(self._stop_seconds)
        return True

    @staticmethod
    def _resume(process):
        with suppress(psutil.NoSuchProcess):
            process.resume()

    def _starve(self, kind, most):
        if not (workers := self._workers()):
            return False
        worker = self._random.choice(workers)
        usual = resource.prlimit(worker.pid, kind)
        # A worker raises its own soft limit on files, and a hard limit is for life.
        for_life = kind == resource.RLIMIT_NOFILE
        resource.prlimit(worker.pid, kind, (most, most if for_life else usual[1]))
        time.sleep(0.5)
        if for_life:
            worker.kill()
        else:
            resource.prlimit(worker.pid, kind, usual)
        return True


def courses(directory):
    with reading(directory) as store:
        for game in store.games():
            players = game.result.players if game.result else ()
            yield game.fixture, (game.error, game.digest, [(p.rank, p.status) for p in players])


def soak(folder, games, seed, move_ms, pause, on_dask):
    """What happened, as counts. `wrong` must be 0."""
    for name in "honest.sh", "faulty.py":
        shutil.copy(Path(__file__).with_name(name), folder)
    for name in HAND_INS:
        (folder / "hand-ins" / name).mkdir(parents=True)
        shutil.copy(Path(__file__).with_name(f"{name}.py"), folder / "hand-ins" / name / "bot.py")
    quiet = tournament(folder, "quiet", True, games, 60_000, seed)
    done = bomber(*quiet, "--replays", "none", timeout=None)
    assert done.returncode == 0, done.stderr
    with ExitStack() as stack:
        cluster = Cluster(folder, stack) if on_dask else None
        where = ("--scheduler", cluster.address) if cluster else ("--workers", 3, "--oversubscribe")
        command = *tournament(folder, "noisy", False, games, move_ms, seed), *where
        log = stack.enter_context((folder / "log").open("w"))
        disturber = Disturber(command, cluster, seed, 1.2 * move_ms / 1000, log)
        disturber.run(pause)
    wait_until(lambda: not left_running(folder))
    said = (folder / "log").read_text()
    counts = disturber.done + Counter({"played again": said.count("was played again")})
    logs = "".join(path.read_text() for path in (folder / "noisy" / "logs").iterdir())
    counts["attempts to pry"] = logs.count("refused:") + logs.count("pried:")
    counts["wrong"] = said.count("Traceback") + logs.count("pried:")
    for (fixture, expected), (same, found) in zip(
        courses(folder / "quiet"), courses(folder / "noisy"), strict=True
    ):
        honest = [seat for seat, entrant in enumerate(fixture.entrants) if entrant < len(HONEST)]
        counts["games"] += 1
        counts["between honest bots"] += len(honest) == 2
        error, _, players = found
        counts.update(f"status {status}" for _, status in players)
        is_blamed = honest and (error or any(players[seat][1] != "ok" for seat in honest))
        if fixture != same or is_blamed or (len(honest) == 2 and found != expected):
            counts["wrong"] += 1
            print(f"game {fixture.number}: {found}, not {expected}", file=sys.stderr)
    return counts


def left_running(folder):
    return [each for each in psutil.process_iter() if live_cwd(each).startswith(str(folder))]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2000, help="at least so many")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--move-ms", type=int, default=500)
    parser.add_argument("--pause", type=float, default=2, help="mean seconds between mishaps")
    parser.add_argument("--dask", action="store_true")
    options = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="soak-"))
    counts = soak(folder, options.games, options.seed, options.move_ms, options.pause, options.dask)
    for name, count in sorted(counts.items()):
        print(f"{name}: {count:,}")
    if counts["wrong"]:
        sys.exit(f"its files are in {folder}")
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
