//! Word timings in, and label files out.

use serde_json::json;
use voxcue::files::{Class, LabelTable};

use crate::audio::call;
use crate::support::*;

#[test]
fn every_word_gets_one_record_in_the_files_order() {
    let desk = Desk::new();
    let clean = desk.record("a.wav", &[&call()]).write("clean.csv", WORDS).analyze("--words clean.csv a.wav");
    let scores = numbers(&clean, "emphasis", "score");
    assert_eq!(column(&clean, "emphasis", "word"), json!(["it", "is", "not", "that", "account"]));

    let rows =
        "account,5.0,5.45\nlate,900,901\nthat,4.6,5.0\n42,,\nit,4.1,4.2\nbackwards,3,2\nnot,4.35,4.6\nis,4.2,4.35\n";
    let records = desk.write("messy.csv", format!("word,start,end\n{rows}")).analyze("--words messy.csv a.wav");
    assert_eq!(
        column(&records, "emphasis", "word"),
        json!(["account", "late", "that", "42", "it", "backwards", "not", "is"])
    );
    let wanted = json!([scores[4], null, scores[3], null, scores[0], null, scores[2], scores[1]]);
    assert_eq!(column(&records, "emphasis", "score"), wanted);
    assert_eq!(column(&records, "emphasis", "start"), json!([5.0, 900.0, 4.6, null, 4.1, 3.0, 4.35, 4.2]));
}

#[test]
fn the_table_puts_words_on_their_utterances_line_and_stars_the_emphasised() {
    let desk = Desk::new();
    let records = desk
        .record("a.wav", &[&call()])
        .write("w.csv", format!("{WORDS}hello,0.85,1.2\n"))
        .analyze("--words w.csv a.wav");
    let spell = |word: &serde_json::Value| {
        let star = if word["emphasized"] == true { "*" } else { "" };
        format!("{star}{}{star}", word["word"].as_str().unwrap())
    };
    let words: Vec<_> = records.iter().filter(|record| record["type"] == "emphasis").map(spell).collect();
    let table = desk.run("analyze --words w.csv a.wav").clean().out;
    let lines: Vec<_> = table.lines().collect();
    assert!(
        lines[1].ends_with(&words[5]) && lines[2].ends_with(&words[..5].join(" ")) && table.contains('*'),
        "{table}"
    );
}

#[test]
fn words_for_a_stereo_file_must_name_their_channel() {
    let desk = Desk::new();
    desk.record("a.wav", &[&vec![0.0; call().len()], &call()]).write("w.csv", WORDS);
    assert_eq!(desk.run("analyze --words w.csv a.wav").ended(1, &["a.wav", "2 channels", "--words-channel"]).out, "");
    for option in ["--words-channel 1", "--channel 1", "--customer 1"] {
        let records = desk.analyze(&format!("--words w.csv {option} a.wav"));
        assert_eq!(column(&records, "emphasis", "channel"), json!([1, 1, 1, 1, 1]), "{option}");
    }
}

#[test]
fn words_that_do_not_fit_the_recording_are_remarked_on() {
    let desk = Desk::new();
    desk.record("short.wav", &[&call()[..8000]]).record("a.wav", &[&call()]).write("w.csv", WORDS);
    let ran = desk.run("analyze --format jsonl --words w.csv short.wav").ended(0, &["most words", "outside the audio"]);
    assert_eq!(column(&ran.records(), "emphasis", "score"), json!([null, null, null, null, null]));
    desk.run("analyze --words w.csv a.wav a.wav").ended(0, &["one recording's words"]);
}

#[test]
fn words_beside_a_recording_are_used_in_a_folder_run() {
    let desk = Desk::new();
    desk.record("in/a.wav", &[&call()]).write("in/a.csv", WORDS);
    for (arguments, used) in [
        ("in", true),
        ("in/a.wav", false),
        ("--words-beside always in/a.wav", true),
        ("--words-beside never in", false),
    ] {
        assert_eq!(column(&desk.analyze(arguments), "emphasis", "word")[0] == "it", used, "{arguments}");
    }
}

#[test]
fn a_damaged_word_file_beside_a_recording_costs_only_the_words() {
    let desk = Desk::new();
    desk.record("in/a.wav", &[&call()]).write("in/a.json", r#"{"result": [{"word": "it", "start": 4.1,"#);
    let records = desk.run("analyze --format jsonl in").ended(1, &["in/a.json"]).records();
    assert_eq!(records, desk.analyze("in/a.wav"));
}

#[test]
fn label_files_can_be_read_back_for_training() {
    for (option, name) in [("--textgrid", "in/a.TextGrid"), ("--audacity", "in/a.txt")] {
        let desk = Desk::new();
        let records = desk.record("in/a.wav", &[&turns("c."), &turns(".A")]).analyze(&format!("{TOY} {option} in in"));
        let rows = LabelTable::read(&desk.path(name), None).unwrap().rows;
        let found: Vec<_> = rows.iter().map(|row| (row.channel, row.class)).collect();
        assert_eq!(found, [(Some(0), Some(Class::NotAngry)), (Some(1), Some(Class::Angry))]);
        let starts: Vec<_> = rows.iter().map(|row| row.start_s.unwrap()).collect();
        assert_near(&starts, &numbers(&records, "utterance", "start"), 1e-4);
    }
}

#[test]
fn a_written_textgrid_serves_as_the_word_file() {
    let desk = Desk::new();
    let records =
        desk.record("a.wav", &[&call()]).write("w.csv", WORDS).analyze("--words w.csv --textgrid out.TextGrid a.wav");
    assert_eq!(desk.analyze("--words out.TextGrid a.wav"), records);
}

#[test]
fn corrected_labels_are_replaced_only_on_request() {
    let desk = Desk::new();
    desk.record("a.wav", &[&turns("A")]).write("a.txt", "an hour of corrections");
    desk.run(&format!("analyze {TOY} --audacity a.txt a.wav")).ended(1, &["a.txt", "--overwrite"]);
    assert_eq!(desk.read("a.txt"), "an hour of corrections");
    desk.run(&format!("analyze {TOY} --audacity a.txt --overwrite a.wav")).clean();
    assert!(desk.read("a.txt").contains("angry"));
}
