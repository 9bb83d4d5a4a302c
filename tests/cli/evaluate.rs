//! `voxcue evaluate`: its figures on tables whose answers are known, and that it scores as `analyze` does.

use serde_json::{Value, json};

use crate::audio::call;
use crate::support::*;

const CLIPS: &str = "path,label,sex,split
loud.wav,angry,female,test
loud.wav,angry,male,test
loud.wav,angry,male,test
silent.wav,angry,female,test
soft.wav,not_angry,female,test
loud.wav,not_angry,male,test
silent.wav,garbage,,test
soft.wav,,male,test
soft.wav,angry,male,train
";

fn clips() -> Desk {
    let desk = Desk::new();
    desk.record("d/loud.wav", &[&turns("cA")])
        .record("d/soft.wav", &[&turns("c")])
        .record("d/silent.wav", &[&turns(".")]);
    desk.write("d/clips.csv", CLIPS);
    desk
}

fn evaluate(desk: &Desk, arguments: &str) -> Value {
    desk.run(&format!("evaluate --format json {arguments}")).clean().records().remove(0)
}

fn counts(figure: &Value) -> [u64; 2] {
    ["count", "of"].map(|field| figure[field].as_u64().unwrap())
}

fn scores(desk: &Desk, field: &str) -> Vec<String> {
    let rows = csv::Reader::from_path(desk.path("scores.csv")).unwrap().into_deserialize();
    rows.map(|row: csv::Result<std::collections::HashMap<String, String>>| row.unwrap()[field].clone()).collect()
}

#[test]
fn clip_figures_are_those_worked_out_on_paper() {
    let evaluation = evaluate(&clips(), &format!("{TOY} --split TEST --by sex,duration d/clips.csv"));
    let table = &evaluation["tables"][0];
    assert_eq!(["clips", "angry", "not_angry", "garbage"].map(|field| &table[field]), [7, 4, 2, 1]);
    assert_eq!(counts(&table["recall"]), [3, 4]);
    assert_eq!(counts(&table["false_alarms"]), [1, 2]);
    assert_eq!(counts(&table["garbage_false_alarms"]), [0, 1]);
    assert_eq!(counts(&table["speech_lost"]), [1, 6]);
    // Of the eight pairs, three are in order and three are tied.
    assert_eq!([&table["uar"]["value"], &table["auc"]["value"], &evaluation["mean_uar"]], [0.625, 4.5 / 8.0, 0.625]);
    assert_eq!(counts(&table["by"]["sex"]["female"]["recall"]), [1, 2]);
    assert_eq!(counts(&table["by"]["sex"]["male"]["false_alarms"]), [1, 1]);
    assert_eq!(table["by"]["duration"]["no speech"]["clips"], 2);
}

#[test]
fn the_table_for_people_has_figures_intervals_and_counts() {
    let desk = clips();
    let text = desk.run(&format!("evaluate {TOY} --split test d/clips.csv d/clips.csv")).clean().out;
    for part in
        ["7 clips (4 angry, 2 not angry, 1 garbage)", "75.0% [30.1, 95.4] 3/4", "By sex", "Mean of 2 tables: UAR 62.5%"]
    {
        assert!(text.contains(part), "{part} is not in {text}");
    }
}

#[test]
fn a_clip_or_a_segment_gets_the_score_that_analyze_gives_it() {
    let (desk, call) = (Desk::new(), call());
    let cuts = [&call[..], &call[48_000..], &call[4000..30_000], &call[28_000..46_000]];
    cuts.iter().enumerate().for_each(|(i, cut)| _ = desk.record(&format!("cuts/{i}.wav"), &[cut]));
    let wanted = numbers(&desk.analyze("cuts"), "summary", "anger");
    let rows = "a.wav,1,,,angry\na.wav,1,6,99,angry\na.wav,1,0.5,3.75,calm\na.wav,1,3.5,5.75,calm\n";
    desk.record("a.wav", &[&vec![0.0; call.len()], &call])
        .write("t.csv", format!("path,channel,start,end,label\n{rows}"));
    evaluate(&desk, "t.csv --scores scores.csv");
    assert_near(&scores(&desk, "score").iter().map(|score| score.parse().unwrap()).collect::<Vec<_>>(), &wanted, 2e-6);
}

