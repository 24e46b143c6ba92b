"""watch.py [WORKLOAD...]: a backlog to JSON lines, from the server and replayed from a file, and into the window."""

import sys

import drain
from harness import BIN, backlog, race, report
from replay import replaying

for workload in sys.argv[1:] or ["bulk", "small-transactions"]:
    with backlog(workload) as (server, end):
        race(f"Backlog to JSON lines: {workload}", [
            drain.tuskscope(server.uri, end),
            drain.pgwire(server, server.uri, end),
            drain.recvlogical(server, server.uri, end)])
        report(f"The same, into the window: {workload}",
               [BIN / "changes_window", *drain.source_arguments(server.uri, end)])
        with replaying(server, drain.recording(server, end)) as proxy:
            race(f"The same, replayed from a file: {workload}",
                 [drain.tuskscope(proxy.uri, end), drain.pgwire(server, proxy.uri, end)])
