//! Many recordings: the search, the order, failures among them, and the ranking.

use serde_json::json;

use crate::support::*;

#[test]
fn a_folder_is_searched_in_the_order_of_names() {
    let desk = Desk::new();
    for name in ["in/b.WAV", "in/a/z.wav", "in/a/deep/y.wav", "in/._b.wav", "in/.trash/x.wav"] {
        desk.record(name, &[&turns("")]);
    }
    desk.write("in/c.sln", pcm(&[&turns("")])).write("in/notes.txt", "not audio");
    std::os::unix::fs::symlink("..", desk.path("in/a/loop")).unwrap();
    let files = column(&desk.analyze(&format!("{TOY} in")), "summary", "file");
    assert_eq!(files, json!(["in/a/deep/y.wav", "in/a/z.wav", "in/b.WAV", "in/c.sln"]));
}

#[test]
fn the_number_of_threads_changes_no_byte() {
    let desk = Desk::new();
    // The first is long, so that the other threads run as far ahead of it as they may.
    desk.record("in/0.wav", &[&turns("cA").repeat(100)]);
    let short = [turns("c"), turns("A")].map(|samples| wav(8000, &[&samples]));
    (1..300).for_each(|i| _ = desk.write(&format!("in/{i}.wav"), &short[i % 2]));
    let [one, many] = [1, 4].map(|threads| desk.analyze(&format!("{TOY} --threads {threads} in")));
    assert_eq!(numbers(&one, "summary", "duration").len(), 300);
    assert!(one == many);
}

#[test]
fn each_bad_file_is_named_with_its_cause_and_the_rest_go_on() {
    let desk = Desk::new();
    desk.write("in/a.wav", "").write("in/b.m4a", b"\0\0\0\x20ftypM4A \0\0\0\0").record("in/z.wav", &[&turns("A")]);
    desk.write("in/c.wav", damaged(&turns("cA......"))).write("none/notes.txt", "");
    std::os::unix::fs::symlink("moved.wav", desk.path("in/d.wav")).unwrap();
    let causes = [
        "in/a.wav: it is empty",
        "in/b.m4a: it is MP4",
        "in/c.wav: the sample at 25.000 s is NaN",
        "in/d.wav: No such",
    ];
    let ran = desk.run(&format!("analyze --format jsonl {TOY} gone.wav none in")).ended(1, &causes);
    let ran = ran.ended(1, &["gone.wav: No such", "none: the folder holds no recordings"]);
    assert_eq!(ran.err.lines().count(), 6, "{}", ran.err);
    assert_eq!(column(&ran.records(), "utterance", "file"), json!(["in/c.wav", "in/c.wav", "in/z.wav"]));
    assert_eq!(column(&ran.records(), "summary", "file"), json!(["in/z.wav"]));
}

#[test]
fn the_angriest_calls_are_ranked() {
    let desk = Desk::new();
    for (name, script) in [("calm", "ccc"), ("little", "cAc"), ("most", "AAA"), ("some", "cAA")] {
        desk.record(&format!("in/{name}.wav"), &[&turns(script)]);
    }
    let table = desk.run(&format!("analyze {TOY} --summary --top 2 in")).clean().out;
    let (summaries, ranking) = table.split_once("Angriest calls\n").unwrap();
    assert!(summaries.matches("Summary").count() == 4 && !summaries.contains("ANGRY"), "{table}");
    let ranked: Vec<_> = ranking.split_whitespace().filter(|word| word.ends_with(".wav")).collect();
    assert_eq!(ranked, ["in/most.wav", "in/some.wav"]);
    assert!(table.ends_with("4 recordings, 40.0 s of audio, 3 with anger\n"), "{table}");
}
