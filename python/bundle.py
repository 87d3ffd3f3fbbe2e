"""Copies Terrella's libraries and command into a package's folder, with the small libraries they need.

    bundle.py FOLDER FILE...

Those get names of their own, so that a GDAL in the same process keeps the system's.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

# Every Linux has these.
SYSTEM = re.compile(r"ld-linux|lib(c|m|dl|pthread|rt|gcc_s|stdc\+\+|z)\.so")
OWN = "libterrella"


def patchelf(*arguments: str | Path) -> str:
    return subprocess.check_output(["patchelf", *arguments], text=True)


def bundle(file: Path, name: str, folder: Path) -> None:
    copy = folder / name
    shutil.copyfile(file, copy)
    copy.chmod(0o755)
    found = dict(re.findall(r"(\S+) => (/.+) \(0x", subprocess.check_output(["ldd", file], text=True)))
    for needed in patchelf("--print-needed", file).split():
        if SYSTEM.match(needed) or needed.startswith(OWN):
            continue
        renamed = f"{OWN}-{needed}"
        patchelf("--replace-needed", needed, renamed, copy)
        if not (folder / renamed).exists():
            bundle(Path(found[needed]), renamed, folder)
            patchelf("--set-soname", renamed, folder / renamed)
    patchelf("--set-rpath", "$ORIGIN", copy)


def main(folder: Path, files: list[Path]) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for file in files:
        bundle(file, file.name, folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]])
