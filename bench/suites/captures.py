"""Filtering and opening a capture, against jq and grep over the same changes as wal2json lines.

Arguments pick the parts: prepare, filter, open, window. With none, all of them run.
"""

import subprocess
import sys
from pathlib import Path

from drain import copy_slot, drop_slot, source_arguments
from harness import BIN, CLI, PG_BIN, Command, Contender, backlog, race, report, workspace

CUSTOMER = "customer-12345"
FILE_HEADER_SIZE = 12
COPIES = 100


def prepare(folder: Path) -> None:
    with backlog("bulk") as (server, end):
        subprocess.run([str(CLI), "watch", *source_arguments(server.uri, end), "--format", "none",
                        "--write", str(folder / "bulk.tusk")], check=True)
        copy_slot(server, "wal2json")
        subprocess.run([PG_BIN / "pg_recvlogical", "-d", server.uri, "-S", "peer", "--start", "-E", end,
                        "-f", folder / "bulk.json", "-F", "0", "-o", "format-version=2"], check=True)
        drop_slot(server)
    # Blocks stand alone, so the same ones repeated make a valid file.
    capture = (folder / "bulk.tusk").read_bytes()
    with (folder / "huge.tusk").open("wb") as huge:
        huge.write(capture)
        for _ in range(COPIES - 1):
            huge.write(capture[FILE_HEADER_SIZE:])


def read(path: Path, *arguments: str) -> Command:
    return [CLI, "read", path, "--format", "jsonl", *arguments]


def compare(title: str, folder: Path, expression: str, name: str, command: Command) -> None:
    """Output goes to files: grep stops at its first match when it writes to /dev/null."""
    both = [Contender("tuskscope-cli read", read(folder / "bulk.tusk", "--filter", expression), output=folder / "ours"),
            Contender(name, command, output=folder / "theirs")]
    race(f"{title}: `{expression}`", both, rounds=3 if name == "jq" else 15)
    ours, theirs = (len(each.output.read_bytes().splitlines()) for each in both)
    if ours != theirs or ours == 0:
        raise RuntimeError(f"{ours} matches, but {name} has {theirs}")


def filtering(folder: Path) -> None:
    lines = folder / "bulk.json"
    for column, value in (("customer", f'"{CUSTOMER}"'), ("quantity", "100")):
        program = f'select(any(.columns[]?; .name == "{column}" and .value == {value}))'
        compare("A column filter", folder, f"after.{column} = {value}", "jq", ["jq", "-c", program, lines])
    compare("A text search", folder, f"'{CUSTOMER}'", "grep -F", ["grep", "-F", CUSTOMER, lines])
    ours, theirs = (folder / "bulk.tusk").stat().st_size, lines.stat().st_size
    print(f"\nThe capture has {ours / 1e6:.1f} MB and the lines {theirs / 1e6:.1f} MB: {theirs / ours:.1f}x.")


def opening(folder: Path) -> None:
    huge = folder / "huge.tusk"
    race("100 million events", [
        Contender("Open, and print the first", read(huge, "--count", "1")),
        Contender("Open, and print the first match", read(huge, "--count", "1", "--filter", f"'{CUSTOMER}'"))])
    race("100 million events, to their end", [Contender("A text search", read(huge, "--filter", "absent"))], rounds=1)


def main() -> None:
    parts = sys.argv[1:] or ["filter", "open", "window"]
    with workspace("captures") as folder:
        if not (folder / "huge.tusk").exists():
            prepare(folder)
        if "filter" in parts:
            filtering(folder)
        if "open" in parts:
            opening(folder)
        if "window" in parts:
            report("100 million events in the window",
                   [BIN / "capture_window", folder / "huge.tusk", f"after.customer = '{CUSTOMER}'"])


if __name__ == "__main__":
    main()
