"""Runs the terrella command that came with the package."""

import os
import sys
from pathlib import Path


def main() -> None:
    os.execv(Path(__file__).parent / "lib" / "terrella", ["terrella", *sys.argv[1:]])


if __name__ == "__main__":
    main()
