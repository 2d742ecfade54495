import os

import pytest

from harness import bomber


@pytest.mark.parametrize("command", ["u3tp", "bot idle", "engine u3t"])
def test_a_closed_stdin_reads_as_an_empty_one(command):
    closed = bomber(*command.split(), preexec_fn=lambda: os.close(0))
    empty = bomber(*command.split(), input="")
    assert (closed.returncode, closed.stderr) == (empty.returncode, empty.stderr)


def test_a_closed_stdout_takes_any_output():
    done = bomber("u3tp", input="u3tp\n", preexec_fn=lambda: os.close(1))
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")
@pytest.mark.parametrize("command", ["u3tp", "match u3t random random --games 2 --json"])
def test_a_full_stdout_is_an_error_without_a_traceback(command):
    with open("/dev/full", "w") as full:
        done = bomber(*command.split(), input="u3tp\n", stdout=full, fresh=True)
    assert (done.returncode, done.stderr) == (1, "[Errno 28] No space left on device\n")


def test_u3tp_engine_is_also_a_subcommand():
    session = "u3tp\nsetoption\nperft 2\n"
    done = bomber("u3tp-engine", "-o", "Hash=7", input=session)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("u3tpok\n")
    assert (
        done.stdout.splitlines()[:5]
        == bomber("u3tp", "-o", "Hash=7", input=session).stdout.splitlines()[:5]
    )
