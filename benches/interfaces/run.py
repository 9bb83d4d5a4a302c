"""Times each feature through each interface, and prints Markdown tables.

    python3 benches/interfaces/run.py cmake-build

It needs what `ctest -L bindings` does. Interfaces take turns, and each figure is the best of the rounds, in CPU time.
"""

import argparse
import importlib.util
import math
import re
import sys
import tempfile
from pathlib import Path

from interfaces import Command, Runner, build, time_command_line, timed
from jobs import SMALL_S, Job, all_jobs, clips_in, recording

COMMAND_LINE = "Command"


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def heading(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def measure(job: Job, runners: dict[str, Runner], folder: Path, args: argparse.Namespace) -> dict[str, float]:
    """CPU seconds for one audio second, by interface."""
    path = recording(args.speech, folder, job.rate_hz, job.seconds, job.suffix)
    _, expected = runners["C"].time(job, path, 1)
    passes = math.ceil(args.seconds / (runners["C"].time(job, path, 2)[0] / 2))
    costs: dict[str, list[float]] = {}
    for _ in range(args.rounds):
        for name, runner in runners.items():
            if runner.offers(job):
                cpu_s, items = runner.time(job, path, passes)
                if items != expected:
                    raise SystemExit(f"{name} gave {items} items for {job}, and C gave {expected}")
                costs.setdefault(name, []).append(cpu_s)
        if not job.streaming and job.task != "decode":
            wav = recording(args.speech, folder, job.rate_hz, job.seconds, ".wav")
            costs.setdefault(COMMAND_LINE, []).append(time_command_line(folder / "bin/voxcue", job, wav, passes))
    return {name: min(rounds) / passes / job.seconds for name, rounds in costs.items()}


def throughput(jobs: list[Job], commands: dict[str, Command], folder: Path, args: argparse.Namespace) -> None:
    runners = {name: Runner(command) for name, command in commands.items()}
    others = [*list(runners)[1:], COMMAND_LINE]
    heading("C in audio seconds a CPU second; the others as a share of that.", "Feature", "Input", "C", *others)
    for job in jobs:
        costs = measure(job, runners, folder, args)
        shares = (f"{costs['C'] / costs[name]:.0%}" if costs.get(name) else "" for name in others)
        row(job.name, job.shape, f"{1 / costs['C']:,.0f}", *shares)
    for runner in runners.values():
        runner.process.communicate()


def start_up(quickstarts: dict[str, Command], folder: Path, args: argparse.Namespace) -> None:
    wav, raw = (recording(args.speech, folder, 8000, SMALL_S, suffix) for suffix in (".wav", ".raw"))
    commands: dict[str, Command] = quickstarts | {
        "Python": [*quickstarts["Python"], wav],
        COMMAND_LINE: [folder / "bin/voxcue", "analyze", wav],
    }
    runs = [[timed(*command, stdin=raw.read_bytes()) for _ in range(args.rounds)] for command in commands.values()]
    heading(f"From process start to exit, for a {SMALL_S} s file, in ms.", "", *commands)
    for index, clock in enumerate(["CPU", "Wall"]):
        row(clock, *(f"{1000 * min(run[index] for run in rounds):.0f}" for rounds in runs))


def training(folder: Path, args: argparse.Namespace) -> None:
    """The labels are arbitrary, which changes no step's work."""
    heading("A whole run of `voxcue-train anger --system compact --epochs 5`.", "Clips", "CPU seconds")
    for count in (40, 200):
        clips, table = clips_in(args.speech.resolve())[:count], folder / "clips.csv"
        rows = [f'"{clip}",speaker{i // 2 % 10},{("not_angry", "angry")[i % 2]}' for i, clip in enumerate(clips)]
        table.write_text("\n".join(["path,speaker,label", *rows]))
        where = "--cache", folder / f"cache-{count}", "--out", folder / f"run-{count}"
        settings = "--system", "compact", "--epochs", "5", "--patience", "0", "--device", "cpu"
        row(str(len(clips)), f"{timed(sys.executable, '-m', 'voxcue_train', 'anger', table, *settings, *where)[0]:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("build", type=Path, help="CMake's build folder")
    prompts = Path("/usr/share/asterisk/sounds/en_US_f_Allison")
    add("--speech", type=Path, default=prompts, help="a folder of WAV files (default: asterisk-core-sounds-en-wav's)")
    add("--only", default="", metavar="REGEX", help="rows, such as 'anger 20 ms', 'start-up' or 'training'")
    add("--rounds", type=int, default=3, help="(default: 3)")
    add("--seconds", type=float, default=0.3, help="of one interface in one round (default: 0.3)")
    add("--jna", type=Path, metavar="JAR", help="also time JNA's direct mapping")
    args = parser.parse_args()
    clips_in(args.speech)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        runners, quickstarts = build(args.build, folder, args.jna)
        if jobs := [job for job in all_jobs() if re.search(args.only, f"{job.name} {job.shape}")]:
            throughput(jobs, runners, folder, args)
        if re.search(args.only, "start-up"):
            start_up(quickstarts, folder, args)
        if re.search(args.only, "training"):
            if importlib.util.find_spec("torch"):
                training(folder, args)
            else:
                print("\nTraining was not timed: this Python has no PyTorch.")


if __name__ == "__main__":
    main()
