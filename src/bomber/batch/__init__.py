"""What every game's learning environments share: arrays, threads and pictures."""
