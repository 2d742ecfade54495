"""The failures that a user is told about without a traceback."""


class BomberError(Exception):
    """The job could not finish."""

    exit_code = 1


class InputError(BomberError):
    """A file or an argument is wrong. The message starts with its place: `league.cfg:3: ...`."""

    exit_code = 2


class HostError(BomberError):
    """This machine could not play the game fairly. It has no result, and may be tried again."""


class OutageError(BomberError):
    """A user's own bot says that its service is down. The game has no result yet."""

    spent: tuple[dict[str, int | float], ...] = ()  # each seat's facts so far that add up


class GameError(BomberError):
    """The game itself failed, so it has no result and is scored for nobody."""


class EngineError(GameError):
    """A game engine crashed, fell silent or broke the protocol."""


class ProtocolError(BomberError):
    """The other side broke the protocol. The message completes "The program ..."."""
