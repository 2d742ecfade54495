"""Windows sets a user no limit on sockets, pipes or tasks."""


def allow_open_files(wanted: int) -> int:
    return wanted


def is_short_of_tasks() -> bool:
    return False


def tight_task_limit() -> int:
    return 0
