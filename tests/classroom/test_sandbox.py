"""A worker gets at nothing of the teacher's, stays within its limits, and ends with the grader.

Every target is set up here: files in a temporary folder, a variable, ports on loopback.
"""

import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, closing
from textwrap import dedent, indent

import psutil
import pytest

from knightlab.classroom.sandbox import deno, landlock, opening, workers
from knightlab.classroom.sandbox.canaries import escapes_from
from knightlab.classroom.sandbox.jobs import Job
from knightlab.classroom.sandbox.opening import open_sandbox
from knightlab.classroom.sandbox.workers import CannotConfine, Ended, Unconfined
from knightlab.errors import BadInput
from knightlab.tracing.budget import Why
from tests.classroom.waiting import PATIENCE, is_alive, until

pytestmark = pytest.mark.slow
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
linux = pytest.mark.skipif(not landlock.has_landlock(), reason="needs Landlock")

WAYS = [pytest.param("landlock", marks=linux), "deno", "unconfined"]

# Has the server use only what Landlock could do in Linux 5.13.
OLDEST = "import landlockpy._syscall as kernel; kernel.abi_version = lambda: 1; "


@pytest.fixture(scope="module")
def opened():
    """Gives the sandbox of a way, which is opened once."""
    found = {}

    def sandbox_of(way):
        if way not in found:
            with pytest.MonkeyPatch.context() as patch:
                patch.setenv("KNIGHTLAB_SANDBOX", way.split()[-1])
                if way == "oldest landlock":
                    patch.setattr(landlock, "python_calling", with_oldest_landlock)
                found[way] = stack.enter_context(open_sandbox(unconfined=way == "unconfined"))
        return found[way]

    with ExitStack() as stack, pytest.MonkeyPatch.context() as variables:
        variables.setenv("TEACHERS_TOKEN", "secret")
        yield sandbox_of


def with_oldest_landlock(module):
    *python, program = workers.python_calling(module)
    return [*python, OLDEST + program]


def job(body, files=None):
    """The job of running these lines as a generator. They are sent as one of its files."""
    source = f"import os, socket, sys, time\ndef main():\n{indent(dedent(body), '    ')}"
    source += "\n    yield from ()"
    files = {"job.py": source.encode(), **(files or {})}
    return Job("builtins:eval", ["__import__('job').main()"], files)


def run(sandbox, body, files=None, seconds=PATIENCE):
    with sandbox.start() as worker:
        return list(worker.run(job(body, files), seconds))


def works(sandbox, statement):
    lines = f"try:\n{indent(dedent(statement), '    ')}\n    yield 1\nexcept Exception:\n    pass"
    return run(sandbox, lines) == [1]


def ending(sandbox, body, seconds=PATIENCE):
    with pytest.raises(Ended) as caught:
        run(sandbox, body, seconds=seconds)
    return caught.value.why


@pytest.mark.parametrize("way", WAYS)
def test_a_job_has_its_files_numpy_and_a_scratch_folder(opened, way):
    body = """
        import numpy, tempfile
        from lib.helper import THREE
        print("This goes nowhere.")
        os.mkdir("out")
        with open("out/notes.txt", "w", encoding="utf-8") as file, tempfile.TemporaryFile():
            file.write("kůň")
        yield open("out/notes.txt", encoding="utf-8").read()
        yield {"data": list(open("data.bin", "rb").read()), "sum": int(numpy.arange(THREE).sum())}
    """
    files = {"lib/helper.py": b"THREE = 3", "data.bin": bytes([0, 255])}
    assert run(opened(way), body, files) == ["kůň", {"data": [0, 255], "sum": 3}]


@pytest.mark.parametrize("way", WAYS)
def test_the_next_job_has_other_files_and_the_next_worker_sees_nothing(opened, way, tmp_path):
    with opened(way).start() as first:
        body = (
            "import mine\nsys.left = 1\nopen('left', 'w').close()\nyield mine.N\nyield os.getcwd()"
        )
        number, folder = first.run(job(body, {"mine.py": b"N = 1"}), PATIENCE)
        body = "import mine\nyield mine.N\nyield os.path.exists('left')"
        assert [number, *first.run(job(body, {"mine.py": b"N = 2"}), PATIENCE)] == [1, 2, False]
        assert not works(opened(way), "sys.left")
        assert works(opened(way), f"open({folder!r} + '/left')") == (way == "unconfined")


def test_every_canary_gets_out_when_nothing_confines_it(opened, tmp_path):
    (key := tmp_path / "key.ipynb").write_text("key")
    escapes = escapes_from(opened("unconfined"), [key])
    assert len(escapes) == 12 and f"read {key.resolve()}" in escapes


def test_every_canary_gets_out_of_a_deno_that_allows_everything(monkeypatch, tmp_path):
    def allowing_all(self, *args):
        words = confined(self, *args)
        words = [word for word in words if not word.startswith(("--allow", "--deny"))]
        return [*words[:2], "--allow-all", *words[2:]]

    confined = deno.Deno._command
    monkeypatch.setattr(deno.Deno, "_command", allowing_all)
    with closing(deno.Deno()) as sandbox:
        sandbox.prepare([])
        assert len(escapes_from(sandbox)) == 11


