"""Starting, connecting, running `select 1` and exiting, beside psql."""

import shutil
import subprocess

from harness import CLI, PG_BIN, ROUNDS, Contender, race, server

with server("connect") as postgres:
    data = postgres.folder / "data"
    if postgres.is_new:
        subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost",
                        "-keyout", data / "server.key", "-out", data / "server.crt"], check=True, capture_output=True)
        shutil.chown(data / "server.key", data.owner())
        (data / "pg_hba.conf").write_text("host all postgres all trust\nhost all all all scram-sha-256\n")
        postgres.sql("SET password_encryption = 'scram-sha-256'; CREATE ROLE reader LOGIN PASSWORD 'secret'")
        postgres.sql("ALTER SYSTEM SET ssl = on")
        postgres.sql("SELECT pg_reload_conf()")

    reader = f"host=localhost hostaddr=127.0.0.1 port={postgres.port} dbname=postgres user=reader password=secret"
    for title, connection in [
        ("no password, no TLS", f"{postgres.uri}?sslmode=disable"),
        ("SCRAM, no TLS", f"{reader} sslmode=disable"),
        ("SCRAM, verified TLS", f"{reader} sslmode=verify-full sslrootcert={data / 'server.crt'}"),
    ]:
        arguments = ["-d", connection, "-c", "select 1"]
        race(f"select 1: {title}", [
            Contender("tuskscope-cli query", [CLI, "query", *arguments]),
            Contender("psql, the binary itself", [PG_BIN / "psql", "-X", *arguments]),
            Contender("psql, as on the PATH", ["psql", "-X", *arguments]),
        ], rounds=ROUNDS * 20)
