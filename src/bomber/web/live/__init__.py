"""Games that are watched while they are played."""
