//! Results written as a TextGrid or Audacity labels come back as training labels.

use voxcue::files::{Class, LabelTable, Mark, MarkKind, ProblemKind, TableKind, write_audacity, write_textgrid};

use crate::support::*;

/// Both forms of a stereo call's results, by their extensions.
pub fn written() -> [(&'static str, String); 2] {
    let word = |text: &str, emphasized| MarkKind::Word { text: text.into(), emphasized };
    let marks = [
        (1, 0.5, 2.0, MarkKind::Utterance("angry".into())),
        (1, 1.0, 1.5, word("say \"no\"\n\t", Some(true))),
        (1, 0.5, 1.125, word("I", Some(false))),
        (1, 1.5, 9.0, word("anger: 1", None)),
        (1, f64::NAN, f64::NAN, word("20", None)),
        (0, 0.25, 1.0, MarkKind::Utterance("garbage".into())),
        (0, 2.0, 2.5, MarkKind::Emphasis),
    ]
    .map(|(channel, start_s, end_s, kind)| Mark { channel, start_s, end_s, kind });
    let (mut grid, mut labels) = (Vec::new(), Vec::new());
    write_textgrid(&mut grid, 3.0, 2, &marks).unwrap();
    write_audacity(&mut labels, 3.0, 2, &marks).unwrap();
    [("TextGrid", String::from_utf8(grid).unwrap()), ("txt", String::from_utf8(labels).unwrap())]
}

#[test]
fn both_forms_come_back_as_clips_and_as_words() {
    for (extension, text) in written() {
        let folder = Folder::new();
        let (audio, file) = (folder.put("monday/call.WAV", ""), folder.put(&format!("monday/call.{extension}"), text));
        folder.put("monday/notes.txt", "not labels");
        for path in [file, folder.path("")] {
            let clips = LabelTable::read(&path, None).unwrap();
            let clips: Vec<_> =
                clips.rows.into_iter().map(|row| (row.path, row.channel, row.end_s, row.class)).collect();
            let garbage = (audio.clone(), Some(0), Some(1.0), Some(Class::Garbage));
            assert_eq!(clips, [garbage, (audio.clone(), Some(1), Some(2.0), Some(Class::Angry))]);

            let words = LabelTable::read(&path, Some(TableKind::Words)).unwrap().rows;
            let words: Vec<_> =
                words.iter().map(|row| (&*row.word, row.start_s.zip(row.end_s), row.emphasized)).collect();
            let second = ("say \"no\"", Some((1.125, 1.5)), Some(true));
            assert_eq!(words, [("I", Some((0.5, 1.125)), Some(false)), second, ("anger: 1", Some((1.5, 3.0)), None)]);
        }
    }
}

#[test]
fn a_mistyped_correction_is_reported_with_its_line() {
    for (extension, text) in written() {
        let (folder, text) = (Folder::new(), text.replace("angry", "angy"));
        let line = 1 + text.lines().position(|line| line.contains("angy")).unwrap();
        let file = folder.put(&format!("call.{extension}"), text);
        assert_eq!(LabelTable::read(&file, None).unwrap().problems[0].kind, ProblemKind::MissingFile);
        folder.put("call.flac", "");
        let problem = &LabelTable::read(&file, None).unwrap().problems[0];
        assert_eq!((problem.kind, problem.row), (ProblemKind::UnknownLabel, line));
    }
    assert_refused(words("0\t1\twords: a\n1\t2\tb\n"), "line 2: begin \"b\" with");
}

#[test]
fn two_label_files_for_one_recording_are_refused() {
    let folder = Folder::new();
    folder.put("call.wav", "");
    for (extension, text) in written() {
        folder.put(&format!("call.{extension}"), text);
    }
    assert_refused(LabelTable::read(&folder.path(""), None), "labels the same recording");
}
