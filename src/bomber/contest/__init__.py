"""Many games: schedules, statistics, the results store and executors."""
