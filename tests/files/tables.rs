//! Label tables: classes, ratings, segments and words, and the report on what is wrong with them.

use voxcue::Result;
use voxcue::files::Class::{Angry, Garbage, NotAngry};
use voxcue::files::{LabelTable, ProblemKind, TableKind};

use crate::support::*;

fn read(content: &str, kind: Option<TableKind>) -> Result<LabelTable> {
    let folder = Folder::new();
    folder.put("calls/a.wav", "");
    let table = LabelTable::read(&folder.put("table.csv", content), kind)?;
    assert!(table.rows.iter().all(|row| row.path == folder.path("calls/a.wav")));
    Ok(table)
}

#[test]
fn a_spreadsheet_gives_the_rows_of_the_clean_table_under_its_own_row_numbers() {
    let clean = "path,channel,start,end,label,speaker,sex,split\n\
        calls/a.wav,1,0.5,62.25,angry,ann,female,train\ncalls/a.wav,,,,not_angry,bob,,test\n";
    let saved = "\u{feff}Labels of March;;;\r\n\r\nFile;Channel;Start (s);End (s);Label;Speaker;Sex;Split;Note\r\n\
        calls\\a.wav;right;0,5;1:02,25;ANGRY;ann ;female;Train;\"two\r\nlines\"\r\n;;;\r\n\r\ncalls/a.wav;;;;Not angry;bob;;TEST\r\n";
    for (content, numbers) in [(clean, [2, 3]), (saved, [4, 7])] {
        let table = read(content, None).unwrap();
        let [first, second] = &table.rows[..] else { panic!("{table:?}") };
        assert_eq!((table.kind, &table.problems[..], [first.row, second.row]), (TableKind::Clips, &[][..], numbers));
        assert_eq!(
            (first.channel, first.start_s, first.end_s, first.class),
            (Some(1), Some(0.5), Some(62.25), Some(Angry))
        );
        assert_eq!([&*first.speaker, table.cell(first, "sex"), &first.split], ["ann", "female", "train"]);
        assert_eq!(
            (second.channel, second.start_s, second.class, &*second.split),
            (None, None, Some(NotAngry), "test")
        );
    }
}

#[test]
fn ratings_give_the_classes_of_the_papers_two_equations() {
    let cases = [
        ("0;0;1", Some(Garbage), None),
        ("0;1;1", Some(Garbage), Some(NotAngry)),
        ("1;1;1", Some(NotAngry), Some(NotAngry)),
        ("1;2;", Some(NotAngry), None),
        ("2;2;2", Some(NotAngry), None),
        ("2;2;3", Some(Angry), None),
        ("2,5;;", Some(Angry), Some(Angry)),
        ("5 4 3;;", Some(Angry), Some(Angry)),
        ("garbage;Non-applicable;0", Some(Garbage), None),
        (";;", None, None),
    ];
    for (ratings, class, two_class) in cases {
        let table = read(&format!("path;Rater ID;Rating 1;rating_2;rater3\ncalls/a.wav;17;{ratings}"), None).unwrap();
        assert_eq!((table.rows[0].class, table.rows[0].two_class), (class, two_class), "{ratings}");
    }
}

#[test]
fn an_empty_word_label_is_unknown_and_raters_must_agree() {
    let rows =
        ["1,,", "0.0,,", ",,", ",1,1", ",0,1", "TRUE,0,0"].map(|labels| format!("calls/a.wav,no,0,1,{labels}\n"));
    let table = read(&format!("path,word,start,end,label,rater1,rater2\n{}", rows.concat()), None).unwrap();
    assert_eq!((table.kind, &*table.rows[0].word), (TableKind::Words, "no"));
    let labels: Vec<_> = table.rows.iter().map(|row| row.emphasized).collect();
    assert_eq!(labels, [Some(true), Some(false), None, Some(true), None, Some(true)]);
}

#[test]
fn every_problem_is_reported_at_once_with_its_row() {
    let content = "path,label,start,end,speaker,split,rating\ncalls/a.wav,angry,,,ann,train\ngone.wav,furious\n\n\
        calls/a.wav,angry,2,1\ncalls/a.wav,calm,,,ANN,test\ncalls/a.wav,,,,,,7\n,angry\ngone.wav,angry\ncalls/a.wav,angry,,1\n";
    let table = read(content, None).unwrap();
    let expected = [
        (ProblemKind::MissingFile, 3, "there is no file \"gone.wav\""),
        (ProblemKind::UnknownLabel, 3, "\"furious\" is no label"),
        (ProblemKind::BadValue, 5, "it ends at 1 s"),
        (ProblemKind::UnknownLabel, 7, "\"7\" is no rating"),
        (ProblemKind::MissingFile, 8, "it names no file"),
        (ProblemKind::MissingFile, 9, "there is no file \"gone.wav\""),
        (ProblemKind::BadValue, 10, "it has only one of start and end"),
        (ProblemKind::SpeakerCrossesSplit, 6, "speaker \"ann\" is in split \"test\", and in \"train\" on row 2"),
    ];
    assert_eq!(table.problems.len(), expected.len(), "{:?}", table.problems);
    for (problem, (kind, row, cause)) in table.problems.iter().zip(expected) {
        assert_eq!((problem.kind, problem.row), (kind, row));
        assert!(problem.message.contains(&format!("table.csv: row {row}: {cause}")), "{}", problem.message);
    }
    assert_eq!(table.rows.iter().map(|row| row.row).collect::<Vec<_>>(), [2, 6]);
}

#[test]
fn a_table_of_the_wrong_shape_is_refused() {
    assert_refused(read("calls/a.wav,angry\n", None), "no row names the columns path and label");
    assert_refused(read("path,label\n", None), "no rows");
    assert_refused(
        read("path,label\ncalls/a.wav,1\n", Some(TableKind::Words)),
        "needs the columns word, start and end",
    );
    assert_refused(read("path,word,start,end,label\n", Some(TableKind::Clips)), "a table of words");
}
