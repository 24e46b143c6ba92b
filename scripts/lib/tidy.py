"""Runs clang-tidy over a built tree, skipping what is unchanged since it last passed.

Nearly all of clang-tidy's time goes into Qt's headers, so the files of one folder are checked as one unit.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "tuskscope" / "tidy"
LOCAL_INCLUDE = re.compile(r'^#include "(.+\.h)"', re.MULTILINE)
PROGRAM_FOLDERS = {ROOT / "bench" / "tools"}


def flags_of(command: str) -> list[str]:
    words = shlex.split(command)
    flags = [word for word in words if word.startswith(("-D", "-I", "-std="))]
    for index, word in enumerate(words):
        if word == "-isystem":
            flags += words[index:index + 2]
    return flags + ["-fPIC"]


def with_headers(sources: list[Path]) -> list[Path]:
    found: set[Path] = set()
    waiting = list(sources)
    while waiting:
        path = waiting.pop()
        if path not in found and path.exists():
            found.add(path)
            for name in LOCAL_INCLUDE.findall(path.read_text()):
                waiting += [ROOT / name, path.parent / name]
    return sorted(found)


def check(sources: list[Path], flags: list[str], build: Path) -> bool:
    inputs = [Path(__file__), ROOT / ".clang-tidy", *with_headers(sources)]
    stamp = PASSED / hashlib.sha256(b"".join(path.read_bytes() for path in inputs)).hexdigest()
    if stamp.exists():
        return True
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as unit:
        # Tests may rely on their precompiled header; the product's files must include what they use.
        is_test = "-DQT_TESTLIB_LIB" in flags
        first = [build / "tests/CMakeFiles/tuskscope-tests.dir/cmake_pch.hxx"] if is_test else []
        unit.writelines(f'#include "{source}"\n' for source in first + sources)
        unit.flush()
        command = ["clang-tidy-22", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", unit.name, "--", *flags]
        if is_test:  # Their long strings are split by clang-format.
            command.insert(1, "--checks=-bugprone-suspicious-missing-comma")
        result = subprocess.run(command, capture_output=True, text=True, check=False)
    print(f"clang-tidy {sources[0].parent.relative_to(ROOT)}", flush=True)
    if result.returncode != 0:
        print(result.stdout, result.stderr, flush=True)
        return False
    stamp.touch()
    return True


def sources_in(compiled: Path) -> list[Path]:
    if compiled.parent.name != "Unity":
        return [compiled]
    return [Path(name) for name in re.findall(r'^#include "(.+)"', compiled.read_text(), re.MULTILINE)]


def main(build: str, *folders: str) -> int:
    units: dict[Path, set[Path]] = defaultdict(set)
    flags: dict[Path, list[str]] = {}
    for entry in json.loads(Path(build, "compile_commands.json").read_text()):
        for source in sources_in(Path(entry["file"])):
            generated = source.is_relative_to(Path(build).resolve())
            if not generated and any(source.is_relative_to(ROOT / folder) for folder in folders or [""]):
                unit = source if source.parent in PROGRAM_FOLDERS else source.parent
                units[unit].add(source)
                if unit not in flags or "tuskscope-tests" in entry["command"]:
                    flags[unit] = flags_of(entry["command"])
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        passed = list(pool.map(lambda unit: check(sorted(units[unit]), flags[unit], Path(build).resolve()), units))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
