//! Words and file names stay text, wherever they are shown.

use serde_json::json;

use crate::audio::call;
use crate::support::*;

const NAME: &str = "=cmd|\u{1b}[31m<img src=x>\n\u{202e}\".wav";
const ODD_WORDS: [&str; 4] = ["=1+1", "\u{1b}]0;title\u{7}\u{9b}2J", "</script><!--", "a,\"b\";@c"];

fn desk() -> Desk {
    let word = |(i, word)| json!({"word": word, "start": 4.1 + 0.3 * f64::from(i), "end": 4.4 + 0.3 * f64::from(i)});
    let words: Vec<_> = (0..).zip(ODD_WORDS).map(word).collect();
    let desk = Desk::new();
    desk.record(NAME, &[&call()]).write("w.json", json!({"result": words}).to_string());
    desk
}

fn run(desk: &Desk, arguments: &str) -> Ran {
    desk.command(arguments).arg(NAME).output().unwrap().into()
}

#[track_caller]
fn assert_inert(text: &str) {
    assert!(!text.contains(|c: char| (c.is_control() && c != '\n') || c == '\u{202e}'), "{text:?}");
}

#[test]
fn json_lines_keep_the_text_exactly_and_escape_its_controls() {
    let ran = run(&desk(), "analyze --format jsonl --words w.json").clean();
    assert_inert(&ran.out);
    assert_eq!(column(&ran.records(), "emphasis", "word"), json!(ODD_WORDS));
    assert_eq!(column(&ran.records(), "summary", "file"), json!([NAME]));
}

#[test]
fn the_terminal_gets_no_escape_sequence() {
    let desk = desk();
    let table = run(&desk, "analyze --words w.json").clean().out;
    assert_inert(&table);
    assert!(table.starts_with("=cmd|\\u001b[31m<img src=x>\\u000a") && table.contains("\\u009b2J"), "{table}");
    let complaint = run(&desk, "analyze --channel 5").ended(1, &["<img src=x>"]).err;
    assert_inert(&complaint);
    assert_eq!(complaint.lines().count(), 1);
    assert_inert(&desk.run("analyze --\u{1b}[2J\u{9b}.wav").ended(2, &["unexpected argument"]).err);
}

#[test]
fn no_csv_cell_begins_a_formula() {
    let text = run(&desk(), "analyze --format csv --words w.json").clean().out;
    assert_inert(&text);
    let rows: Vec<_> = csv::Reader::from_reader(text.as_bytes()).into_records().map(Result::unwrap).collect();
    assert!(rows.iter().flatten().any(|cell| cell == "'=1+1") && rows[0][1].starts_with("'=cmd"));
    for cell in rows.iter().flatten().flat_map(|cell| cell.split(';')) {
        assert!(!cell.starts_with(['=', '+', '-', '@']), "{cell}");
    }
}

#[test]
fn the_report_holds_none_of_their_markup() {
    let desk = desk();
    run(&desk, "analyze --words w.json --report r.html").clean();
    let page = desk.read("r.html");
    assert!(!page.contains("<img") && !page.contains("<!--") && page.contains("\\u003c/script>\\u003c!--"));
    assert_eq!(page.matches("<script").count(), page.matches("</script").count());
}

#[test]
fn a_name_that_is_not_unicode_is_still_read() {
    use std::os::unix::ffi::OsStrExt;
    let desk = Desk::new();
    let latin1 = desk.path("in").join(std::ffi::OsStr::from_bytes(b"M\xfcller.wav"));
    std::fs::rename(desk.record("in/a.wav", &[&turns("")]).path("in/a.wav"), latin1).unwrap();
    assert_eq!(column(&desk.analyze("--report r.html in"), "summary", "file"), json!(["in/M\u{fffd}ller.wav"]));
    assert!(desk.read("r.html").contains(r#""link":"in/M%FCller.wav""#));
}
