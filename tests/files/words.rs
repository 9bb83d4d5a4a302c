//! Word timings in every form (faults F4 and F5), and their recordings and channels.

use voxcue::files::{Transcript, Word, find_words, words_by_channel};

use crate::support::*;

#[track_caller]
fn assert_the_two_words(content: impl AsRef<[u8]>) {
    let shown = String::from_utf8_lossy(content.as_ref()).into_owned();
    let found = words(content).unwrap_or_else(|error| panic!("{error}: {shown}"));
    let found: Vec<Word> = found.into_iter().map(|word| Word { channel: None, ..word }).collect();
    assert_eq!(found, [word("never", 0.5, 1.25), word("agaín", 1.25, 2.0)], "{shown}");
}

fn texts(words: &[Word]) -> Vec<&str> {
    words.iter().map(|word| word.text.as_str()).collect()
}

#[test]
fn every_form_in_every_encoding_gives_the_same_words() {
    for form in forms::ALL {
        assert_the_two_words(form);
        assert_the_two_words(format!("\u{feff}{form}"));
        assert_the_two_words(form.replace('\n', "\r"));
        assert_the_two_words(utf16(&form.replace('\n', "\r\n"), u16::to_le_bytes));
        assert_the_two_words(utf16(form, u16::to_be_bytes));
    }
    assert_the_two_words(forms::SHORT_GRID.replace("\"\nObject class = ", " short\"\n"));
    assert_the_two_words(
        r#"[{"Word": "never", "Start": "0.5", "End": 1.25}, {"text": "agaín", "start": 1.25, "end": 2}]"#,
    );
}

#[test]
fn csv_as_spreadsheets_save_it_gives_the_clean_result() {
    for saved in [
        "Word;Start;End\nnever;0,5;1,25\nagaín;1,25;2\n",
        "sep=;\nCall of Monday;;\n;;\n\n WORD ; Start (s) ; End (s);;\nnever ; 0,500 ; 1,250;;\n;;\nagaín;1,250;2,000",
        "end\tnote\tword\tstart\n1.25\t\"two\nlines\"\tnever\t0.5\nend\tnote\tword\tstart\n2\t\tagaín\t1.25\n",
        "\"word\",\"start\",\"end\"\n\"never\",\"0,5\",\"1,25\"\n\"agaín\",\"1,25\",\"2\"\n",
        "Call of 5 10 2026\nword,start,end\n-,(s),s\nnever,0.5,1.25\nagaín,1.25,2\n```\n",
        "text,start_ms,duration_ms\nnever,500,750\nagaín,1250,750\n",
        "word|begin|end\nnever|00:00:00.5|0:01.25\nagaín|1.25 s|2s\n",
    ] {
        assert_the_two_words(saved);
    }
}

#[test]
fn thousands_may_be_grouped_where_a_decimal_mark_leaves_no_doubt() {
    for time in ["1,200.5", "1.200,5", "1\u{a0}200,5", "1'200.5"] {
        assert_eq!(words(format!("word;start;end\na;{time};")).unwrap()[0].start_s, Some(1200.5));
    }
    for time in ["1.200.500", "1,20.5"] {
        assert_refused(words(format!("word;start;end\na;{time};")), "is no time");
    }
}

#[test]
fn damage_and_ambiguity_are_named_with_their_place() {
    for (content, cause) in [
        ("word,start,end\n\nnever,0,5,1,25\n", "row 3: it has 5 cells but the header has 3"),
        ("word,start,end\na,0.5,1\nb,\"1,234\",1240.5\n", "row 3: the times mix decimal points and commas"),
        ("word,start,end\nnever,soon,1\n", "row 2: \"soon\" is no time"),
        ("word,start,end,note\na,0,1,\"5 inch\nb,1,2,\n", "row 2: a quotation mark is never closed"),
        ("word,start,end\n\"a,0,1\nb\",1,2\n", "a quotation mark joins several lines"),
        ("word,start,start,end\na,0,1,2\n", "two columns are named \"start\""),
        ("word,start,end\nnever,500,1250\n", "not milliseconds"),
        ("never,0.5,1.25\n", "no row names the columns word, start and end"),
        ("call 1 0.5 0.2 a\ncall 1 x 0.2 b\n", "line 2: \"x\" is no time"),
        (&forms::WHISPER[..200], "the JSON is cut"),
        ("{\"result\": [{\"word\": \"a\", \"start\": 0,5}]}", "not valid JSON"),
        (r#"{"result": [{"start": "soon", "end": 1, "word": "a"}]}"#, "\"soon\" is no time"),
        (r#"{"text": "Yes.", "segments": [{"start": 0, "end": 1, "text": "Yes."}]}"#, "--word_timestamps"),
        (r#"{"caller": "100"}"#, "not the JSON of Vosk"),
        (&forms::LONG_GRID.replace("size = 2", "size = 1"), "line 20: the end of the file"),
        (&forms::LONG_GRID.replace("\"agaín\"", "\"aga"), "line 22: a quotation mark is never closed"),
        ("PK\x03\x04", "workbook"),
    ] {
        assert_refused(words(content), cause);
    }
    assert_refused(words(b"word,start,end\naga\xedn,1,2\n"), "line 2 is not in the UTF-8 encoding");
}

#[test]
fn untimed_empty_and_impossible_words_stay_and_cannot_be_scored() {
    let json = r#"{"segments": [{"words": [{"word": "pay", "start": 0, "end": 0.3}, {"word": "20"},
        {"word": 30, "start": NaN, "end": null}, {"word": "", "start": 1, "end": 1}, {"word": "NaN", "start": -2, "end": 1}]},
        {"start": 3, "end": 4, "text": "not aligned", "words": []}]}"#;
    let csv = "word,start,end\npay,0,0.3\n20\n30,NaN,\n,1,1\nNaN,-2,1\nnot,2,1\naligned,n/a,4\n";
    for content in [json, csv] {
        let found = words(content).unwrap();
        assert_eq!(texts(&found), ["pay", "20", "30", "", "NaN", "not", "aligned"]);
        assert_eq!(found.iter().filter_map(Word::time_s).map(|time| time.end).collect::<Vec<_>>(), [0.3]);
    }
    for silence in ["", "[]", r#"{"text": ""}"#, r#"{"segments": []}"#, "word,start,end\n", ";; nothing\n"] {
        assert_eq!(words(silence), Ok(Vec::new()));
    }
}

