//! One recording: the JSON Lines contract, the other formats, channels and the models' options.

use serde_json::{Value, json};

use crate::audio::{added, call};
use crate::onnx::Toy;
use crate::support::*;

#[test]
fn records_have_the_fields_and_times_of_the_contract() {
    let desk = Desk::new();
    let records = desk.record("in/a.wav", &[&turns("cAAc")]).analyze(&format!("{TOY} ./in/a.wav"));
    assert!(records.iter().all(|record| record["file"] == "./in/a.wav" && record["channel"] == 0));
    assert_eq!(column(&records, "utterance", "label"), json!(["not_angry", "angry", "angry", "not_angry"]));
    let [starts, ends, angers] = ["start", "end", "anger"].map(|field| numbers(&records, "utterance", field));
    assert_near(&starts, &[1.0, 4.0, 7.0, 10.0], 0.15);
    assert_near(&ends, &[3.0, 6.0, 9.0, 12.0], 0.15);
    assert_eq!(column(&records, "alert", "state"), json!(["angry"]));
    assert!((4.5..9.2).contains(&numbers(&records, "alert", "time")[0]));

    let summary = records.last().unwrap();
    assert_eq!(
        [&summary["type"], &summary["duration"], &summary["alerts"]],
        [&json!("summary"), &json!(13.0), &json!(1)]
    );
    assert_eq!(summary["anger"], angers.into_iter().fold(0.0, f64::max));
    let lengths: Vec<f64> = starts.iter().zip(&ends).map(|(start, end)| end - start).collect();
    assert_near(&numbers(&records, "summary", "speech"), &[lengths.iter().sum()], 1e-3);
    assert_near(&numbers(&records, "summary", "angry"), &[lengths[1] + lengths[2]], 1e-3);
}

#[test]
fn the_defaults_hear_speech_and_emphasised_spans() {
    let records = Desk::new().record("a.wav", &[&call()]).analyze("a.wav");
    assert_eq!(column(&records, "utterance", "label")[0], "not_angry");
    assert_eq!(numbers(&records, "utterance", "anger").len(), 3);
    let spans: Vec<_> = records.iter().filter(|record| record["type"] == "emphasis").collect();
    assert!(!spans.is_empty());
    for span in spans {
        assert!(span.get("word") == Some(&Value::Null) && span["emphasized"] == true, "{span}");
        assert!(["start", "peak", "end"].map(|field| span[field].as_f64().unwrap()).is_sorted(), "{span}");
    }
}

#[test]
fn no_speech_is_never_reported_as_calm() {
    let desk = Desk::new();
    desk.record("quiet.wav", &[&turns(".")]).record("empty.wav", &[&[]]);
    let records = desk.run("analyze --format jsonl quiet.wav empty.wav").ended(0, &[]).records();
    assert!(records.iter().all(|record| record.get("anger") == Some(&Value::Null) && record["speech"] == 0.0));
    assert_eq!(column(&records, "summary", "duration"), json!([4.0, 0.0]));
    assert!(desk.run("analyze quiet.wav").clean().out.contains("4.0 s long, no speech\n"));
}

#[test]
fn a_detector_that_is_off_gives_no_records() {
    let desk = Desk::new();
    let both = desk.record("a.wav", &[&call()]).analyze("a.wav");
    let without_emphasis: Vec<_> = both.iter().filter(|record| record["type"] != "emphasis").cloned().collect();
    assert_eq!(desk.analyze("--no-emphasis a.wav"), without_emphasis);
    let records = desk.analyze("--no-anger a.wav");
    assert!(records.iter().all(|record| record["type"] != "utterance" && record["anger"].is_null()));
    assert_eq!(column(&records, "speech", "start"), column(&both, "utterance", "start"));
    assert_eq!(column(&records, "emphasis", "peak"), column(&both, "emphasis", "peak"));
}

#[test]
fn csv_holds_every_field_of_every_record() {
    let desk = Desk::new();
    desk.record("a.wav", &[&[turns("AA"), call()].concat()]);
    let records = desk.analyze("--anger-model .toy.onnx a.wav");
    let text = desk.run("analyze --format csv --anger-model .toy.onnx a.wav").clean().out;
    let rows = csv::Reader::from_reader(text.as_bytes()).into_deserialize();
    let rows: Vec<std::collections::HashMap<String, String>> = rows.map(Result::unwrap).collect();
    assert_eq!(rows.len(), records.len());
    for (row, record) in rows.iter().zip(&records) {
        for (field, value) in record.as_object().unwrap() {
            let cell = if value.is_null() { String::new() } else { value.to_string().replace('"', "") };
            assert_eq!(row[field], cell, "{field} of {record}");
        }
    }
}

#[test]
fn the_table_has_a_line_for_each_utterance_in_order_of_time() {
    let desk = Desk::new();
    let table = desk.record("a.wav", &[&turns("c.c"), &turns(".AA")]).run(&format!("analyze {TOY} a.wav")).clean().out;
    let lines: Vec<_> = table.lines().filter(|line| !line.contains("ALERT")).collect();
    let wanted = [
        "a.wav",
        "ch0  not angry   ",
        "ch1  ANGRY       ██████████",
        "ch0  not angry",
        "ch1  ANGRY",
        "none angry",
        "1 alert",
    ];
    assert!(lines.len() == wanted.len() && lines.iter().zip(wanted).all(|(line, part)| line.contains(part)), "{table}");
    assert!(table.contains("ch1  ALERT: angry") && !table.contains('\u{1b}'), "{table}");
}

