"""shapes.py [SHAPE|links...]: backlogs that nothing was tuned to, at a tenth of their size and in full."""

import shutil
import subprocess
import sys

import drain
from delay import delayed
from harness import BIN, ROOT, Server, allow_wal2json, backlog, race, report, server

SHAPES = ROOT / "bench" / "workloads" / "shapes"


def compare(title: str, source: Server, uri: str, end: str) -> None:
    race(title, [drain.tuskscope(uri, end), drain.recvlogical(source, uri, end)])


def run_shape(shape: str, scale: int) -> None:
    with server(f"{shape}-{scale}", max_wal_size="8GB", autovacuum="off") as source:
        end = source.folder / "end-lsn"
        if source.is_new:
            allow_wal2json(source)
            source.sql("CREATE PUBLICATION bench FOR ALL TABLES")
            source.sql("SELECT pg_create_logical_replication_slot('bench', 'pgoutput')")
            source.psql("-v", f"scale={scale}", "-f", SHAPES / f"{shape}.sql")
            end.write_text(source.sql("SELECT pg_current_wal_flush_lsn()"))
        compare(f"{shape}, {scale}/10", source, source.uri, end.read_text())
        report("Into the window", [BIN / "changes_window", *drain.source_arguments(source.uri, end.read_text())])


def run_links() -> None:
    with backlog("bulk") as (source, end):
        compare("bulk, over a Unix socket", source, source.socket_uri, end)
        with delayed(source, 0.05) as distant:
            compare("bulk, with a round trip of 50 ms", source, distant.uri, end)

        key, certificate = source.folder / "data" / "server.key", source.folder / "data" / "server.crt"
        subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=bench",
                        "-keyout", key, "-out", certificate], check=True, capture_output=True)
        shutil.chown(key, key.parent.owner())
        source.psql("-c", "ALTER SYSTEM SET ssl = on", "-c", "SELECT pg_reload_conf(), pg_sleep(0.5)")
        try:
            compare("bulk, over TLS", source, source.uri + "?sslmode=require", end)
        finally:
            source.sql("ALTER SYSTEM RESET ssl")


for name in sys.argv[1:] or [path.stem for path in sorted(SHAPES.iterdir())] + ["links"]:
    if name == "links":
        run_links()
    else:
        run_shape(name, 1)
        run_shape(name, 10)
