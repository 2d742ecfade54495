"""What a game's analysis board talks to. Only the game and its page files know the messages."""

from abc import ABC, abstractmethod
from collections.abc import Callable

MESSAGE_LIMIT = 64 << 10  # bytes


class Analyst(ABC):
    """Answers the board's questions and runs its searches. ValueError says why one is refused."""

    @abstractmethod
    def answer(self, question: bytes) -> object: ...

    @abstractmethod
    def search(self, order: bytes, tell: Callable[[object], object]) -> None:
        """Call `tell` with each finding, until there is no more to find."""

    @abstractmethod
    def stop(self) -> None:
        """End the search, before or while that runs. Any thread may call this."""
