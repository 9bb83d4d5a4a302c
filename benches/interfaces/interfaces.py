"""Builds and drives each interface against an installed package."""

import os
import resource
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from jobs import DETECTORS, SETS, Job

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
Command = list[str | Path]


def call(*command: str | Path, cwd: Path | None = None, stdin: bytes | None = None) -> str:
    done = subprocess.run(command, cwd=cwd, input=stdin, capture_output=True)
    if done.returncode:
        raise SystemExit(f"{command[0]} failed:\n{done.stderr.decode()}")
    return done.stdout.decode()


def timed(*command: str | Path, stdin: bytes | None = None) -> tuple[float, float]:
    """A program's CPU and wall seconds."""
    before, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    call(*command, stdin=stdin)
    wall_s, after = time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, wall_s


def build(cmake_build: Path, folder: Path, jna: Path | None) -> tuple[dict[str, Command], dict[str, Command]]:
    """Installs into `folder`. Returns each language's runner, and its quick-start."""
    call("cmake", "--install", cmake_build, "--prefix", folder)
    os.environ.update(
        PKG_CONFIG_PATH=str(folder / "lib/pkgconfig"),
        VOXCUE_LIBRARY=str(folder / "lib/libvoxcue.so.1"),
        PYTHONPATH=os.pathsep.join([str(ROOT / "bindings/python"), str(ROOT / "onnx-export")]),
        OMP_NUM_THREADS="1",
        OPENBLAS_NUM_THREADS="1",
    )
    flags = ["-O2", "-Wall", "-Wextra", "-Werror", *shlex.split(call("pkg-config", "--cflags", "--libs", "voxcue"))]
    jars = os.pathsep.join(map(str, [folder, folder / "share/java/voxcue.jar", *([jna] if jna else [])]))
    java: Command = ["java", "-cp", jars, f"-Djava.library.path={folder}/lib", f"-Djna.library.path={folder}/lib"]
    (folder / "go.mod").write_text(
        "module bench\ngo 1.19\nrequire voxcue v0.0.0\nreplace voxcue => ./share/voxcue/go\n"
    )

    def programs(name: str, c: Path, cpp: Path, go: Path, java_class: Path, python: Path) -> dict[str, Command]:
        call("cc", c, "-o", folder / f"{name}-c", *flags)
        call("c++", "-std=c++17", cpp, "-o", folder / f"{name}-cpp", *flags)
        call("go", "build", "-o", f"{name}-go", shutil.copy(go, folder), cwd=folder)
        call("javac", "-Xlint:all", "-Werror", "-cp", jars, "-d", folder, java_class)
        native: dict[str, Command] = {"C": [folder / f"{name}-c"], "C++": [folder / f"{name}-cpp"]}
        return native | {
            "Go": [folder / f"{name}-go"],
            "Java": [*java, java_class.stem],
            "Python": [sys.executable, python],
        }

    runners = programs(
        "runner", *(HERE / name for name in ["runner.c", "runner.cpp", "runner.go", "Runner.java", "runner.py"])
    )
    examples = "c/quickstart.c cpp/quickstart.cpp go/quickstart/main.go java/Quickstart.java python/quickstart.py"
    quickstarts = programs("quickstart", *(ROOT / "examples" / name for name in examples.split()))
    if jna:
        call("javac", "-cp", jars, "-d", folder, HERE / "JnaRunner.java")
        runners["JNA"] = [*java, "JnaRunner"]
    return runners, quickstarts


class Runner:
    """A process that stays up between jobs, so that a JVM is warm."""

    def __init__(self, command: Command) -> None:
        self.command = command
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def offers(self, job: Job) -> bool:
        return self.command[-1] != "JnaRunner" or job.task in DETECTORS

    def time(self, job: Job, path: Path, passes: int) -> tuple[float, int]:
        """The CPU seconds of all passes, and the items of one."""
        assert self.process.stdin and self.process.stdout
        print(job.task, job.rate_hz, job.chunk, passes, path, file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline().split()
        if not answer:
            raise SystemExit(f"{self.command} failed on {job}")
        return float(answer[0]), int(answer[1])


def time_command_line(voxcue: Path, job: Job, wav: Path, passes: int) -> float:
    """The CPU seconds of one run over so many files: with start-up, decoding and output."""
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{number}.wav") for number in range(passes)]
        for file in files:
            file.symlink_to(wav)
        if job.task in SETS:
            Path(folder, "out").mkdir()
            return timed(voxcue, "features", "--threads", "1", "--set", job.task, "-o", f"{folder}/out", *files)[0]
        off = {"anger": ["--no-emphasis"], "emphasis": ["--no-anger"], "both": []}[job.task]
        return timed(voxcue, "analyze", "--threads", "1", "--format", "jsonl", *off, *files)[0]
