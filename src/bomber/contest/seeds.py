"""The seed of each set of games, from a run's typed seed or from its secret."""

import os
from collections.abc import Callable
from hashlib import blake2b

from msgspec.structs import replace

from bomber.contest.plan import Plan, Secret


def with_secret(plan: Plan, say: Callable[[str], None]) -> Plan:
    """With a secret whose seeds are as large as the game takes. It may start the game's program."""
    key = plan.secret.key if plan.secret else os.urandom(16).hex()
    if plan.game.takes_wide_seeds(plan.seats):
        return replace(plan, secret=Secret(key, 63))
    say(
        "note: a trial did not show that the game follows a seed of 63 bits, so its seeds have 31,"
        " which a bot could search; if it does, give --wide-seeds, or wide_seeds = true"
    )
    return replace(plan, secret=Secret(key, 31))


def set_seed(plan: Plan, first_game: int) -> int:
    if secret := plan.secret:
        # With a key, one game's seed tells nothing of another's.
        digest = blake2b(b"%d" % first_game, digest_size=8, key=secret.key.encode()).digest()
        return int.from_bytes(digest) >> 64 - secret.bits
    # 31 bits, which any bot's or engine's language holds in a plain integer.
    digest = blake2b(f"{plan.seed} {first_game}".encode(), digest_size=4).digest()
    return int.from_bytes(digest) >> 1
