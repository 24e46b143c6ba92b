"""watch.py [WORKLOAD...]: a backlog to JSON lines, from the server and replayed from a file."""

import sys

import drain
from harness import backlog, race
from replay import record, replaying

START = "START_REPLICATION SLOT peer LOGICAL 0/0 (proto_version '1', publication_names 'bench')"

for workload in sys.argv[1:] or ["bulk", "small-transactions"]:
    with backlog(workload) as (server, end):
        race(f"Backlog to JSON lines: {workload}", [
            drain.tuskscope(server.uri, end),
            drain.pgwire(server, server.uri, end),
            drain.recvlogical(server, server.uri, end)])

        recording = server.folder / "stream"
        if not recording.exists():
            drain.copy_slot(server, "pgoutput")
            record(server, START, end, recording)
            drain.drop_slot(server)
        with replaying(server, recording) as proxy:
            race(f"The same, replayed from a file: {workload}",
                 [drain.tuskscope(proxy.uri, end), drain.pgwire(server, proxy.uri, end)])
