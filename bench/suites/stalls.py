"""The longest stall of each view, from its first opening, while Changes takes in a stream as fast as it can."""

import drain
from harness import BIN, ROUNDS, backlog, report
from replay import replaying

with backlog("bulk") as (bulk, end), replaying(bulk, drain.recording(bulk, end), 100) as proxy:
    for _ in range(ROUNDS):
        report("Each view under load", [BIN / "changes_window", "-d", proxy.uri, "--copy-of", "bench", "--tour"])
