"""changes_window.py [MILLIONS]: how soon the window shows a commit, and how it copes with 100 million events."""

import sys

import drain
from harness import BIN, backlog, report, server
from replay import replaying

millions = int(sys.argv[1]) if sys.argv[1:] else 100

with server("quiet") as quiet:
    if quiet.is_new:
        quiet.sql("CREATE TABLE probe (id serial PRIMARY KEY); CREATE PUBLICATION probe FOR TABLE probe")
    report("From commit to screen", [BIN / "changes_window", "-d", quiet.uri, "--publication", "probe",
                                     "--commit", "INSERT INTO probe DEFAULT VALUES"])

with backlog("bulk") as (bulk, end), replaying(bulk, drain.recording(bulk, end), millions) as proxy:
    report(f"{millions} million events, replayed into the window",
           [BIN / "changes_window", "-d", proxy.uri, "--copy-of", "bench", "--events", str(millions * 1_000_000)])
