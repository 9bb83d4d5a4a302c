//! Standard input, long runs, and runs that end early: a closed pipe, Ctrl-C, a full disk.

use std::io::{BufRead, BufReader, Write};
use std::process::Child;

use serde_json::{Value, json};

use crate::audio::call;
use crate::support::*;

fn next_record(lines: &mut impl Iterator<Item = std::io::Result<String>>) -> Value {
    serde_json::from_str(&lines.next().unwrap().unwrap()).unwrap()
}

/// Sends SIGINT, with standard input still open and silent.
fn interrupt(mut child: Child) -> Ran {
    let _open = child.stdin.take();
    // SAFETY: kill has no memory effects, and the child has not been waited for, so the id is still its own.
    assert_eq!(unsafe { libc::kill(child.id() as libc::pid_t, libc::SIGINT) }, 0);
    child.wait_with_output().unwrap().into()
}

#[test]
fn results_come_while_standard_input_is_still_open() {
    let desk = Desk::new();
    let mut child = desk.start(&format!("analyze --format jsonl {TOY} --raw s16le -"));
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    for start_s in [1.0, 5.0] {
        child.stdin.as_mut().unwrap().write_all(&pcm(&[&turns("c")])).unwrap();
        let record = next_record(&mut lines);
        assert_eq!([&record["file"], &record["label"]], ["-", "not_angry"]);
        assert_near(&[record["start"].as_f64().unwrap()], &[start_s], 0.15);
    }
    Ran::from(child.wait_with_output().unwrap()).clean();
    assert_eq!(next_record(&mut lines)["duration"], 8.0);
}

#[test]
fn piped_audio_gives_the_records_of_the_file() {
    let (desk, left, right) = (Desk::new(), turns("c"), turns("A"));
    let of_right = |records: Vec<Value>| {
        let records: Vec<_> = records.into_iter().filter(|record| record["channel"] == 1).collect();
        ["start", "end", "anger"].map(|field| column(&records, "utterance", field))
    };
    let wanted = of_right(desk.write("a.wav", wav(16_000, &[&left, &right])).analyze(&format!("{TOY} a.wav")));
    assert_ne!(wanted[0], json!([]));
    desk.write("a.bin", pcm(&[&left, &right]));
    for (name, options) in [("a.wav", ""), ("a.bin", "--raw s16le --raw-rate 16000 --raw-channels 2")] {
        let mut command = desk.command(&format!("analyze --format jsonl {TOY} {options} -"));
        let output = command.stdin(std::fs::File::open(desk.path(name)).unwrap()).output().unwrap();
        assert_eq!(of_right(Ran::from(output).clean().records()), wanted);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_hour_with_a_report_takes_the_memory_of_two_minutes() {
    let desk = Desk::new();
    let mut child = desk.start("analyze --summary --report r.html --embed-audio --raw s16le -");
    let (status, call) = (format!("/proc/{}/status", child.id()), pcm(&[&call()]));
    let mut peak_kib_after = |seconds: usize| {
        (0..seconds * 16_000 / call.len()).for_each(|_| child.stdin.as_mut().unwrap().write_all(&call).unwrap());
        let status = std::fs::read_to_string(&status).unwrap();
        status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap().parse::<usize>().unwrap()
    };
    let (early_kib, late_kib) = (peak_kib_after(120), peak_kib_after(3600));
    Ran::from(child.wait_with_output().unwrap()).clean();
    // The hour's embedded audio alone is 28 MB.
    assert!(late_kib < early_kib + 8192, "{early_kib} KiB grew to {late_kib}");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly_unless_a_report_is_lost() {
    let desk = Desk::new();
    let short = wav(8000, &[&turns("A")]);
    (0..200).for_each(|i| _ = desk.write(&format!("in/{i}.wav"), &short));
    let into_closed_pipe = |arguments: &str| {
        // A socket, because a pipe's other end may live on for a moment in another test's child.
        let (socket, reader) = std::os::unix::net::UnixStream::pair().unwrap();
        reader.shutdown(std::net::Shutdown::Both).unwrap();
        Ran::from(desk.command(arguments).stdout(std::os::fd::OwnedFd::from(socket)).output().unwrap())
    };
    for arguments in [&format!("analyze {TOY} in"), "completions bash", "man", "info"] {
        into_closed_pipe(arguments).clean();
    }
    into_closed_pipe(&format!("analyze {TOY} --report r.html in")).ended(1, &["closed before the report"]);
    assert_eq!(desk.list(""), ["in"]);
}

#[test]
fn ctrl_c_leaves_no_summary_no_new_file_and_the_old_report() {
    let desk = Desk::new();
    desk.write("r.html", "yesterday's");
    let mut child = desk.start(&format!("analyze --format jsonl {TOY} --report r.html --audacity a.txt --raw s16le -"));
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    child.stdin.as_mut().unwrap().write_all(&pcm(&[&turns("c")])).unwrap();
    assert_eq!(next_record(&mut lines)["type"], "utterance");
    assert_eq!(interrupt(child).ended(130, &[]).err, "");
    assert!(lines.next().is_none());
    assert_eq!((desk.list(""), desk.read("r.html")), (vec!["r.html".into()], "yesterday's".into()));
}

#[test]
fn ctrl_c_leaves_no_feature_file() {
    let desk = Desk::new();
    let mut child = desk.start("features --set logmel --raw s16le - -o out.npy");
    // More than the pipe and the buffers hold, so the command is at work once this returns.
    child.stdin.as_mut().unwrap().write_all(&vec![0; 2 << 20]).unwrap();
    assert_eq!(desk.list("").len(), 1);
    interrupt(child).ended(130, &[]);
    assert_eq!(desk.list(""), [""; 0]);
}

#[test]
fn a_recording_that_fails_half_way_leaves_no_output_file() {
    let desk = Desk::new();
    desk.write("a.wav", damaged(&turns("cA......")));
    desk.run(&format!("analyze {TOY} --report r.html --textgrid a.TextGrid a.wav")).ended(1, &["NaN"]);
    desk.run("features --set logmel a.wav -o a.npy").ended(1, &["NaN"]);
    desk.run("features --set logmel a.wav a.wav -o a.csv").ended(1, &["NaN"]);
    assert_eq!(desk.list(""), ["a.wav"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_a_failure_that_names_the_output() {
    let desk = Desk::new();
    desk.record("a.wav", &[&turns("c")]);
    desk.run(&format!("analyze {TOY} --report /dev/full a.wav")).ended(1, &["/dev/full", "No space"]);
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let output = desk.command(&format!("analyze {TOY} a.wav")).stdout(full).output().unwrap();
    Ran::from(output).ended(1, &["standard output", "No space"]);
}
