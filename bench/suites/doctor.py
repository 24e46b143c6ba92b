"""How long a diagnosis takes, and `compare` against copying both sides out. Arguments pick parts by name."""

import json
import shlex
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from harness import CLI, PG_BIN, Command, Contender, Server, race, server

ORDERS = """CREATE TABLE orders (id bigint PRIMARY KEY, quantity integer NOT NULL, amount numeric(12,2) NOT NULL,
    created_at timestamptz NOT NULL, customer text NOT NULL, note text, paid boolean NOT NULL, attrs jsonb NOT NULL)"""
# The rows of workloads/bulk.sql.
ORDER_ROWS = """INSERT INTO orders SELECT n, n * 7 % 100, (n * 7919 % 1000000) / 100.0,
    timestamptz '2024-01-01 00:00:00+00' + n * interval '1234567 microseconds', 'customer-' || n * 31 % 50000,
    CASE WHEN n % 20 <> 0 THEN 'order note ' || md5(n::text) END, n % 3 = 0,
    jsonb_build_object('region', (ARRAY['eu', 'us', 'apac', 'latam'])[n % 4 + 1], 'priority', n % 5)
    FROM generate_series({}::bigint, {}) AS n"""


@contextmanager
def pair(name: str) -> Iterator[tuple[Server, Server]]:
    """A publisher and a subscriber. A kept subscription is pointed at the publisher's new port."""
    with server(f"{name}-publisher", max_locks_per_transaction="512") as publisher, \
            server(f"{name}-subscriber", max_locks_per_transaction="512") as subscriber:
        if not subscriber.is_new:
            subscriber.sql(f"ALTER SUBSCRIPTION bench CONNECTION '{publisher.uri}'")
        yield publisher, subscriber


def subscribe(publisher: Server, subscriber: Server) -> None:
    publisher.sql("CREATE PUBLICATION bench FOR ALL TABLES")
    subscriber.sql(f"CREATE SUBSCRIPTION bench CONNECTION '{publisher.uri}' PUBLICATION bench WITH (copy_data = false)")


def finding_something(command: Command, status: int = 3) -> Command:
    return ["bash", "-c", f"{shlex.join(map(str, command))}; test $? = {status}"]


def time_diagnosis(title: str, publisher: Server, subscriber: Server) -> None:
    output = publisher.folder / "diagnosis.json"

    def check() -> None:
        first = json.loads(output.read_text())["findings"][0]
        assert first["id"] == "subscriber-duplicate-key" and first["confirmed"], first

    command: Command = [CLI, "doctor", "-d", publisher.uri, "--subscriber", subscriber.uri, "--format", "json"]
    race(title, [Contender("tuskscope-cli doctor", finding_something(command), after=check, output=output)])


def collide(publisher: Server, subscriber: Server) -> None:
    for side in (publisher, subscriber):
        side.sql(ORDERS)
    subscribe(publisher, subscriber)
    for side in (subscriber, publisher):
        side.sql(ORDER_ROWS.format(0, 0))


def scenario() -> None:
    with pair("doctor-scenario") as (publisher, subscriber):
        if publisher.is_new:
            collide(publisher, subscriber)
        time_diagnosis("Diagnosing a duplicate key", publisher, subscriber)


def tables() -> None:
    create = """DO $$ BEGIN FOR n IN 1..20000 LOOP
        EXECUTE format('CREATE TABLE t%s (id serial PRIMARY KEY, a int, b int, c date, d boolean, e uuid)', n);
        IF n % 200 = 0 THEN COMMIT; END IF; END LOOP; END $$"""
    with pair("doctor-tables") as (publisher, subscriber):
        if publisher.is_new:
            for side in (publisher, subscriber):
                side.sql(create)
            collide(publisher, subscriber)
            for side in (publisher, subscriber):
                side.sql("ANALYZE pg_class, pg_attribute, pg_index, pg_depend, pg_attrdef, pg_subscription_rel")
        time_diagnosis("The same among 20,000 tables, each with a sequence", publisher, subscriber)


def backlog() -> None:
    with pair("doctor-backlog") as (publisher, subscriber):
        if publisher.is_new:
            collide(publisher, subscriber)
            wide = ORDER_ROWS.replace("md5(n::text)", "repeat(md5(n::text), 30)")
            wide = wide.format("b * 1000 + 1", "b * 1000 + 1000")
            publisher.sql(f"DO $$ BEGIN FOR b IN 0..1999 LOOP {wide}; COMMIT; END LOOP; END $$")
            publisher.sql("TRUNCATE orders")
        size = publisher.sql("SELECT pg_size_pretty(pg_current_wal_lsn() - restart_lsn) FROM pg_replication_slots")
        time_diagnosis(f"The same with a backlog of {size}", publisher, subscriber)


def compare() -> None:
    with pair("compare") as (publisher, subscriber):
        if publisher.is_new:
            for side in (publisher, subscriber):
                side.sql(ORDERS)
                side.sql(ORDER_ROWS.format(1, 1_000_000))
            subscribe(publisher, subscriber)
            subscriber.sql("UPDATE orders SET amount = -amount - 1 WHERE id % 200000 = 77")
            subscriber.sql("DELETE FROM orders WHERE id % 200000 = 99999")
            for side in (publisher, subscriber):
                side.sql("VACUUM (FREEZE, ANALYZE)")
        while subscriber.sql("SELECT count(latest_end_lsn) FROM pg_stat_subscription") != "1":
            time.sleep(0.1)
        output = publisher.folder / "differences"

        def check_ours() -> None:
            rows = json.loads(output.read_text())["tables"][0]["differences"]
            assert len(rows) == 10 and all(row["confirmed"] for row in rows), rows

        def check_diff() -> None:
            assert sum(line.startswith("<") for line in output.read_text().splitlines()) == 10

        ours: Command = [CLI, "compare", "-d", publisher.uri, "--subscriber", subscriber.uri, "--format", "json"]
        copy = [str(PG_BIN / "psql"), "-Xc", "COPY (TABLE orders ORDER BY id) TO STDOUT"]
        first, second = (f"{shlex.join([*copy, side.uri])} >{side.folder}/rows" for side in (publisher, subscriber))
        diff = f"diff {publisher.folder}/rows {subscriber.folder}/rows"
        peers = {"COPY one side, then the other, and diff": f"{first}; {second}; {diff}",
                 "COPY both sides at once, and diff": f"{first} & {second}; wait; {diff}"}
        race("Comparing a million rows with ten differences",
             [Contender("tuskscope-cli compare", finding_something(ours), after=check_ours, output=output),
              *(Contender(name, finding_something(["bash", "-c", script], 1), after=check_diff, output=output)
                for name, script in peers.items())])


PARTS: dict[str, Callable[[], None]] = {part.__name__: part for part in (scenario, tables, backlog, compare)}

if __name__ == "__main__":
    for wanted in sys.argv[1:] or PARTS:
        PARTS[wanted]()
