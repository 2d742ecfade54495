"""Ends a confined program that has taken too much."""


class ExcessError(Exception):
    """The program has passed one of its limits, and must be killed."""

    def __init__(self, excess: str) -> None:
        """`excess` is one that `Sandbox.describe` knows."""
        super().__init__(excess)
        self.excess = excess
