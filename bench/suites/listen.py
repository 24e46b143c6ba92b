"""listen.py [COUNT [cli|window]]: a burst of notifications to a file beside psql and npm's pg, and into the window."""

import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

from harness import BIN, CLI, PG_BIN, ROOT, ROUNDS, Command, Server, report, server

COUNT = int(sys.argv[1]) if sys.argv[1:] else 500_000
PARTS = sys.argv[2:] or ["cli", "window"]


def burst(channel: str) -> str:
    payload = "'{\"id\":' || i || ',\"status\":\"shipped\"}'"
    return f"SELECT count(pg_notify({channel}, {payload})) FROM generate_series(1, {COUNT}) i"


@dataclass
class Listener:
    name: str
    command: Command
    # psql reads notifications only after a command, so it is given one once the burst has committed.
    prompts: tuple[str, str] = ("", "")
    whole: list[float] = field(default_factory=list)
    delivery: list[float] = field(default_factory=list)
    cpu: list[float] = field(default_factory=list)

    def run(self, source: Server, path: Path) -> None:
        sending: Command = [PG_BIN / "psql", "-XqAt", "-d", source.uri]
        pipe = subprocess.PIPE
        with path.open("wb") as output, subprocess.Popen(sending, stdin=pipe, stdout=pipe, text=True) as sender:
            listener = subprocess.Popen(self.command, stdin=pipe, stdout=output, stderr=pipe, text=True)
            assert listener.stdin and listener.stderr and sender.stdin and sender.stdout
            print(self.prompts[0], file=listener.stdin, flush=True)
            assert "ready" in listener.stderr.readline()

            start = time.perf_counter()
            print(f"BEGIN; {burst(repr('burst'))};", file=sender.stdin, flush=True)
            sender.stdout.readline()
            committing = time.perf_counter()
            print("COMMIT; SELECT 1;", file=sender.stdin, flush=True)
            sender.stdout.readline()
            if self.prompts[1]:
                print(self.prompts[1], file=listener.stdin)
            listener.stdin.close()
            _, status, usage = os.wait4(listener.pid, 0)
            end = time.perf_counter()
        listener.returncode = os.waitstatus_to_exitcode(status)
        assert listener.returncode == 0 and path.read_bytes().count(b"\n") == COUNT, self.name
        path.unlink()
        self.whole.append(end - start)
        self.delivery.append(end - committing)
        self.cpu.append(usage.ru_utime + usage.ru_stime)


def race_listeners(source: Server) -> None:
    listeners = [
        Listener("tuskscope-cli listen", [CLI, "listen", "burst", "-d", source.uri, "--format", "jsonl",
                                          "--count", str(COUNT)]),
        Listener("psql, as text", [PG_BIN / "psql", "-XqAt", "-d", source.uri],
                 ("LISTEN burst;\n\\warn ready", "SELECT WHERE false;")),
        Listener("npm pg", ["node", ROOT / "bench" / "peers" / "pg_listen.js", source.uri, str(COUNT), "burst"]),
    ]
    for _ in range(ROUNDS):
        for listener in listeners:
            listener.run(source, source.folder / "notifications.out")

    print(f"\n### A burst of {COUNT:,} notifications to a file\n")
    print("| | From COMMIT, s | With the sender's query, s | CPU, s |\n|---|---|---|---|")
    medians = [[statistics.median(runs) for runs in (each.delivery, each.whole, each.cpu)] for each in listeners]
    for listener, figures in zip(listeners, medians):
        cells = (f"{figure:.3f} ({figure / ours:.1f}x)" for figure, ours in zip(figures, medians[0]))
        print(f"| {listener.name} | {' | '.join(cells)} |", flush=True)


with server("listen") as started:
    if "cli" in PARTS:
        race_listeners(started)
    if "window" in PARTS:
        report(f"{COUNT:,} notifications over 1,000 channels, into the window",
               [BIN / "notifications_window", "-d", started.uri, "--events", str(COUNT),
                "--burst", burst("'group' || i % 10 || '.channel' || i % 1000")])
