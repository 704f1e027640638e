"""What each mechanism stops, tried on files, servers and processes that the tests set up."""

import os
import socket
import subprocess
import sys
from contextlib import suppress

import pytest

from forge_hooks.verify import confine, temporary
from tests.scratch import need

PRELUDE = "import os, shutil, socket, sys, tempfile\n"


def require(mechanism):
    if cause := confine._fault_of(mechanism, True):
        pytest.skip(cause)


def bare_namespaces(own, borrowed, isolate):
    """With no Landlock, and no layer over the folder in which these tests keep their files."""
    rules = {"isolate": [""]} if isolate else {"layer": borrowed}
    launcher = confine._launcher(use=["namespaces"], own=[own], **rules)
    return confine.Confinement(launcher, {"TMPDIR": f"{own}/tmp"})


@pytest.fixture(params=[*confine.MECHANISMS.get(sys.platform, {}).values(), bare_namespaces])
def mechanism(request):
    require(request.param)
    return request.param


@pytest.fixture
def data(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/file").write_text("precious")
    return tmp_path / "data"


def run(mechanism, code, data, isolate=True):
    """Whether the code ran without an error. Its folder has a link to `data`."""
    with temporary.folder() as own:
        os.symlink(data, f"{own}/link")
        confinement = mechanism(own, [] if isolate else [str(data)], isolate)
        argv = [*confinement.launcher, sys.executable, "-c", f"{PRELUDE}print('began')\n{code}"]
        env = os.environ | confinement.variables
        done = subprocess.run(argv, cwd=own, env=env, capture_output=True, text=True)
    assert "began" in done.stdout, done.stderr
    return done.returncode == 0


@pytest.mark.parametrize("isolate", [True, False])
@pytest.mark.parametrize(
    "harm",
    [
        "open('link/file', 'w').write('x')",
        "open('link/new', 'w')",
        "os.truncate('link/file', 0)",
        "shutil.rmtree(os.readlink('link'))",
        "shutil.move('link/file', 'mine')",
        "os.link('link/file', 'mine'); open('mine', 'w')",
    ],
)
def test_the_users_files_stay_as_they_are(mechanism, data, harm, isolate):
    run(mechanism, harm, data, isolate)
    assert {path.name: path.read_text() for path in data.iterdir()} == {"file": "precious"}


def test_the_copy_and_its_temporary_folder_can_be_written(mechanism, data):
    code = "shutil.copy('link/file', 'a'); os.rename('a', tempfile.mkdtemp() + '/b')"
    assert run(mechanism, f"{code}; open(os.devnull, 'w').write('x')", data)


def test_java_is_given_a_temporary_folder_that_it_can_write(data):
    require(confine.landlock)
    code = f"""if True:
        import re, subprocess
        command = [{need("java")!r}, "-XshowSettings:properties", "-version"]
        settings = subprocess.run(command, capture_output=True, text=True).stderr
        tempfile.mkstemp(dir=re.search("java.io.tmpdir = (.*)", settings)[1])
    """
    assert run(confine.landlock, code, data)


@pytest.mark.parametrize("kind", ["tcp", "udp", "path", "abstract"])
def test_a_service_is_out_of_reach_only_in_isolation(mechanism, data, kind, tmp_path_factory):
    if kind == "abstract" and sys.platform != "linux":
        pytest.skip("only Linux has these")
    path = str(tmp_path_factory.mktemp("s") / "s")
    address = {"path": path, "abstract": f"\0{path}"}.get(kind, ("127.0.0.1", 0))
    family = socket.AF_INET if kind in ("tcp", "udp") else socket.AF_UNIX
    style = socket.SOCK_DGRAM if kind == "udp" else socket.SOCK_STREAM
    with socket.socket(family, style) as server:
        server.bind(address)
        server.setblocking(False)
        if kind != "udp":
            server.listen()
        code = f"s = socket.socket({family:d}, {style:d}); s.connect({server.getsockname()!r})"

        def is_reached(isolate):
            run(mechanism, f"{code}; s.send(b'x')", data, isolate)
            with suppress(BlockingIOError):
                return bool(server.recv(1) if kind == "udp" else not server.accept()[0].close())
            return False

        assert not is_reached(isolate=True)
        assert is_reached(isolate=False)


def test_namespaces_keep_modes_and_processes_too(data):
    require(confine.namespaces)
    mode = (data / "file").stat().st_mode
    run(confine.namespaces, "os.chmod('link/file', 0)", data)
    assert (data / "file").stat().st_mode == mode
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        assert not run(confine.namespaces, f"os.kill({bystander.pid}, 9)", data)
    assert bystander.returncode == 0


@pytest.mark.parametrize(
    "usual",
    [
        "s = socket.create_server(('127.0.0.1', 0)); socket.create_connection(s.getsockname())",
        "s = socket.socket(1); s.bind('s'); s.listen(); socket.socket(1).connect('s')",
        "import multiprocessing; multiprocessing.Lock()",
        "os.openpty()",
        "os.makedirs(os.path.expanduser('~/.cache/tool'))",
        "open('/dev/stdout', 'w').write('x')",
    ],
)
def test_namespaces_let_a_suite_do_what_is_usual(data, usual, home):
    require(confine.namespaces)
    assert run(confine.namespaces, usual, data)
    assert not (home / ".cache").exists()