#[test]
fn anger_on_the_right_channel_alone_is_tied_to_it() {
    let desk = Desk::new();
    let records = desk.record("a.wav", &[&turns("cc"), &turns("AA")]).analyze(&format!("{TOY} a.wav"));
    assert_eq!(column(&records, "summary", "channel"), json!([0, 1]));
    assert_eq!(column(&records, "alert", "channel"), json!([1]));
    let utterances: Vec<_> = records.iter().filter(|record| record["type"] == "utterance").collect();
    assert_eq!(utterances.len(), 4);
    assert!(utterances.iter().all(|turn| (turn["label"] == "angry") == (turn["channel"] == 1)));

    let right: Vec<_> = records.into_iter().filter(|record| record["channel"] == 1).collect();
    assert_eq!(desk.analyze(&format!("{TOY} --channel 1 a.wav")), right);
    desk.run("analyze --channel 2 a.wav").ended(1, &["a.wav", "no channel 2"]);
}

#[test]
#[ignore = "needs $VOXCUE_DATA"]
fn the_default_model_finds_real_anger_on_the_right_channel() {
    let folder = std::path::PathBuf::from(std::env::var_os("VOXCUE_DATA").unwrap()).join("emodb/audio");
    let side = |names: [&str; 2]| {
        let mut samples = Vec::new();
        for name in names {
            let mut reader = voxcue::files::AudioReader::open(&folder.join(name), None).unwrap();
            samples.extend(std::iter::from_fn(|| reader.read().unwrap().map(|block| block[0].clone())).flatten());
        }
        samples.resize(16_000 * 10, 0.0);
        samples
    };
    let sides = [side(["03a01Nc.wav", "03a02Nc.wav"]), side(["03a01Wa.wav", "03a02Wb.wav"])];
    let records = Desk::new().write("a.wav", wav(16_000, &[&sides[0], &sides[1]])).analyze("a.wav");
    let angry_s = numbers(&records, "summary", "angry");
    assert!(angry_s[0] == 0.0 && angry_s[1] > 1.5, "{angry_s:?}");
}

#[test]
fn the_agents_echo_is_not_taken_for_the_customer() {
    let (desk, agent) = (Desk::new(), turns("A.A"));
    desk.record("a.wav", &[&agent, &added(&turns(".c."), &agent, 0.05)]);
    assert_near(
        &numbers(&desk.analyze(&format!("{TOY} --channel 1 a.wav")), "utterance", "start"),
        &[1.0, 4.0, 7.0],
        0.15,
    );
    let records = desk.analyze(&format!("{TOY} --customer 1 a.wav"));
    assert_near(&numbers(&records, "utterance", "start"), &[4.0], 0.15);
    assert!(records.iter().all(|record| record["channel"] == 1));
    desk.record("three.wav", &[&agent[..]; 3]).run("analyze --customer 0 three.wav").ended(1, &["3 channels"]);
}

#[test]
fn sensitivity_moves_the_alert_and_no_score() {
    let desk = Desk::new();
    desk.record("a.wav", &[&turns("AAAA")]);
    let [eager, wary] = ["1", "0"].map(|level| desk.analyze(&format!("{TOY} --sensitivity {level} a.wav")));
    assert!(numbers(&eager, "alert", "time")[0] < numbers(&wary, "alert", "time")[0]);
    assert_eq!(column(&eager, "utterance", "anger"), column(&wary, "utterance", "anger"));
}

#[test]
fn the_second_opinion_decides_what_the_first_model_finds_angry() {
    let never_angry = Toy { pivot: 10.0, ..Toy::loudness() }.with("step_rows", "").with("context_rows", "");
    let desk = Desk::new();
    desk.record("a.wav", &[&turns("cA")]).write("second.onnx", never_angry.bytes());
    let records = desk.analyze(&format!("{TOY} --second-opinion second.onnx a.wav"));
    assert_eq!(column(&records, "utterance", "label"), json!(["not_angry", "not_angry"]));
    assert_eq!(column(&records, "utterance", "second_opinion"), json!([false, true]));
}

#[test]
fn a_report_changes_no_result_and_embeds_audio_only_when_asked() {
    let desk = Desk::new();
    let plain = desk.record("a.wav", &[&call()]).analyze("a.wav");
    assert_eq!(desk.analyze("--report linked.html a.wav"), plain);
    assert_eq!(desk.analyze("--report whole.html --embed-audio a.wav"), plain);
    let grown = desk.read("whole.html").len() - desk.read("linked.html").len();
    assert_near(&[grown as f64 / call().len() as f64], &[4.0 / 3.0], 0.01);
}

#[test]
fn a_decimal_comma_locale_changes_no_byte() {
    let desk = Desk::new();
    desk.record("a.wav", &[&call()]).write("a.csv", WORDS);
    // Built here, since few machines have it installed.
    let mut localedef = std::process::Command::new("localedef");
    let built = localedef.args(["-i", "de_DE", "-f", "ISO-8859-1"]).arg(desk.path("de_DE")).output();
    if !built.is_ok_and(|built| built.status.success()) {
        eprintln!("de_DE cannot be built here, so only its name is tried");
    }
    for arguments in ["analyze --format table", "analyze --format jsonl", "analyze --format csv"] {
        let [english, german] = ["C", "de_DE"].map(|locale| {
            let mut command = desk.command(&format!("{arguments} --words a.csv --report r.html a.wav"));
            let output = command.env("LOCPATH", desk.path("")).env("LC_ALL", locale).output().unwrap();
            (Ran::from(output).clean().out, desk.read("r.html"))
        });
        assert!(english == german, "{arguments}");
    }
}
