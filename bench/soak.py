"""soak.py [MINUTES]: whether memory, threads and descriptors stay flat. Too long to be one of the suites."""

import sys

from harness import BIN, report

report("The demo, with every view open", [BIN / "soak", *sys.argv[1:]])
