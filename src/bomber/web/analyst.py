"""What a game's analysis board talks to. Only the game and its page files know the messages."""

from abc import ABC, abstractmethod
from collections.abc import Callable

MESSAGE_LIMIT = 64 << 10  # bytes


class Analyst(ABC):
    """ValueError says why a message is refused."""

    @abstractmethod
    def answer(self, question: bytes) -> object: ...

    @abstractmethod
    def search(self, order: bytes, tell: Callable[[object], object]) -> None:
        """Call `tell` with each finding, until there is no more to find."""

    @abstractmethod
    def stop(self) -> None:
        """End its search, before or while that runs. Any thread may call this."""
