"""A user's machine: an installed package in a folder of its own, and nothing of the checkout or its build in reach."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "samples" / "call.wav"
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
# Each would let a program find the library or the runtime without the package.
HIDDEN = ["ORT_DYLIB_PATH", "VOXCUE_LIBRARY", "LD_LIBRARY_PATH", "PYTHONPATH"]


def run(*command, env=None, check=True, **options):
    done = subprocess.run(list(map(str, command)), env=env, capture_output=True, timeout=1200, **options)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert not check or done.returncode == 0, f"{command} gave {done.returncode}:\n{done.stdout}\n{done.stderr}"
    return done


def build_folder():
    return Path(os.environ["VOXCUE_BUILD"])


def bare_environment(folder):
    """The per-user data folder, where the build put the runtime, is an empty one."""
    kept = {name: value for name, value in os.environ.items() if name not in HIDDEN}
    return {**kept, "XDG_DATA_HOME": str(folder / "empty"), "LC_ALL": "C.UTF-8"}


class Host:
    def __init__(self, folder):
        self.folder, self.prefix, self.work = folder, folder / "moved", folder / "work"
        run("cmake", "--install", build_folder(), "--prefix", folder / "installed")
        (folder / "installed").rename(self.prefix)
        shutil.copytree(self.prefix / "share/doc/voxcue/examples", self.work)
        self.env = {**bare_environment(folder), "PKG_CONFIG_PATH": str(self.prefix / "lib/pkgconfig")}

    def run(self, *command, env=None, cwd=".", **options):
        return run(*command, env={**self.env, **(env or {})}, cwd=self.work / cwd, **options)

    def pkg_config(self, *options):
        return shlex.split(self.run("pkg-config", *options, "voxcue").stdout)

    def copy(self, source, folder):
        """Puts one of these tests' programs among the examples."""
        (self.work / folder).mkdir(exist_ok=True)
        return shutil.copy(Path(__file__).parent / source, self.work / folder)

    def cmake(self, folder):
        self.run("cmake", "-S", folder, "-B", f"{folder}/build", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.run("cmake", "--build", f"{folder}/build")
        return self.work / folder / "build"

    def compile(self, compiler, source, *flags):
        program = Path(source).with_suffix("")
        self.run(*compiler.split(), *STRICT, source, "-o", program, *self.pkg_config("--cflags", "--libs"), *flags)
        return program

    def install_wheel(self):
        """Returns the environment in which Python imports it. The library is the one that CMake has built."""
        built = self.folder / "built"
        built.mkdir()
        for name in ["lib/libvoxcue.so", "lib/libvoxcue.a", "bin/voxcue"]:
            (built / Path(name).name).symlink_to(build_folder() / name)
        pip = sys.executable, "-m", "pip"
        source = ROOT / "bindings/python"
        run(*pip, "wheel", "--no-deps", "-w", built, source, env={**os.environ, "VOXCUE_PREBUILT": str(built)})
        run(*pip, "install", "--no-deps", "--target", self.folder / "site", *built.glob("*.whl"))
        shutil.rmtree(built)
        return {"PYTHONPATH": str(self.folder / "site")}
