#!/usr/bin/env python3
"""Prints the functions that solving a folder of SMT-LIB files runs, those that most files need first.

This is crates/ropewalk/link-order.txt. It needs Valgrind, and an executable from `cargo build --release`.
"""

import argparse
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

SAMPLE = 200
# A function is listed if at least this share of the files runs it.
LEAST_SHARE = 0.03


def functions(ropewalk: Path, file: Path) -> set[str]:
    with tempfile.NamedTemporaryFile("r") as profile:
        options = ["--demangle=no", "--compress-strings=no", f"--callgrind-out-file={profile.name}"]
        command = ["valgrind", "--tool=callgrind", *options, str(ropewalk), "--rlimit", "1000000", str(file)]
        subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        return set(re.findall(r"^fn=([A-Za-z_][\w$.]*)", profile.read(), re.MULTILINE))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--ropewalk", type=Path, default=Path("target/release/ropewalk"))
    args = parser.parse_args()
    files = sorted(args.folder.rglob("*.smt2"))
    if not files:
        parser.error(f"{args.folder} has no .smt2 file")
    sample = files[:: max(1, len(files) // SAMPLE)]
    users = Counter(name for file in sample for name in functions(args.ropewalk, file))
    if not users:
        parser.error(f"Valgrind could not run {args.ropewalk}")
    for name, count in sorted(users.items(), key=lambda entry: (-entry[1], entry[0])):
        if count >= LEAST_SHARE * len(sample):
            print(name)


if __name__ == "__main__":
    main()
