"""The server, with Python's sockets patched to act as those of macOS do."""

import socket
import struct
import time

from harness import ENV
from tcp import LOCKSTEP, Client, Server

NO_ADDRESS_AT_FIRST = """
import socket
accept, accepted = socket.socket.accept, []
def patched(listener):
    client, address = accept(listener)
    accepted.append(client)
    return client, address if accepted[1:] else None
socket.socket.accept = patched
"""
SILENT_WITH_NO_EVENTS = """
from bomber.system.reactor import Reactor
watch = Reactor.watch
def patched(self, fd, events, handler):
    return watch(self, fd, events, handler) if events else self.forget(fd)
Reactor.watch = patched
"""


def patched_server(folder, patch):
    (folder / "sitecustomize.py").write_text(patch)
    return Server("tcp,tcp", *LOCKSTEP, env={**ENV, "PYTHONPATH": str(folder)})


def test_a_connection_with_no_address_is_closed_and_the_next_is_served(tmp_path):
    with patched_server(tmp_path, NO_ADDRESS_AT_FIRST) as server:
        assert Client(server.address).read() is None
        clients = Client(server.address), Client(server.address)
        assert [client.read()["Name"] for client in clients] == ["p1", "p2"]


def test_a_reset_frees_the_seat_of_a_client_that_had_ended_its_input(tmp_path):
    with patched_server(tmp_path, SILENT_WITH_NO_EVENTS) as server:
        client = Client(server.address)
        client.send(b"up\nup\nup\n")
        client.socket.shutdown(socket.SHUT_WR)
        server.wait_for("joined")
        time.sleep(0.3)  # for the server to read to the end
        client.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        client.close()
        server.wait_for("the seat is free")