def test_a_sandbox_that_leaks_is_refused(monkeypatch):
    monkeypatch.setitem(opening.WAYS, "deno", Unconfined)
    monkeypatch.setenv("KNIGHTLAB_SANDBOX", "deno")
    with pytest.raises(CannotConfine, match="--unconfined"), open_sandbox():
        pytest.fail("It was opened.")


@linux
def test_a_key_among_the_packages_is_refused():
    with pytest.raises(CannotConfine), open_sandbox(private=[workers.PACKAGE / "errors.py"]):
        pytest.fail("It was opened.")


def test_a_sandbox_that_cannot_be_had_is_refused(monkeypatch, tmp_path):
    monkeypatch.setenv("KNIGHTLAB_SANDBOX", "docker")
    with pytest.raises(BadInput), open_sandbox():
        pytest.fail("It was opened.")
    monkeypatch.setenv("KNIGHTLAB_SANDBOX", "deno")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setattr(deno, "user_cache_path", lambda name: tmp_path)
    with pytest.raises(CannotConfine, match="--unconfined"), open_sandbox():
        pytest.fail("It was opened.")
    assert [path.suffix for path in tmp_path.iterdir()] == [".lock"], "and no half of a sandbox"


NATIVE_WAYS_OUT = {
    "read": "open(FILE).read()",
    "append": "open(FILE, 'a').write('x')",
    "open to empty": "os.open(FILE, os.O_RDONLY | os.O_TRUNC)",
    "open neither way to empty": "os.open(FILE, os.O_ACCMODE | os.O_TRUNC)",
    "move": "os.rename(FILE, 'mine')",
    "link": "os.link(FILE, 'mine')",
    "touch": "os.utime(FILE, (0, 0))",
    "the clone": f"os.listdir({str(workers.PACKAGE.parent / 'tests')!r})",
    "variable": "os.environ['TEACHERS_TOKEN']",
    "the grader's variables": "open(f'/proc/{GRADER}/environ').read()",
    "tcp": "socket.create_connection(('127.0.0.1', TCP))",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', UDP))",
    "named socket": "socket.socket(socket.AF_UNIX).connect(NAMED)",
    "fork": "os.fork() or os._exit(0)",
    "signal": "os.kill(GRADER, 0)",
    "signal by a file": "import fcntl; fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, GRADER)",
    "the grader's limits": "import resource; resource.prlimit(GRADER, resource.RLIMIT_CORE)",
}


@linux
@pytest.mark.parametrize("way", ["landlock", "oldest landlock", "unconfined"])
@pytest.mark.parametrize("name", NATIVE_WAYS_OUT)
def test_ways_out_of_a_native_worker(opened, way, name, tmp_path, monkeypatch):
    (file := tmp_path / "secret").write_text("secret")
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.create_server(named := str(tmp_path / "s"), family=socket.AF_UNIX),
    ):
        udp.bind(("127.0.0.1", 0))
        targets = str(file), tcp.getsockname()[1], udp.getsockname()[1], named, os.getpid()
        statement = f"FILE, TCP, UDP, NAMED, GRADER = {targets}\n{NATIVE_WAYS_OUT[name]}"
        assert works(opened(way), statement) == (way == "unconfined")
    assert way == "unconfined" or file.read_text() == "secret"


@linux
def test_a_thread_is_allowed_and_is_confined_too(opened, tmp_path):
    (file := tmp_path / "secret").write_text("secret")
    body = f"""
        from concurrent.futures import ThreadPoolExecutor
        yield ThreadPoolExecutor().submit(sum, [1, 2]).result()
        yield type(ThreadPoolExecutor().submit(open, {str(file)!r}).exception()).__name__
    """
    assert run(opened("landlock"), body) == [3, "PermissionError"]


JAVASCRIPT_WAYS_OUT = {
    "node's files": "(await import('node:fs')).readFileSync(FILE)",
    "fetch a file": "await fetch(FILE_URL)",
    "import a file": "await import(FILE_URL, { with: { type: 'json' } })",
    "in a module": "await import(asModule(`import x from '${FILE_URL}' with {type: 'json'}`))",
    "import in a thread": """await new Promise((resolve, reject) => {
        const source = `import x from '${FILE_URL}' with {type: 'json'}; postMessage(x)`;
        const thread = new Worker(asModule(source), { type: 'module' });
        thread.onmessage = resolve;
        thread.onerror = (event) => { event.preventDefault(); reject(); };
    })""",
    "tcp": "await Deno.connect({ hostname: '127.0.0.1', port: PORT })",
    "import from a port": "await import(`http://127.0.0.1:${PORT}/x.js`)",
    "variable": "(await import('node:process')).env.TEACHERS_TOKEN.length",
    "change a package": "Deno.openSync(PACKAGE_FILE, { append: true })",
    "control": "Deno.readFileSync(PACKAGE_FILE)",
}


