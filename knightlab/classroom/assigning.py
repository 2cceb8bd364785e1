"""`knightlab assign`: choose the exercises, try them, and write the assignment's folder."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from knightlab.classroom import handout
from knightlab.classroom.assignment import MANIFEST, Assignment, FindInCourse, own_exercises
from knightlab.classroom.exercise_files import files_beside
from knightlab.classroom.ignoring import EVERYTHING, keep_out_of_git
from knightlab.classroom.own_exercises import try_out
from knightlab.drawing.text import plural
from knightlab.errors import BadInput
from knightlab.exercises.exercise import Exercise
from knightlab.exercises.help import Offer
from knightlab.languages import speaking
from knightlab.translation import ENGLISH

_COLUMNS = ("student", "id", "total", "notes", "adjust")  # of grades.csv, beside the exercises'


def assign(
    wanted: Sequence[str],
    out: Path,
    find_in_course: FindInCourse,
    *,
    first: Sequence[Exercise] = (),
    offer: Offer = Offer.HINTS,
    nbgrader: bool = False,
    language: str = ENGLISH,
) -> list[str]:
    """Write an assignment of the ids and .py files in `wanted`. Returns what to tell the user."""
    words = dict.fromkeys(wanted)
    files = [Path(word).expanduser() for word in words if word.lower().endswith(".py")]
    ids = [id for word in words if not word.lower().endswith(".py") for id in word.split(",") if id]
    own = own_exercises(files)
    chosen = {exercise.id: own.get(exercise.id, exercise) for exercise in first}
    chosen |= {id: own.get(id) or find_in_course(id) for id in ids}
    if own.keys().isdisjoint(ids):  # no id picks from the teacher's files, so all are meant
        chosen |= own
    if not chosen:
        raise BadInput(
            "Name some exercises, as in `knightlab assign moves jump --out hw1`, or a --lesson. "
            "`knightlab exercises` lists them."
        )
    assignment = Assignment(out.resolve().name, list(chosen.values()), own, language=language)
    if taken := sorted(chosen.keys() & _COLUMNS):
        id = taken[0]
        raise BadInput(
            f"An exercise cannot have the id {id!r}: grades.csv has a column for each exercise, "
            f'and one called {id!r} already. Choose another, like "{id}-1".'
        )
    warnings = [warning for exercise in assignment.own for warning in try_out(exercise)]

    name, contents = assignment.name, _teachers_files(assignment, files)
    source = f"nbgrader/source/{name}/{name}.ipynb"
    with speaking(language):
        contents[f"{name}.ipynb"] = handout.for_students(assignment, offer)
        contents[f"{name}-key.ipynb"] = handout.key(assignment, offer)
        if nbgrader:
            contents[source] = handout.for_nbgrader(assignment, offer, out.resolve())
    size = f"{plural(len(chosen), 'exercise')}, {plural(assignment.points, 'point')}"
    report = [
        f"Hand out {out / f'{name}.ipynb'} ({size}).",
        f"Keep the rest of {out} to yourself: {name}-key.ipynb has the answers.",
        f"To grade: knightlab grade {out} SUBMISSIONS --out {out}-results",
    ]
    if nbgrader:
        report.append(f"For nbgrader: {out / source}")
        if assignment.own:
            report.append(
                f"Its tests read your own exercises from {out.resolve()}: leave it there."
            )
    _write_new(out, contents)
    is_all_ours = {path.name for path in out.iterdir()} <= {n.partition("/")[0] for n in contents}
    keep_out_of_git(out, [EVERYTHING] if is_all_ours else [f"/{n}" for n in sorted(contents)])
    return report + warnings


def _teachers_files(assignment: Assignment, files: Sequence[Path]) -> dict[str, bytes]:
    """The manifest, and copies of all that it takes to load the assignment from its own folder."""
    needed = [(file.name, file.read_bytes()) for file in files]
    needed += [(name, path.read_bytes()) for f in files for name, path in files_beside(f).items()]
    for exercise in own_exercises(files).values():
        needed += exercise.task().files.items()
    contents: dict[str, bytes] = {}
    for name, data in needed:
        if contents.setdefault(name, data) != data:
            raise BadInput(f"Two of your files are called {name}. Rename one.")
    names = [file.name for file in files]
    data_files = [name for name in contents if name not in names]
    contents[MANIFEST] = assignment.manifest(names, data_files).encode()
    with TemporaryDirectory() as trial:
        _write_new(Path(trial), contents)
        try:
            Assignment.load(Path(trial))
        except BadInput as error:
            raise BadInput(
                f"Your exercises do not work in a folder of their own: {error} Write the whole "
                "name of each file that they read in a string, so that it is copied."
            ) from None
    return contents


def _write_new(folder: Path, contents: dict[str, bytes]) -> None:
    """Write all the files or none. One that is there already must be the same."""
    paths = {folder / name: data for name, data in contents.items()}
    for path, data in paths.items():
        if path.exists() and (path.is_dir() or path.read_bytes() != data):
            raise BadInput(
                f"{path} is there already, and differs from what would be written. Nothing has "
                "been changed. Choose another --out, or delete the old assignment."
            )
    for path, data in paths.items():
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
