# Environments for reinforcement learning. docs/environments.md describes planes and rewards.

include "batch.pxi"
include "bomberman_moves.pxi"
include "bomberman_planes.pxi"
include "bomberman_batch.pxi"
include "u3t_planes.pxi"
include "u3t_batch.pxi"
