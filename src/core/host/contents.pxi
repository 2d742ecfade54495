# What the host does for every message of every game.

include "event_loop.pxi"
include "channel.pxi"
include "lines.pxi"
include "frames.pxi"
include "frame_bodies.pxi"
include "engine_turns.pxi"
include "seat_clock.pxi"
