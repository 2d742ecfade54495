import os

import pytest

from harness import bomber


@pytest.mark.parametrize("command", ["u3tp", "bot idle", "engine u3t"])
def test_a_closed_stdin_reads_as_an_empty_one(command):
    closed = bomber(*command.split(), preexec_fn=lambda: os.close(0))
    empty = bomber(*command.split(), input="")
    assert (closed.returncode, closed.stderr) == (empty.returncode, empty.stderr)
