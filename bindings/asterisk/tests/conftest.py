"""One Asterisk for each test file, and a mark for tests whose calls, which take real time, run side by side."""

import re
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from pbx import Pbx

running = {}


def pytest_configure(config):
    config.addinivalue_line("markers", "side_by_side: runs at the same time as the others with this mark")


def pytest_pyfunc_call(pyfuncitem):
    """The first marked test starts them all; each then only waits for its own outcome."""
    if not pyfuncitem.get_closest_marker("side_by_side"):
        return None
    if not running:
        items = [item for item in pyfuncitem.session.items if item.get_closest_marker("side_by_side")]
        pool = ThreadPoolExecutor(len(items))
        for item in items:
            parameters = item.callspec.params if hasattr(item, "callspec") else {}
            running[item] = pool.submit(item.obj, pyfuncitem.funcargs["pbx"], **parameters)
    running[pyfuncitem].result()
    return True


@pytest.fixture(scope="module")
def pbx(request):
    """A test file may give SETTINGS, to start with another voxcue.conf."""
    folder = Path(tempfile.mkdtemp(prefix="voxcue-"))  # short, since it holds a Unix socket
    failures = request.session.testsfailed
    pbx = Pbx(folder, getattr(request.module, "SETTINGS", None))
    yield pbx
    print(f"Asterisk's folder, which a failure leaves in place: {folder}")
    assert pbx.stop() == 0
    assert not re.findall(r".*(?:FRACK|[Aa]ssert|bad magic|refcount).*", pbx.log())
    if request.session.testsfailed == failures:
        shutil.rmtree(folder)
