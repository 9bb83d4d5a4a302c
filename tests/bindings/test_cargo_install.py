"""`cargo install --git` gives a command that needs nothing of its build."""

import os
import shutil
import uuid
from pathlib import Path

from host import ROOT, SAMPLE, bare_environment, run


def test_the_command_outlives_its_checkout_and_build_folder(tmp_path):
    name = f"voxcue-{uuid.uuid4().hex}"
    repository, target, env = tmp_path / name, tmp_path / "target", bare_environment(tmp_path)
    run("git", "init", "--bare", repository)
    git = "git", "--git-dir", repository, "--work-tree", ROOT, "-c", "user.name=test", "-c", "user.email="
    run(*git, "add", "--all", cwd=ROOT)
    run(*git, "commit", "--message", "The working tree", cwd=ROOT)
    if (ROOT / "target/release").is_dir():  # Saves compiling the dependencies again.
        shutil.copytree(ROOT / "target/release", target / "release", ignore=shutil.ignore_patterns("*voxcue*"))
    where = "--git", repository.as_uri(), "--root", tmp_path / "root", "--target-dir", target
    run("cargo", "install", "--locked", *where, "voxcue", env=env, cwd=tmp_path)

    clones = list(Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo")).glob(f"git/*/{name}-*"))
    assert clones
    for folder in [repository, target, *clones]:
        shutil.rmtree(folder)
    command = tmp_path / "root/bin/voxcue"
    assert env["XDG_DATA_HOME"] in run(command, "info", env=env).stdout
    assert '"label"' in run(command, "analyze", "--format", "jsonl", SAMPLE, env=env).stdout
