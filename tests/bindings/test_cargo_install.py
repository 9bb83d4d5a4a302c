"""`cargo install --git` gives a command that needs nothing of its build."""

import shutil

from host import ROOT, SAMPLE, bare_environment, run


def test_the_command_outlives_its_checkout_and_build_folder(tmp_path):
    checkout, target, env = tmp_path / "checkout", tmp_path / "target", bare_environment(tmp_path)
    run("git", "clone", "--quiet", ROOT, checkout)
    if (ROOT / "target/release").is_dir():  # Saves compiling the dependencies again.
        shutil.copytree(ROOT / "target/release", target / "release", ignore=shutil.ignore_patterns("*voxcue*"))
    where = "--git", checkout.as_uri(), "--root", tmp_path / "root", "--target-dir", target
    run("cargo", "install", "--locked", *where, "voxcue", env=env, cwd=tmp_path)
    for folder in [checkout, target]:
        shutil.rmtree(folder)
    command = tmp_path / "root/bin/voxcue"
    assert env["XDG_DATA_HOME"] in run(command, "info", env=env).stdout
    assert '"label"' in run(command, "analyze", "--format", "jsonl", SAMPLE, env=env).stdout
