"""Bomberman in short, under a league's own rules, for its site."""

from bomber.entries.introduction import Introduction, bots_of, frames_protocol
from bomber.games.bomberman.game import BombermanGame
from bomber.games.bomberman.starters import BombermanStarters

_TURN = """\
A turn is the board's width and height, its rows, and then these lines. In the rows, `#` is a wall,
`R` a rock, `.` ground, `o` a bomb, `*` a flame, `1` to `4` a player, `b`, `r` and `k` power-ups,
and `?` fog. (0, 0) is the top left cell. The starters read all this for you.

```
TURN t
PLAYER seat alive x y last_x last_y bombs max_bombs radius kick pending
BOMB x y turns radius owner sliding
FLAME x y turns rock
REFILL seat turns
```
"""


def introduce(game: BombermanGame) -> Introduction:
    rules = game.rules
    width, height = (len(game.rows[0]), len(game.rows)) if game.rows else (game.width, game.height)
    refill = f"{rules.refill_time} turns later" if rules.refill_time else "at once"
    facts = [
        rules.teams and "Seats 1 and 2 play seats 3 and 4. Blasts spare no one.",
        rules.delayed_moves and "A move takes effect one turn late.",
        "Players block each other." if rules.solid_players else "Players may share a cell.",
        f"You start with {rules.bombs} bombs. Each explodes {rules.fuse} turns after it lands, and"
        f" is yours again {refill}.",
        f"A blast hits its own cell and at first {rules.radius - 1} more each way. It stops at"
        f" walls, rocks and power-ups, and its flames kill for {rules.flame_time} turns.",
        f"A blast {'sets off' if rules.chain_reactions else 'passes over'} other bombs.",
        "Blasts destroy rocks, which may hide a power-up: one more bomb, or a longer blast.",
        rules.kick and "Walk into a bomb to kick it.",
        not rules.kick and rules.kick_powerup_percent and "A third power-up lets you kick bombs.",
        rules.close_start
        and f"From turn {rules.close_start} the walls close in, by a ring every"
        f" {rules.close_interval} turns.",
        rules.view_radius and f"You see only {rules.view_radius} cells each way.",
        rules.radio
        and "Add two numbers from 0 to 8 to a move, as in `up 3 8`, and your mate reads them in a"
        " line `RADIO seat a b`.",
    ]
    text = (
        f"Players lay bombs on a grid of {width} by {height} cells, and the last"
        f" {'team' if rules.teams else 'one'} alive wins. Each turn, all choose at once: `up`,"
        " `down`, `left`, `right`, `bomb`, or anything else to stay.\n\n"
    ) + "".join(f"- {fact}\n" for fact in facts if fact)
    frames = frames_protocol("a line for each rule, such as `FUSE 8`", "the board", "bomb")
    named = (
        '\nKeep the starter\'s `bot.toml`: its `protocol = "frames-full"` asks for this format.\n'
    )
    return Introduction(text, f"{frames}\n{_TURN}{named}", bots_of(BombermanStarters()))
