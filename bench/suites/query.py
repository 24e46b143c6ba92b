"""query.py [csv] [copy] [window]: a million rows out and in against psql, and the console's grid."""

import filecmp
import sys

from harness import BIN, CLI, PG_BIN, Command, Contender, race, report, server

# The rows of workloads/bulk.sql.
ORDERS = """
    CREATE TABLE orders AS
    SELECT n::bigint AS id, n * 7 % 100 AS quantity, (n * 7919::bigint % 1000000 / 100.0)::numeric(12, 2) AS amount,
           timestamptz '2024-01-01Z' + n * interval '1.234567 s' AS created_at,
           'customer-' || n * 31 % 50000 AS customer,
           CASE WHEN n % 20 > 0 THEN 'order note ' || md5(n::text) END AS note, n % 3 = 0 AS paid,
           jsonb_build_object('region', (ARRAY['eu', 'us', 'apac', 'latam'])[n % 4 + 1], 'priority', n % 5) AS attrs
    FROM generate_series(1, 1000000) n;
    CREATE UNLOGGED TABLE loaded (LIKE orders)"""

parts = sys.argv[1:] or ["csv", "copy", "window"]

with server("query", shared_buffers="512MB") as started:
    rows = started.folder / "orders.csv"
    ours: Command = [CLI, "query", "-d", started.uri]
    psql: Command = [PG_BIN / "psql", "-X", "-d", started.uri]
    if started.is_new:
        started.sql(ORDERS)
        started.sql("VACUUM ANALYZE")
        started.sql(f"\\copy orders TO '{rows}' CSV HEADER")

    if "csv" in parts:
        to_csv: Command = ["--format", "csv", "-c", "TABLE orders"]
        written = started.folder / "ours.csv"
        race("A million rows to a CSV file", [
            Contender("tuskscope-cli query", [*ours, *to_csv], output=written),
            Contender("psql --csv", [*psql, "--csv", "-c", "TABLE orders"], output=started.folder / "theirs.csv"),
            Contender("psql \\copy", [*psql, "-c", "\\copy orders TO STDOUT CSV HEADER"],
                      output=started.folder / "theirs.csv")], rounds=9)
        if not filecmp.cmp(rows, written, shallow=False):
            sys.exit("Our CSV differs from psql's.")
        race("The same, thrown away", [
            Contender("tuskscope-cli query", [*ours, *to_csv]),
            Contender("psql --csv", [*psql, "--csv", "-c", "TABLE orders"]),
            Contender("the server alone", [*psql, "-c", "COPY orders TO '/dev/null'"])], rounds=9)
        race("The same, over a Unix socket", [
            Contender("tuskscope-cli query", [CLI, "query", "-d", started.socket_uri, *to_csv]),
            Contender("psql --csv", [PG_BIN / "psql", "-X", "-d", started.socket_uri, "--csv", "-c", "TABLE orders"])],
            rounds=5)

    if "copy" in parts:
        def empty() -> str:
            return started.sql("TRUNCATE loaded")

        race("A million rows from CSV", [
            Contender("tuskscope-cli query", [*ours, "-c", "COPY loaded FROM STDIN CSV HEADER", "--copy-from", rows],
                      before=empty),
            Contender("psql \\copy", [*psql, "-c", f"\\copy loaded FROM '{rows}' CSV HEADER"], before=empty),
            Contender("the server alone", [*psql, "-c", f"COPY loaded FROM '{rows}' CSV HEADER"], before=empty)],
            rounds=9)

    if "window" in parts:
        for title, sql in [("Ten million rows in the grid", " UNION ALL ".join(["TABLE orders"] * 10)),
                           ("A 100 MB value in the grid", "SELECT 1, repeat('0123456789abcdef', 6553600)")]:
            report(title, [BIN / "query_window", "-d", started.uri, "-c", sql])
