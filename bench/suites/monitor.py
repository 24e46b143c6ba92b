"""The replication views, with 50 slots and 20,000 tables. Arguments: any of month, idle, picker, list."""

import sys

from harness import BIN, CLI, PG_BIN, Contender, race, report, server

TITLES = {"month": "Charts of 30 days of 50 slots", "idle": "A connected window at rest, with 50 slots",
          "picker": "The table picker"}

with server("monitor") as started:
    if started.is_new:
        for thousand in range(20):
            started.sql(f"DO $$ BEGIN FOR n IN {thousand}000..{thousand}999 LOOP "
                        "EXECUTE format('CREATE TABLE table_%s (id int PRIMARY KEY)', n); END LOOP; END $$")
        started.sql("VACUUM ANALYZE")
        started.sql("SELECT pg_create_logical_replication_slot('slot_' || n, 'pgoutput') FROM generate_series(1, 50) n")
    for measure in sys.argv[1:] or [*TITLES, "list"]:
        if measure in TITLES:
            report(TITLES[measure], [BIN / "monitor_window", "-d", started.uri, measure])
        else:
            lag = ("SELECT *, pg_current_wal_lsn() - restart_lsn FROM pg_replication_slots "
                   "LEFT JOIN pg_stat_replication ON pid = active_pid")
            race("Listing 50 slots", [Contender("tuskscope-cli", [CLI, "slots", "list", "-d", started.uri]),
                                      Contender("psql", [PG_BIN / "psql", "-X", "-d", started.uri, "-c", lag])], 9)
