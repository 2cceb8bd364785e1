"""Any system: each worker is Pyodide, a Python in WebAssembly, in a Deno with no permissions.

Both are fetched at the first grading, with numpy for Pyodide, and kept in the user's cache.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from knightlab.classroom.sandbox.jobs import Job
from knightlab.classroom.sandbox.workers import (
    PACKAGE,
    CannotConfine,
    Child,
    Sandbox,
    environment,
    package_folders,
    spawn,
)

DENO = "deno~=2.9.8"
PYODIDE = "314.0.8"
NUMPY = ["numpy~=2.6.0", "--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32"]

_SCRIPT = Path(__file__).resolve().with_name("deno.mjs")
_STACK_KILOBYTES = 3500  # of the 4 MB that Deno gives a thread
# Pyodide asks for a package of web sockets as it starts. It gets an empty one.
_IMPORT_MAP = {"imports": {"ws": "data:text/javascript,"}}


class Deno(Sandbox):
    def prepare(self, warm_up: Sequence[Job]) -> None:
        """Starting Pyodide takes seconds. So start it once, and save a copy of its memory."""
        self.tools, self.shared = fetched(), self.folder / "shared"
        self.shared.mkdir()
        self.compiled = self.tools / "compiled"
        packages = [self.tools / "numpy", *package_folders()]
        mounts = {f"/host/{n}/site-packages": str(folder) for n, folder in enumerate(packages)}
        settings = {
            "pyodideFolder": str(self.tools / "pyodide"),
            "pyodide": (self.tools / "pyodide" / "pyodide.mjs").as_uri(),
            "snapshot": str(self.shared / "snapshot"),
            "path": ["/host/own", *mounts],
            "mounts": mounts
            | {"/host/own/knightlab": str(PACKAGE), "/compiled/host": str(self.compiled)},
            "warmUp": [job.to_line() for job in warm_up],
        }
        for name, content in [("settings.json", settings), ("imports.json", _IMPORT_MAP)]:
            (self.shared / name).write_text(json.dumps(content), encoding="utf-8")
        self.readable = [self.shared, self.tools, PACKAGE, *packages]
        scratch = Path(tempfile.mkdtemp(dir=self.folder))
        command = self._command("prepare", _allow("write", [self.shared, self.compiled]))
        _run(command, "Pyodide could not be started.", scratch, self._environment(scratch))

    def launch(self, scratch: Path) -> Child:
        return spawn(self._command("serve"), scratch, self._environment(scratch))

    def _command(self, mode: str, *permissions: str) -> list[str]:
        return [
            *(_deno_in(self.tools), "run", "--no-prompt", "--no-config", "--no-lock"),
            *("--no-remote", "--no-npm", "--deny-import", "--no-code-cache"),
            f"--import-map={(self.shared / 'imports.json').as_uri()}",
            # To optimise Python's machine code takes longer than a worker lives.
            f"--v8-flags=--stack-size={_STACK_KILOBYTES},--liftoff-only",
            *(_allow("read", self.readable), *permissions),
            *(str(_SCRIPT), mode, str(self.shared / "settings.json")),
        ]

    def _environment(self, scratch: Path) -> dict[str, str]:
        """Whatever Deno stores by itself goes into the scratch folder, which no other sees."""
        return environment(scratch) | {
            "DENO_DIR": str(scratch),
            "DENO_NO_UPDATE_CHECK": "1",
            "DENO_NO_PACKAGE_JSON": "1",
            "NO_COLOR": "1",
        }


def _allow(what: str, folders: Iterable[Path]) -> str:
    return f"--allow-{what}=" + ",".join(str(folder).replace(",", ",,") for folder in folders)


def _deno_in(tools: Path) -> str:
    return str(tools / "deno" / "bin" / ("deno.exe" if sys.platform == "win32" else "deno"))


def fetched() -> Path:
    """The folder of Deno, Pyodide and numpy. It appears whole, or not at all."""
    tools = user_cache_path("knightlab").resolve() / f"pyodide-{PYODIDE}"
    if tools.is_dir():
        return tools
    try:
        tools.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{tools}.lock"), tempfile.TemporaryDirectory(dir=tools.parent) as scratch:
            if not tools.is_dir():  # or else another sandbox was quicker
                print(f"Fetching a sandbox for students' code into {tools}, once.", file=sys.stderr)
                _fetch(Path(scratch))
                Path(scratch, "tools").rename(tools)
    except OSError as error:
        raise CannotConfine(f"{tools} could not be made: {error.strerror}.") from None
    return tools


def _fetch(scratch: Path) -> None:
    tools, failure = scratch / "tools", "{} could not be fetched. Is this computer online?"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"]
    pip += ["--no-user", "--ignore-requires-python", "--only-binary=:all:", "--target"]
    _run([*pip, str(tools / "deno"), DENO], failure.format("Deno"), scratch)
    _run([*pip, str(tools / "numpy"), *NUMPY], failure.format("numpy"), scratch)
    command = [_deno_in(tools), "cache", "--no-config", "--no-lock", f"npm:pyodide@{PYODIDE}"]
    variables = {"DENO_TLS_CA_STORE": "system,mozilla", **os.environ}
    variables |= {"DENO_DIR": str(scratch), "DENO_NO_PACKAGE_JSON": "1", "NO_COLOR": "1"}
    _run(command, failure.format("Pyodide"), scratch, variables)
    shutil.copytree(next(scratch.glob(f"npm/**/pyodide/{PYODIDE}")), tools / "pyodide")
    (tools / "compiled").mkdir()


def _run(
    command: list[str], failure: str, folder: Path, variables: dict[str, str] | None = None
) -> None:
    try:
        done = subprocess.run(
            command, cwd=folder, env=variables, capture_output=True, text=True, errors="replace"
        )
    except OSError as error:
        raise CannotConfine(f"{failure} {error}.") from None
    if done.returncode:
        lines = [line for line in done.stderr.splitlines() if not line.startswith("    at ")]
        last_words = "\n".join(lines[-8:])
        raise CannotConfine(f"{failure} It said:\n{last_words}")
