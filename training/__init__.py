"""Makes the Ultimate Tic-Tac-Toe network from self-play. See docs/maintainers/engine.md."""

import os

import pyximport  # type: ignore[import-untyped]

# Set before numpy loads: sums must be taken in the same order on every machine with AVX2.
os.environ.update(OPENBLAS_NUM_THREADS="1", OPENBLAS_CORETYPE="Haswell")
# The tests ask for a lower level, which compiles sooner.
OPTIMISATION = os.getenv("TRAINING_OPTIMISATION", "O3")
_BUILD = os.path.join(os.path.dirname(__file__), "..", "build", "training", OPTIMISATION)
pyximport.install(build_dir=_BUILD)
