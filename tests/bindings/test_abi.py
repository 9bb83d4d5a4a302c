"""The ABI guard, and that the bindings which restate the header agree with it."""

import ctypes
import re
import sys
import tomllib

import abi
import pytest
from host import ROOT, build_folder, run

HEADER = abi.HEADER.read_text()


def test_nothing_on_record_has_changed():
    assert abi.broken(HEADER, abi.recorded()) == []


def test_every_addition_is_on_record():
    assert abi.facts(HEADER) - abi.recorded() == set(), "record it with `python3 tests/bindings/abi.py`"


@pytest.mark.parametrize(
    ("old", "new", "breaks"),
    [
        ("double peak_s;", "float peak_s;", True),
        ("double peak_s;", "double added; double peak_s;", True),
        ("} voxcue_word;", "double added; } voxcue_word;", True),
        ("VOXCUE_EVENT_GAP 4", "VOXCUE_EVENT_GAP 6", True),
        ("uint64_t count,", "uint32_t count,", True),
        ("void voxcue_stream_free(", "int voxcue_stream_free(", True),
        ("voxcue_stream_drain(", "voxcue_stream_flush(", True),
        ("(void *context, uint32_t level,", "(uint32_t level, void *context,", True),
        ("typedef int32_t voxcue_status", "typedef int64_t voxcue_status", True),
        ("} voxcue_event;", "double added; } voxcue_event;", False),
        ("uint32_t reserved;", "uint32_t added;", False),
        ("uint64_t count,", "uint64_t samples,", False),
    ],
)
def test_the_guard_tells_a_break_from_growth(old, new, breaks):
    assert old in HEADER
    assert bool(abi.broken(HEADER.replace(old, new), abi.facts(HEADER))) == breaks


def test_the_library_exports_the_headers_functions_and_nothing_else():
    library = build_folder() / "lib/libvoxcue.so.1"
    exported = set(run("nm", "--dynamic", "--defined-only", "--format=just-symbols", library).stdout.split())
    assert exported == {name for name in abi.signatures(HEADER) if name.startswith("voxcue_")}
    assert "soname: [libvoxcue.so.1]" in run("readelf", "--dynamic", library).stdout


def test_pythons_structs_are_the_headers(monkeypatch):
    monkeypatch.setenv("VOXCUE_LIBRARY", str(build_folder() / "lib/libvoxcue.so.1"))
    monkeypatch.syspath_prepend(ROOT / "bindings/python")
    __import__("voxcue")
    special = {
        "const char *": ctypes.c_char_p,
        "const float *": ctypes.POINTER(ctypes.c_float),
        "void *": ctypes.c_void_p,
        "size_t": ctypes.c_size_t,
        "voxcue_log_fn": sys.modules["voxcue.engine"]._LogFunction,
    }
    declared = [
        tuple((name, special.get(kind) or getattr(ctypes, "c_" + kind.removesuffix("_t"))) for kind, name in fields)
        for fields in abi.structs(HEADER).values()
    ]
    ours = [kind for kind in ctypes.Structure.__subclasses__() if kind.__module__.startswith("voxcue.")]
    assert len(ours) >= 13
    for kind in ours:
        assert kind._fields_ in [fields[: len(kind._fields_)] for fields in declared], kind


def test_every_package_has_the_crates_version():
    version = tomllib.loads((ROOT / "Cargo.toml").read_text())["package"]["version"]
    assert tomllib.loads((ROOT / "bindings/python/pyproject.toml").read_text())["project"]["version"] == version
    assert re.findall("<version>(.*)</version>", (ROOT / "bindings/java/pom.xml").read_text())[0] == version