#[test]
fn a_tier_is_chosen_by_name_where_it_is_not_plain() {
    let path = Folder::new();
    let grid = forms::SHORT_GRID.replace("\"TextTier\"", "\"IntervalTier\"").replace("0.7\n", "0.7\n0.8\n");
    let path = path.put("a.TextGrid", grid.replace("Words", "Mary"));
    let read = |tier| Transcript::read(&path, tier)?.words(None);
    assert_refused(read(None), "it has [\"peaks\", \"Mary\"]");
    assert_refused(read(Some("John")), "no interval tier is named \"John\"");
    assert_eq!(texts(&read(Some("mary")).unwrap()), ["never", "agaín"]);
    assert_eq!(texts(&read(Some("peaks")).unwrap()), ["a \"H*\""]);
}

#[test]
fn a_file_of_many_recordings_is_matched_by_name() {
    let folder = Folder::new();
    let ctm = Transcript::read(&folder.put("all.ctm", "a.1 A 0 1 one\nb B 0 1 two\na.1 A 1 1 three\n"), None).unwrap();
    assert_eq!(texts(&ctm.words(Some("calls/a.1.wav".as_ref())).unwrap()), ["one", "three"]);
    assert_refused(ctm.words(Some("c.wav".as_ref())), "no words for \"c.wav\"");
    assert_refused(ctm.words(None), "several recordings");

    let csv = "path,word,start,end\nmon\\a.wav,one,0,1\n,more,1,2\ntue/a.wav,two,0,1\n";
    let csv = Transcript::read(&folder.put("all.csv", csv), None).unwrap();
    assert_eq!(texts(&csv.words(Some("calls/mon/a.wav".as_ref())).unwrap()), ["one", "more"]);
    assert_refused(csv.words(Some("wed/a.wav".as_ref())), "may be any of");
}

#[test]
fn each_form_names_channels_in_its_own_way() {
    for content in [
        "c A 0 1 left\nc B 0 1 right\n",
        "c 1 0 1 left\nc 2 0 1 right\n",
        "c 0 0 1 left\nc 1 0 1 right\n",
        "word,start,end,channel\nleft,0,1,0\nright,0,1,Right\n",
        "0\t1\twords ch0: left\n0\t1\twords ch1: right\n",
        r#"[{"channel": 0, "result": [{"word": "left"}]}, {"result": [{"word": "right"}], "channel": 1}]"#,
    ] {
        let dealt = words_by_channel(words(content).unwrap(), 2, None).unwrap();
        assert_eq!([texts(&dealt[0]), texts(&dealt[1])], [["left"], ["right"]], "{content}");
        assert_refused(words_by_channel(words(content).unwrap(), 1, None), "words for channel 1");
    }
    let unnamed = || words(forms::CSV).unwrap();
    assert_refused(words_by_channel(unnamed(), 2, None), "choose the channel");
    assert_eq!(words_by_channel(unnamed(), 2, Some(1)).unwrap(), [vec![], unnamed()]);
    assert_eq!(texts(&words_by_channel(words("c B 0 1 alone").unwrap(), 1, None).unwrap()[0]), ["alone"]);
}

#[test]
fn words_are_found_beside_a_recording_and_other_files_there_are_passed_over() {
    let folder = Folder::new();
    let find = |channels| find_words(&folder.path("day.1.wav"), channels, None);
    folder.put("day.1.json", r#"{"start": "2026-01-02 10:00", "channel": "SIP/100-01", "data": {"end": "today"}}"#);
    folder.put("day.1.jsonl", r#"{"type":"emphasis","file":"a","channel":0,"start":1,"end":2,"word":"x"}"#);
    folder.put("day.1.csv", "caller,duration\n100,60\n");
    assert_eq!(find(2), Ok(None));

    folder.put("day.1.ch1.json", forms::VOSK);
    assert_eq!(find(2).unwrap().unwrap().iter().map(|word| word.channel).collect::<Vec<_>>(), [Some(1); 2]);
    folder.put("day.1.wav.ctm", "c 1 0 1 recognised");
    assert_eq!(texts(&find(2).unwrap().unwrap()), ["recognised"]);
    folder.put("day.1.TextGrid", forms::LONG_GRID);
    assert_eq!(texts(&find(1).unwrap().unwrap()), ["never", "agaín"]);
    folder.put("day.1.words.json", &forms::VOSK[..50]);
    assert_refused(find(1), "day.1.words.json: the JSON is cut");
}
