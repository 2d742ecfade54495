"""A real Dask cluster on loopback."""

import json
from importlib.util import find_spec

import pytest

from harness import BIN, DASK_MODULES, ENV, start_script, wait_until

# Without a host, Dask listens on every interface and looks up its address by a public one.
LOOPBACK = "--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"

needs_dask = pytest.mark.skipif(not find_spec("distributed"), reason="Dask is not installed")


class Cluster:
    def __init__(self, directory, stack):
        self.directory, self._stack = directory, stack
        file = directory / "scheduler.json"
        self._start(ENV, "scheduler", "--port", "0", "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().endswith("}"), 60)
        self.address = json.loads(file.read_text())["address"]

    def add_worker(self, env=ENV):
        options = "--no-nanny", "--nthreads", "2", "--local-directory", self.directory
        return self._start(env, "worker", self.address, *options)

    def wait_for_workers(self, count):
        log = self.directory / "dask.log"
        wait_until(lambda: log.read_text().count("Registered to:") >= count, 90)

    def _start(self, env, *arguments):
        command = [*map(str, (BIN / "dask", *arguments, *LOOPBACK))]
        with (self.directory / "dask.log").open("a") as log:
            process = start_script(command, env, DASK_MODULES, cwd=self.directory, stderr=log)
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        return process
