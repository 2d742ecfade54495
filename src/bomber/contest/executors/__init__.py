"""Where games are played: in this process, in workers or on a cluster."""
