"""Listening sockets, and what the system says of connections."""

import errno
import socket
import sys
from contextlib import suppress
from ipaddress import ip_address

from bomber.errors import BomberError, InputError

if sys.platform == "linux":
    import fcntl
    import termios


def listen(host: str, port: int, flag_prefix: str = "--") -> socket.socket:
    """A listening socket. `flag_prefix` starts the names of the host and port flags in errors."""
    host = host.strip("[]")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        address = socket.getaddrinfo(host or None, port, family, flags=socket.AI_PASSIVE)[0][4]
        return socket.create_server(
            address, family=family, backlog=1024, dualstack_ipv6=host == "::"
        )
    except (socket.gaierror, ValueError) as error:
        raise InputError(f"{flag_prefix}host {host!r}: {error}") from None
    except OSError as error:
        why = (error.strerror or "").partition(" (while")[0].lower()
        if error.errno == errno.EADDRINUSE:
            why = f"address already in use; choose another with {flag_prefix}port"
        raise BomberError(f"cannot listen on {format_address((host, port))}: {why}") from None


def format_address(address: tuple[str, int]) -> str:
    host, port = address[:2]
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def is_loopback_name(name: str) -> bool:
    with suppress(ValueError):
        return ip_address(name).is_loopback
    return name == "localhost"


def has_unsent_bytes(fd: int) -> bool:
    """Whether the other end has yet to receive what was written. Only Linux tells."""
    return sys.platform == "linux" and any(fcntl.ioctl(fd, termios.TIOCOUTQ, bytes(4)))