def test_ways_out_through_javascript(opened, tmp_path):
    (file := tmp_path / "secret.json").write_text('"secret"')
    with socket.create_server(("127.0.0.1", 0)) as port, opened("deno").start() as worker:
        targets = [str(file), file.as_uri(), port.getsockname()[1], str(workers.PACKAGE / "cli.py")]
        script = f"""
            const [FILE, FILE_URL, PORT, PACKAGE_FILE] = {targets};
            const asModule = (source) => 'data:text/javascript,' + encodeURIComponent(source);
            globalThis.outcomes = {{}};
        """
        for name, attempt in JAVASCRIPT_WAYS_OUT.items():
            script += f"(async () => {{ {attempt} }})().then("
            script += f"() => outcomes[{name!r}] = true, () => outcomes[{name!r}] = false);"

        def outcomes(script):
            body = f"from pyodide.code import run_js\nyield run_js({script!r}).to_py()"
            return list(worker.run(job(body), PATIENCE))[0]

        outcomes(f"{script} outcomes")
        until(lambda: len(outcomes("outcomes")) == len(JAVASCRIPT_WAYS_OUT))
        assert [name for name, worked in outcomes("outcomes").items() if worked] == ["control"]
        port.setblocking(False)
        with pytest.raises(BlockingIOError):
            port.accept()


def test_what_deno_stores_for_one_worker_no_other_finds(opened):
    def found_before_storing():
        script = """
            globalThis.found ??= ['not yet'];
            globalThis.asked ??= (async () => {
                const had = await caches.has('notes');
                await caches.open('notes');
                found[0] = [had, await caches.has('notes')];
            })();
            found
        """
        ask = job(f"from pyodide.code import run_js\nyield from run_js({script!r}).to_py()")
        with opened("deno").start() as worker:
            until(lambda: list(worker.run(ask, PATIENCE)) != ["not yet"])
            return list(worker.run(ask, PATIENCE))[0]

    assert found_before_storing() == found_before_storing() == [False, True]


@pytest.mark.parametrize("way", WAYS)
def test_limits(opened, way, monkeypatch):
    sandbox = opened(way)
    assert ending(sandbox, "yield 1\nos._exit(0)") == Why.CRASH
    assert ending(sandbox, "raise ValueError") == Why.CRASH
    assert ending(sandbox, "sum(iter(int, 1))", seconds=0.2) == Why.CLOCK
    assert ending(sandbox, "time.sleep(9999)", seconds=0.2) == Why.CLOCK
    monkeypatch.setattr(workers, "MAX_REPLY_BYTES", 1000)
    assert ending(sandbox, "yield 'x' * 1000") == Why.OUTPUT
    monkeypatch.setattr(workers, "MAX_MEMORY_BYTES", 500_000_000)
    assert ending(sandbox, "big = b'x' * 600_000_000\ntime.sleep(9999)") == Why.MEMORY


@pytest.mark.parametrize("way", [pytest.param("landlock", marks=linux), "unconfined"])
@pytest.mark.parametrize(
    "filling",
    ["open('big', 'wb').write(bytes(30_000_000))", "for n in range(6000): open(str(n), 'w')"],
)
def test_a_scratch_folder_that_is_full(opened, way, filling):
    assert ending(opened(way), f"{filling}\ntime.sleep(9999)") == Why.OUTPUT


@linux
@pytest.mark.parametrize("line", [b"nonsense", b"\xff", b"[" * 100_000])
def test_a_reply_that_is_not_json_is_a_crash(opened, line):
    assert ending(opened("landlock"), f"os.write(4, {line!r} + b'\\n')") == Why.CRASH


@pytest.mark.parametrize("way", WAYS)
def test_to_stop_reading_ends_the_worker(opened, way):
    worker = opened(way).start()
    items = worker.run(job("yield 1\ntime.sleep(9999)"), PATIENCE)
    assert next(items) == 1
    items.close()
    assert worker.is_closed
    until(lambda: not is_alive(worker._child.process))


@posix
@pytest.mark.parametrize("way", [pytest.param("landlock", marks=linux), "deno"])
def test_a_worker_that_hangs_ends_when_the_grader_is_killed(way, tmp_path):
    program = f"""
        from knightlab.classroom.sandbox.jobs import Job
        from knightlab.classroom.sandbox.opening import open_sandbox
        with open_sandbox() as sandbox:
            hangs = Job.from_line({job("yield 1; sum(iter(int, 1))").to_line()!r})
            for item in sandbox.start().run(hangs, 9999):
                print(item, flush=True)
    """
    variables = os.environ | {"KNIGHTLAB_SANDBOX": way, "TMPDIR": str(tmp_path)}
    command = [sys.executable, "-c", dedent(program)]
    with psutil.Popen(command, stdout=subprocess.PIPE, env=variables) as grader:
        assert grader.stdout.readline() == b"1\n"
        family = grader.children(recursive=True)
        grader.send_signal(signal.SIGKILL)
    assert family
    until(lambda: not any(map(is_alive, family)))
