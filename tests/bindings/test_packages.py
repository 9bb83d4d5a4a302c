"""What `cmake --install` and CPack deliver is whole, and works wherever it is put."""

import re
import shutil
import wave

import pytest
from host import ROOT, SAMPLE, Host, bare_environment, build_folder, run

DELIVERED = """
    bin/voxcue include/voxcue.h include/voxcue.hpp lib/libvoxcue.so lib/libvoxcue.so.1 lib/libvoxcue.a
    lib/libvoxcue_jni.so lib/voxcue/libonnxruntime.so lib/pkgconfig/voxcue.pc lib/cmake/voxcue/voxcue-config.cmake
    share/java/voxcue.jar share/java/voxcue.pom share/voxcue/go/go.mod share/man/man1/voxcue.1
    share/doc/voxcue/LICENSE-MIT share/doc/voxcue/LICENSE-APACHE share/doc/voxcue/NOTICE
    share/doc/voxcue/models/anger.md share/doc/voxcue/models/emphasis.md
    share/doc/voxcue/onnxruntime/LICENSE share/doc/voxcue/onnxruntime/ThirdPartyNotices.txt
"""
STATIC_PROJECT = """
    cmake_minimum_required(VERSION 3.22)
    project(linked_statically LANGUAGES C)
    find_package(voxcue 0.1 REQUIRED)
    add_executable(quickstart ../c/quickstart.c)
    target_link_libraries(quickstart PRIVATE voxcue::static)
    file(COPY ${voxcue_RUNTIME} DESTINATION .)
"""


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    return Host(tmp_path_factory.mktemp("host"))


def assert_whole_and_working(prefix):
    assert [name for name in DELIVERED.split() if not (prefix / name).is_file()] == []
    env = bare_environment(prefix)
    assert f"{prefix}/lib/voxcue/libonnxruntime.so" in run(prefix / "bin/voxcue", "info", env=env).stdout
    assert '"label"' in run(prefix / "bin/voxcue", "analyze", "--format", "jsonl", SAMPLE, env=env).stdout


def test_a_moved_prefix_works_and_names_no_folder_of_the_build(host):
    assert_whole_and_working(host.prefix)
    described = [*host.prefix.glob("lib/cmake/*/*"), host.prefix / "lib/pkgconfig/voxcue.pc"]
    texts = [file.read_text() for file in described]
    texts.append(re.search(r"runpath.*", run("readelf", "-d", host.prefix / "lib/libvoxcue_jni.so").stdout)[0])
    assert [folder for folder in (ROOT, build_folder(), host.folder) if str(folder) in "".join(texts)] == []


def test_the_static_library_links_through_cmake_and_pkg_config(host):
    with wave.open(str(SAMPLE)) as file:
        audio = file.readframes(file.getnframes())
    expected = host.run(host.compile("cc", host.work / "c/quickstart.c"), input=audio).stdout
    (host.work / "static").mkdir()
    (host.work / "static/CMakeLists.txt").write_text(STATIC_PROJECT)
    built = host.cmake("static")
    flags = [flag.replace("-lvoxcue", "-l:libvoxcue.a") for flag in host.pkg_config("--static", "--cflags", "--libs")]
    host.run("cc", "c/quickstart.c", "-o", built / "by-hand", *flags)
    for program in [built / "quickstart", built / "by-hand"]:
        assert "libvoxcue" not in run("readelf", "-d", program).stdout
        assert host.run(program, input=audio).stdout == expected != ""


def cpack(generator, folder, pattern):
    run("cpack", "--config", build_folder() / "CPackConfig.cmake", "-G", generator, "-B", folder)
    shutil.rmtree(folder / "_CPack_Packages")
    return next(folder.glob(pattern))


def test_the_tarball_works_where_it_is_unpacked(tmp_path):
    tarball = cpack("TGZ", tmp_path, "voxcue-*.tar.gz")
    run("tar", "-xf", tarball, "-C", tmp_path)
    assert_whole_and_working(tmp_path / tarball.name.removesuffix(".tar.gz"))


def test_the_deb_holds_the_same_under_usr_and_names_its_needs(tmp_path):
    deb = cpack("DEB", tmp_path, "voxcue_*.deb")
    run("dpkg-deb", "--extract", deb, tmp_path / "root")
    assert_whole_and_working(tmp_path / "root/usr")
    assert "libstdc++6 (>=" in run("dpkg-deb", "--field", deb, "Depends").stdout
    assert "ldconfig" in run("dpkg-deb", "--info", deb, "triggers").stdout
