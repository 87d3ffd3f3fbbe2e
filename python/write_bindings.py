"""Writes the module through which cffi calls the libraries, from their headers.

write_bindings.py C_COMPILER OUTPUT.py
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import cffi

ROOT = Path(__file__).resolve().parent.parent


def preprocess(compiler: str) -> str:
    """Gives the declarations and macros of the headers, without the system's, whose types cffi knows."""
    with tempfile.TemporaryDirectory() as empty:
        for name in "stdbool.h", "stddef.h", "stdint.h":
            Path(empty, name).touch()
        flags = ["-E", "-P", "-dD", "-undef", "-nostdinc", f"-I{empty}", f"-I{ROOT / 'include'}"]
        return subprocess.check_output([compiler, *flags, ROOT / "python/glue/glue.h"], text=True)


def main(compiler: str, output: str) -> None:
    whole_number = re.compile(r"#define TRL_\w+ \d+u?\s*$")
    lines = preprocess(compiler).splitlines()
    builder = cffi.FFI()
    builder.cdef("\n".join(line for line in lines if not line.startswith("#") or whole_number.match(line)))
    builder.set_source("terrella._bindings", None)
    builder.emit_python_code(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
