"""python -m training.tune [FLAGS]: tunes the search's margins. The flags are `bomber tune`'s."""

import sys

from bomber._core import U3tSearch
from bomber.cli.main import main
from bomber.games.u3t.network import load_network
from bomber.system.programs import join_command

MOVE_MS = 3
MOST_VALUE = 8000


def tune_arguments() -> list[str]:
    """Each margin may go from 0 to twice its present value."""
    present = dict(U3tSearch(load_network(), 1).tuning)
    del present["sharing_depth"]  # it has no effect on one thread
    places = [f"{name}={{{name}}}" for name in present]
    bot = join_command([sys.executable, "-m", "training.tuned_search", *places])
    ranges = [f"--param={name}=0:{min(2 * at, MOST_VALUE)}:{at}" for name, at in present.items()]
    flags = f"--whole={','.join(present)}", f"--move-ms={MOVE_MS}"
    return ["tune", "u3t", f"u3tp:{bot}", *ranges, *flags]


if __name__ == "__main__":
    main([*tune_arguments(), *sys.argv[1:]])
