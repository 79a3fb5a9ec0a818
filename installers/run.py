"""Sets linecut up in .venv beside this folder, then runs it. Needs only Python.

python installers/run.py demo      any linecut command
python installers/run.py test      the linters and the tests; further words go to pytest

LINECUT_EXTRAS names optional parts to install too.
"""

from __future__ import annotations

import os
import subprocess
import sys
import venv
from importlib.metadata import distributions
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
LIBRARIES, UNUSED = "installers/libraries.txt", "installers/unused.txt"
CHECKS = (("ruff", "check"), ("ruff", "format", "--check"), ("mypy",), ("lint-imports",))


def run(program: str, *arguments: str, folder: Path | None = None) -> None:
    if status := subprocess.call([str(PROGRAMS / program), *arguments], cwd=folder):
        sys.exit(status)


def install(extras: list[str]) -> None:
    """Skipped while the requirements are as they were at the last install, so that later runs need no network."""
    target = f"[{','.join(extras)}]" if extras else ""
    done = ENVIRONMENT / f"installed{target}"
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", LIBRARIES, UNUSED))
    if done.exists() and done.read_bytes() == wanted:
        return
    print(f"Installing linecut in {ENVIRONMENT}", file=sys.stderr)
    # Making a pip of its own takes seconds, so this Python's is borrowed if it can be.
    borrowed = any(int(pip.version.split(".")[0]) >= 23 for pip in distributions(name="pip"))
    venv.create(ENVIRONMENT, with_pip=not borrowed, symlinks=os.name != "nt")
    python = ("--python", str(ENVIRONMENT))
    run(*((sys.executable, "-m", "pip", *python) if borrowed else ("python", "-m", "pip")), "install", "-q", "uv")
    run("uv", "pip", "uninstall", "-q", *python, "-r", UNUSED, folder=ROOT)  # from an older install
    # Python compiles just what it imports, and keeps that unless told not to.
    options = ["--compile-bytecode"] if sys.dont_write_bytecode else []
    options += ["-r", LIBRARIES, "--override", UNUSED, "--reinstall-package", "opencv-python-headless"]
    run("uv", "pip", "install", "-q", *python, *options, "-e", f".{target}", folder=ROOT)
    done.write_bytes(wanted)


def main(words: list[str]) -> None:
    extras = os.environ.get("LINECUT_EXTRAS", "").replace(",", " ").split()
    if words[:1] == ["test"]:
        install([*extras, "test"])
        for check in CHECKS:
            run(*check, folder=ROOT)
        run("pytest", *words[1:], folder=ROOT)
    else:
        install(extras)
        run("linecut", *words)


if __name__ == "__main__":
    if sys.version_info[:2] not in ((3, 11), (3, 12)):
        sys.exit(f"linecut needs Python 3.11 or 3.12, and this is {sys.version.split()[0]}.")
    main(sys.argv[1:])
