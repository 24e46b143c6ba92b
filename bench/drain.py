"""The programs that turn a slot's backlog into JSON lines, each on a fresh copy of the slot `bench`."""

import time
from pathlib import Path

from harness import CLI, PG_BIN, ROOT, Command, Contender, Server
from replay import record


def copy_slot(server: Server, plugin: str) -> None:
    server.sql(f"SELECT pg_copy_logical_replication_slot('bench', 'peer', false, '{plugin}')")


def drop_slot(server: Server) -> None:
    while server.sql("SELECT active FROM pg_replication_slots WHERE slot_name = 'peer'") == "t":
        time.sleep(0.02)
    server.sql("SELECT pg_drop_replication_slot('peer')")


def recording(server: Server, end: str) -> Path:
    """The backlog as the server sends it."""
    path = server.folder / "stream"
    if not path.exists():
        copy_slot(server, "pgoutput")
        options = "proto_version '1', publication_names 'bench'"
        record(server, f"START_REPLICATION SLOT peer LOGICAL 0/0 ({options})", end, path)
        drop_slot(server)
    return path


def peer(name: str, server: Server, plugin: str, command: Command) -> Contender:
    return Contender(name, command, lambda: copy_slot(server, plugin), lambda: drop_slot(server))


def source_arguments(uri: str, end: str) -> list[str]:
    return ["-d", uri, "--copy-of", "bench", "--publication", "bench", "--end-lsn", end]


def tuskscope(uri: str, end: str) -> Contender:
    return Contender("tuskscope-cli watch", [CLI, "watch", *source_arguments(uri, end), "--format", "jsonl"])


def pgwire(server: Server, uri: str, end: str) -> Contender:
    script = ROOT / "bench" / "peers" / "pgwire_json_lines.js"
    return peer("pgwire", server, "pgoutput", ["node", script, uri, "peer", "bench", end])


def recvlogical(server: Server, uri: str, end: str) -> Contender:
    return peer("pg_recvlogical, wal2json", server, "wal2json",
                [PG_BIN / "pg_recvlogical", "-d", uri, "-S", "peer", "--start", "-E", end, "-f", "-", "-F", "0",
                 "-o", "format-version=2"])
