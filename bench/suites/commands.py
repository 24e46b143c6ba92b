"""The commands that no other suite times, each on a small input and on one ten times its size."""

import subprocess

from drain import source_arguments
from harness import CLI, PG_BIN, Command, Contender, Server, backlog, race, server


def capture_commands() -> None:
    with backlog("bulk") as (source, end):
        for count in (100_000, 1_000_000):
            capture = source.folder / f"{count}.tusk"
            if not capture.exists():
                subprocess.run([str(CLI), "watch", *source_arguments(source.uri, end), "--format", "none",
                                "--count", str(count), "--write", str(capture)], check=True, capture_output=True)
            jobs = [["--format", name] for name in ("jsonl", "text", "csv", "sql")] + [
                ["--stats"], ["--format", "undo-sql", "--filter", "kind = insert"],
                ["--format", "jsonl", "--filter", "after.attrs.priority = 3"],
                ["--format", "jsonl", "--filter", "after.note ~ 'ab.*ff$'"]]
            race(f"A capture of {count:,} events", [Contender(" ".join(job), [CLI, "read", capture, *job])
                                                    for job in jobs])


def beside_psql(title: str, source: Server, arguments: Command, sql: str, rounds: int) -> None:
    race(title, [Contender("tuskscope-cli", [CLI, *arguments, "-d", source.uri]),
                 Contender("psql", [PG_BIN / "psql", "-X", "-d", source.uri, "-c", sql])], rounds)


def server_commands(scale: int) -> None:
    messages, tables = 20_000 * scale, 200 * scale
    with server(f"commands-{scale}") as source:
        if source.is_new:
            subprocess.run([str(CLI), "queue", "init", "-d", source.uri], check=True, capture_output=True)
            source.sql("INSERT INTO queue.message (channel, data) SELECT 'orders', json_build_object('n', n) "
                       f"FROM generate_series(1, {messages}) n")
            source.sql(f"DO $$ BEGIN FOR n IN 1..{tables} LOOP "
                       "EXECUTE format('CREATE TABLE t%s (id int PRIMARY KEY)', n); END LOOP; END $$")
            source.sql("CREATE PUBLICATION everything FOR ALL TABLES")
            source.sql("VACUUM ANALYZE")
        beside_psql(f"Fetching {messages:,} messages of a queue", source,
                    ["queue", "fetch", "orders", "--from", "2000-01-01", "--format", "jsonl"],
                    "SELECT row_to_json(m) FROM queue.message m WHERE channel = 'orders' ORDER BY created_at", 3)
        beside_psql(f"A publication's {tables:,} tables", source, ["publications", "list", "--tables"],
                    "SELECT p.*, relreplident FROM pg_publication_tables p "
                    "JOIN pg_class ON oid = format('%I.%I', schemaname, tablename)::regclass", 9)
        beside_psql("One notification", source, ["notify", "news", "hello"], "NOTIFY news, 'hello'", 15)
        race(f"Among {tables:,} tables", [Contender(" ".join(job), [CLI, *job, "-d", source.uri])
                                          for job in (["channels"], ["probe"], ["check"], ["subscriptions", "list"])])


capture_commands()
server_commands(1)
server_commands(10)
