//! Builds the C programs of tests/c against the shared library, and runs them.

use std::path::{Path, PathBuf};
use std::process::Command;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Cargo builds it beside the test's own binary.
fn library() -> PathBuf {
    std::env::current_exe().unwrap().with_file_name("libvoxcue.so")
}

fn run(name: &str, arguments: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join(name);
    std::os::unix::fs::symlink(library(), folder.path().join("libvoxcue.so.1")).unwrap();
    let target = format!("{}-unknown-linux-gnu", std::env::consts::ARCH);
    let mut build = cc::Build::new();
    build.target(&target).host(&target).opt_level(1).cargo_metadata(false).std("c99").warnings_into_errors(true);
    let mut compiler = build.include(Path::new(ROOT).join("include")).get_compiler().to_command();
    compiler.current_dir(ROOT).arg(format!("tests/c/{name}.c")).arg("-o").arg(&program);
    assert!(compiler.arg("-Wl,--as-needed").arg(library()).args(["-lm", "-ldl"]).status().unwrap().success());

    let mut command = Command::new(program);
    let output = command.args(arguments).current_dir(ROOT).env("LD_LIBRARY_PATH", folder.path()).output().unwrap();
    // The programs print only when they fail, and the library never does.
    let printed = String::from_utf8_lossy(&output.stderr) + String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && printed.is_empty(), "{}: {printed}", output.status);
}

#[test]
fn every_function_refuses_bad_arguments_and_its_handle_goes_on() {
    run("arguments", &[]);
}

#[cfg(feature = "files")]
#[test]
fn the_readers_give_their_content_and_refuse_bad_arguments() {
    run("files", &[]);
}

#[test]
fn programs_with_shorter_or_longer_structs_work() {
    run("growth", &[]);
}

#[test]
fn random_sequences_of_calls_keep_the_headers_promises() {
    run("sequences", &[]);
}

#[test]
fn a_host_exits_cleanly_while_the_workers_are_busy() {
    run("process", &["exit"]);
    run("process", &["exit-in-handler"]);
}

#[test]
fn a_forked_child_gets_errors_and_can_exec_or_exit() {
    run("process", &["fork"]);
}

#[test]
fn idle_streams_cost_nothing_and_the_runtime_starts_no_thread() {
    run("process", &["idle"]);
}

#[test]
fn a_missing_runtime_says_where_it_was_sought_and_a_retry_works() {
    run("process", &["no-runtime"]);
}

#[test]
fn loading_and_unloading_leaves_nothing_behind() {
    run("reload", &[library().to_str().unwrap()]);
}
