"""python -m training.tuned_search NAME=VALUE...: the search as a u3tp bot, with other margins."""

import sys

from bomber import U3tObservation, play_u3tp
from bomber._core import U3t, U3tSearch
from bomber.games.u3t.network import load_network

HASH_MB = 2


def main(words: list[str]) -> None:
    tuning = {name: int(value) for name, value in (word.split("=") for word in words)}
    search = U3tSearch(load_network(), HASH_MB, tuning=tuning)
    search.take_memory()

    def choose(seen: U3tObservation) -> int:
        state = seen.model()
        position = U3t.from_text(state.text, state.rules == "codingame")
        return search.run(position, hard_ms=seen.move_ms).move

    play_u3tp(choose, before_game=search.clear)


if __name__ == "__main__":
    main(sys.argv[1:])
