"""What every benchmark suite shares: a throwaway server, interleaved timing, and the table of results."""

import os
import shutil
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BIN = ROOT / "build" / "bin"
CLI = BIN / "tuskscope-cli"
PG_BIN = Path(os.environ.get("TUSKSCOPE_PG_BIN", "/usr/lib/postgresql/15/bin"))
ROUNDS = int(os.environ.get("BENCH_ROUNDS", "3"))
# Servers and generated files are kept here between runs, if it is set.
KEEP = os.environ.get("BENCH_KEEP")

Command = Sequence[str | Path]


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextmanager
def workspace(name: str) -> Iterator[Path]:
    """A folder for one data set; it may already be filled when BENCH_KEEP is set."""
    folder = Path(KEEP, name) if KEEP else Path(tempfile.mkdtemp(prefix="tuskscope-bench-"))
    folder.mkdir(parents=True, exist_ok=True)
    try:
        yield folder
    finally:
        if not KEEP:
            shutil.rmtree(folder)


@dataclass
class Server:
    port: int
    folder: Path
    is_new: bool

    @property
    def uri(self) -> str:
        return f"postgresql://postgres@127.0.0.1:{self.port}/postgres"

    @property
    def socket_uri(self) -> str:
        return f"postgresql://postgres@:{self.port}/postgres?host={self.folder}"

    def psql(self, *arguments: str | Path) -> str:
        command: Command = [PG_BIN / "psql", "-XqAt", "-v", "ON_ERROR_STOP=1", "-d", self.uri, *arguments]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()

    def sql(self, text: str) -> str:
        return self.psql("-c", text)


@contextmanager
def server(name: str, **settings: str) -> Iterator[Server]:
    """A server on loopback with trust authentication. Fill it only if `is_new`."""
    user = "nobody" if os.geteuid() == 0 else None

    def run(*command: str | Path) -> None:
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, user=user, cwd="/")

    with workspace(name) as folder:
        if user:
            shutil.chown(folder, user)
        data = folder / "data"
        started = Server(free_port(), folder, not data.exists())
        if started.is_new:
            run(PG_BIN / "initdb", "-D", data, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C", "-N")
        settings = {"port": str(started.port), "listen_addresses": "127.0.0.1", "unix_socket_directories": str(folder),
                    "wal_level": "logical", "fsync": "off", "max_replication_slots": "60", **settings}
        options = " ".join(f"-c {key}={value}" for key, value in settings.items())
        run(PG_BIN / "pg_ctl", "-D", data, "-l", folder / "log", "-o", options, "-w", "start")
        try:
            yield started
        finally:
            run(PG_BIN / "pg_ctl", "-D", data, "-m", "fast", "-w", "stop")


@dataclass
class Contender:
    name: str
    command: Command
    before: Callable[[], object] = lambda: None
    after: Callable[[], object] = lambda: None
    output: Path = Path(os.devnull)
    wall: list[float] = field(default_factory=list)
    cpu: list[float] = field(default_factory=list)
    peak_mb: float = 0

    def run(self) -> None:
        self.before()
        with self.output.open("wb") as output, tempfile.TemporaryFile() as errors, \
                tempfile.NamedTemporaryFile("r") as peak:
            # A child's own peak would start at this interpreter's; `time` is small.
            command: Command = ["/usr/bin/time", "-f", "%M", "-o", peak.name, *self.command]
            start = time.perf_counter()
            process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=errors)
            _, status, usage = os.wait4(process.pid, 0)
            self.wall.append(time.perf_counter() - start)
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode != 0:
                errors.seek(0)
                raise RuntimeError(f"{self.name} failed: {errors.read().decode()}")
            self.peak_mb = max(self.peak_mb, int(peak.read()) / 1024)
        self.cpu.append(usage.ru_utime + usage.ru_stime)
        self.after()


def race(title: str, contenders: Sequence[Contender], rounds: int = ROUNDS) -> None:
    """Runs the contenders in turn, and prints their medians as multiples of the first's."""
    for _ in range(rounds):
        for contender in contenders:
            contender.run()
    our_wall, our_cpu = statistics.median(contenders[0].wall), statistics.median(contenders[0].cpu)
    print(f"\n### {title}\n\n| | Wall, s (range) | Ratio | CPU, s | Ratio | Peak MB |\n|---|---|---|---|---|---|")
    for each in contenders:
        wall, cpu = statistics.median(each.wall), statistics.median(each.cpu)
        print(f"| {each.name} | {wall:.3f} ({min(each.wall):.3f}-{max(each.wall):.3f}) | {wall / our_wall:.2f}x "
              f"| {cpu:.3f} | {cpu / our_cpu:.1f}x | {each.peak_mb:.0f} |", flush=True)


def report(title: str, command: Command) -> None:
    """Prints what a program from tools/ measures for itself, on a virtual display."""
    print(f"\n### {title}\n", flush=True)
    with tempfile.TemporaryDirectory() as home:
        environment = {**os.environ, "QT_QPA_PLATFORM": "xcb", "HOME": home, "XDG_RUNTIME_DIR": home}
        subprocess.run(["xvfb-run", "-a", "-s", "-screen 0 1400x900x24", *command], check=True, env=environment)


def allow_wal2json(started: Server) -> None:
    if started.sql("SELECT name FROM pg_settings WHERE name = 'output_plugin_libraries'"):
        started.sql("ALTER SYSTEM SET output_plugin_libraries = pgoutput, test_decoding, wal2json")
        started.sql("SELECT pg_reload_conf()")


@contextmanager
def backlog(workload: str) -> Iterator[tuple[Server, str]]:
    """A server whose slot `bench` holds one of workloads/, and the LSN at which that ends."""
    with server(workload) as started:
        end = started.folder / "end-lsn"
        if started.is_new:
            end.write_text(started.psql("-f", ROOT / "bench" / "workloads" / f"{workload}.sql").splitlines()[-1])
            allow_wal2json(started)
            started.sql("VACUUM ANALYZE")
        yield started, end.read_text()
