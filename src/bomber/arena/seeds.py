"""The seed of each set of games, from a run's typed seed or from its secret."""

import os
from hashlib import blake2b

from bomber.arena.plan import Plan, Secret
from bomber.match.game import Game


def new_secret(game: Game, seats: int) -> Secret:
    """It may start the game's program, to find out how large a seed that takes."""
    return Secret(os.urandom(16).hex(), game.seed_bits(seats))


def set_seed(plan: Plan, first_game: int) -> int:
    if secret := plan.secret:
        # With a key, one game's seed tells nothing of another's.
        digest = blake2b(b"%d" % first_game, digest_size=8, key=secret.key.encode()).digest()
        return int.from_bytes(digest) >> 64 - secret.bits
    # 31 bits, which any bot's or engine's language holds in a plain integer.
    digest = blake2b(f"{plan.seed} {first_game}".encode(), digest_size=4).digest()
    return int.from_bytes(digest) >> 1
