"""A proxy that answers START_REPLICATION from a file, so that only the client's speed counts."""

import socket
import struct
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from harness import Server

END_OF_STREAM = b"c\0\0\0\4" + b"C\0\0\0\x0bCOPY 0\0" + b"Z\0\0\0\5I"


def read_message(stream: BinaryIO, tagged: bool = True) -> bytes:
    head = stream.read(5 if tagged else 4)
    if len(head) < 4:
        raise EOFError
    return head + stream.read(struct.unpack("!I", head[-4:])[0] - 4)


def connect(server: Server) -> socket.socket:
    link = socket.create_connection(("127.0.0.1", server.port))
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return link


def record(server: Server, command: str, end_lsn: str, path: Path) -> None:
    """Saves the server's answer to the command, up to the first message at the LSN."""
    high, low = end_lsn.split("/")
    end = int(high, 16) << 32 | int(low, 16)
    with connect(server) as link, link.makefile("rb") as stream, path.open("wb") as output:
        startup = b"\0\3\0\0user\0postgres\0replication\0database\0\0"
        link.sendall(struct.pack("!I", len(startup) + 4) + startup)
        while read_message(stream)[:1] != b"Z":
            pass
        link.sendall(b"Q" + struct.pack("!I", len(command) + 5) + command.encode() + b"\0")
        while True:
            message = read_message(stream)
            if message[:1] == b"E":
                raise RuntimeError(message)
            output.write(message)
            if message[:1] == b"d" and struct.unpack("!Q", message[6:14])[0] >= end:
                return


def pass_answers(source: socket.socket, client: socket.socket) -> None:
    with suppress(OSError):
        while data := source.recv(65536):
            client.sendall(data)


def serve(client: socket.socket, server: Server, recording: Path, times: int) -> None:
    client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with suppress(EOFError, OSError), client, connect(server) as link, client.makefile("rb") as stream:
        try:
            while len(startup := read_message(stream, tagged=False)) == 8:
                client.sendall(b"N")  # No TLS.
            link.sendall(startup)
            threading.Thread(target=pass_answers, args=(link, client), daemon=True).start()
            while message := read_message(stream):
                if b"START_REPLICATION" in message:
                    with recording.open("rb") as recorded:
                        client.sendall(read_message(recorded))
                        time.sleep(0.005)  # pgwire misreads data that comes in one piece with CopyBothResponse.
                        start = recorded.tell()
                        for _ in range(times):
                            client.sendfile(recorded, start)
                    while read_message(stream)[:1] != b"c":
                        pass
                    client.sendall(END_OF_STREAM)
                else:
                    link.sendall(message)
        finally:
            link.shutdown(socket.SHUT_RDWR)


@contextmanager
def replaying(server: Server, recording: Path, times: int = 1) -> Iterator[Server]:
    """The server, as seen through the proxy."""
    def accept() -> None:
        with suppress(OSError):
            while True:
                arguments = listener.accept()[0], server, recording, times
                threading.Thread(target=serve, args=arguments, daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=accept, daemon=True).start()
        yield Server(listener.getsockname()[1], server.folder, False)