#[test]
fn words_are_scored_as_analyze_scores_them_and_unknown_labels_only_give_context() {
    let desk = Desk::new();
    let timed = desk.record("a.wav", &[&call()]).write("w.csv", WORDS).analyze("--words w.csv a.wav");
    let (wanted, peaks) = (numbers(&timed, "emphasis", "score"), numbers(&desk.analyze("a.wav"), "emphasis", "peak"));
    let top = (1..5).max_by(|&a, &b| wanted[a].total_cmp(&wanted[b])).unwrap();
    // The first word has no label. Of the rest, the model's own favourite is called the focus.
    let label = |i| if i == 0 { String::new() } else { u8::from(i == top).to_string() };
    let rows: String =
        WORDS.lines().skip(1).enumerate().map(|(i, row)| format!("a.wav,{row},{}\n", label(i))).collect();
    let evaluation =
        evaluate(desk.write("t.csv", format!("path,word,start,end,label\n{rows}")), "t.csv --scores scores.csv");
    let table = &evaluation["tables"][0];
    assert_eq!([&table["kind"], &table["words"], &table["emphasized"]], [&json!("words"), &json!(4), &json!(1)]);
    assert_near(
        &scores(&desk, "score").iter().map(|score| score.parse().unwrap()).collect::<Vec<_>>(),
        &wanted[1..],
        2e-6,
    );
    assert_eq!(table["with_timings"]["auc"]["value"], 1.0);
    assert_eq!(counts(&table["with_timings"]["top_is_focus"]), [1, 1]);
    let marked = column(&timed, "emphasis", "emphasized").as_array().unwrap()[1..]
        .iter()
        .filter(|&marked| marked == true)
        .count();
    assert_eq!(counts(&table["with_timings"]["marked"]), [marked as u64, 4]);

    let [starts, ends] = ["start", "end"].map(|field| numbers(&timed, "emphasis", field));
    let found: Vec<bool> = (1..5).map(|i| peaks.iter().any(|peak| (starts[i]..ends[i]).contains(peak))).collect();
    assert_eq!(scores(&desk, "span_score").iter().map(|score| !score.is_empty()).collect::<Vec<_>>(), found);
    assert_eq!(counts(&table["without_timings"]["recall"]), [found[top - 1].into(), 1]);
}

#[test]
fn faulty_rows_are_named_and_counted_and_the_rest_is_scored() {
    let desk = clips();
    let rows = "loud.wav,angry\ngone.wav,angry\nsoft.wav,livid\nempty.wav,angry\nstereo.wav,angry\n";
    desk.write("d/t.csv", format!("path,label\n{rows}"))
        .write("d/empty.wav", "")
        .record("d/stereo.wav", &[&[0.0][..]; 2]);
    let said = ["row 3", "row 4", "livid", "empty.wav: it is empty", "row 6 needs a column \"channel\"", "none.csv"];
    let evaluation =
        desk.run(&format!("evaluate --format json {TOY} none.csv d/t.csv")).ended(1, &said).records().remove(0);
    assert_eq!([&evaluation["tables"][0]["clips"], &evaluation["tables"][0]["failed"]], [1, 4]);
}

#[test]
fn a_table_that_would_give_no_figures_is_refused() {
    let desk = clips();
    assert_eq!(
        desk.run("evaluate --split tset d/clips.csv").ended(1, &["no labelled rows whose split is \"tset\""]).out,
        ""
    );
    desk.run("evaluate --no-anger d/clips.csv").ended(1, &["--no-anger"]);
    desk.run("evaluate d/clips.csv --scores d/clips.csv").ended(2, &["an input"]);
    assert_eq!(desk.read("d/clips.csv"), CLIPS);
}
