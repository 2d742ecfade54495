"""How strong the built-in `search` is in a user's game.

    python benchmarks/game_search.py [GAMES] [GAME]

GAME is the Connect Four of `bomber new game` unless you name another, such as
openspiel:connect_four. Each match has GAMES games, 200 by default, on all cores. Strength depends
on the nodes alone, so a busy machine gives the same result.

Targets: at 1,000 nodes it beats `random` in 98% of the games, and at 10,000 it scores 70% against
itself at 1,000.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import BOMBER, judge


def played(game: str, games: int, rival: str, nodes: int) -> tuple[int, int, str]:
    """The wins and the draws of `search` at `nodes`, and the match in words."""
    flags = "--games", str(games), "--nodes", "1000", "--clock", f"1:nodes={nodes}", "--json"
    command = [BOMBER, "match", game, "search", rival, "--ranked-by", "wins", *flags]
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.splitlines()
    *results, summary = map(json.loads, lines)
    own = [each for result in results for each in result["players"] if each["name"] == "search"]
    move_ms = sum(each["think_ms"] for each in own) / sum(each["moves"] for each in own)
    wins, draws, losses = summary["wins"], summary["draws"], summary["losses"]
    return wins, draws, f"{nodes:,} nodes ({move_ms:,.0f} ms a move), +{wins} ={draws} -{losses}"


def main() -> None:
    games = int(sys.argv[1]) if sys.argv[1:] else 200
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run([BOMBER, "new", "game", scratch], check=True, capture_output=True)
        game = sys.argv[2] if sys.argv[2:] else str(Path(scratch, "game.py"))
        wins, _, words = played(game, games, "random", 1000)
        judge(f"{words}: % won against random", 100 * wins / games, at_least=98)
        wins, draws, words = played(game, games, "search", 10_000)
        judge(f"{words}: % scored against 1,000", 100 * (wins + draws / 2) / games, at_least=70)


if __name__ == "__main__":
    main()
