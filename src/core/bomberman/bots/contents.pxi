# The built-in Bomberman bots. C names start with bot_, Bot or BOT_.
# docs/maintainers/bots.md gives the ideas.

include "plane.pxi"
include "scene.pxi"
include "forecast.pxi"
include "outlook.pxi"
include "simple.pxi"
include "budget.pxi"
include "middle.pxi"
include "hunt.pxi"
include "standing.pxi"
include "duel.pxi"
include "search.pxi"
