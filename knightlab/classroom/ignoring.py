"""Keep keys, students' work and marks out of a git commit."""

from collections.abc import Iterable
from pathlib import Path

EVERYTHING = "*"


def keep_out_of_git(folder: Path, patterns: Iterable[str]) -> None:
    """Add to the folder's .gitignore, and keep what is there."""
    file = folder / ".gitignore"
    present = file.read_text("utf-8", "replace").splitlines() if file.exists() else []
    missing = [pattern for pattern in patterns if pattern not in present]
    if missing and EVERYTHING not in present:
        with file.open("a", encoding="utf-8") as stream:
            stream.write("\n".join(["", "# Not for students to see", *missing, ""]))
