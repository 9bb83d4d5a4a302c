//! Other projects' test files, and the tables of the public corpora.

use std::path::{Path, PathBuf};

use voxcue::Result;
use voxcue::files::{AudioReader, LabelTable, ProblemKind, TableKind, Transcript, Word};

use crate::support::*;

pub fn formats(name: &str) -> PathBuf {
    Path::new(&std::env::var_os("VOXCUE_FORMATS").expect("VOXCUE_FORMATS is not set")).join(name)
}

fn audio(name: &str) -> Result<Audio> {
    drain(AudioReader::open(&formats(name), None)?)
}

fn read_words(name: &str, recording: &str) -> Result<Vec<Word>> {
    Transcript::read(&formats(name), None)?.words(Some(recording.as_ref()))
}

/// Each file's name, and for audio its rate, channels and frames as other decoders give them.
fn index() -> Vec<(String, Option<[usize; 3]>)> {
    let text = std::fs::read_to_string(formats("index.csv")).unwrap();
    let entry = |line: &str| {
        let mut last: Vec<usize> = line.rsplit(',').take(3).flat_map(str::parse).collect();
        last.reverse();
        (line.split(',').next().unwrap().to_string(), last.try_into().ok())
    };
    text.lines().skip(1).map(entry).collect()
}

#[test]
#[ignore = "needs $VOXCUE_FORMATS"]
fn every_recording_decodes_to_its_listed_length_or_is_refused_for_its_cause() {
    let refusals = [
        ("1234Hz", "1234 Hz"),
        ("early-eof-no-data", "header is cut"),
        ("incomplete-chunk", "header is cut"),
        ("inconsistent", "contradicts itself"),
        ("5S-64bit", "64-bit integer"),
    ];
    let mut decoded = 0;
    for (name, listed) in index() {
        if let Some((_, cause)) = refusals.iter().find(|(part, _)| name.contains(part)) {
            assert_refused(audio(&name), cause);
        } else if let Some(listed) = listed {
            let audio = audio(&name).unwrap();
            assert_eq!([audio.rate_hz as usize, audio.channels.len(), audio.channels[0].len()], listed, "{name}");
            assert_eq!(
                audio.warning.is_some(),
                ["early-eof", "size0", "ieeefloat"].iter().any(|part| name.contains(part)),
                "{name}"
            );
            decoded += 1;
        }
    }
    assert!(decoded >= 59, "{decoded}");
}

#[test]
#[ignore = "needs $VOXCUE_FORMATS"]
fn every_copy_sounds_like_the_original() {
    let original = &audio("made/pcm16_8k.wav").unwrap().channels[0];
    for (name, _) in index().iter().filter(|(name, listed)| name.starts_with("made/") && listed.is_some()) {
        let copy = audio(name).unwrap();
        // G.722's two filter banks delay it by 22 samples.
        let delay = if name.contains("g722") { 22 } else { 0 };
        let samples = copy.channels[0].iter().skip(delay).step_by(copy.rate_hz as usize / 8000);
        let error: f32 = samples.zip(original).map(|(a, b)| (a - b).powi(2)).sum();
        let snr_db = 10.0 * (original.iter().map(|sample| sample * sample).sum::<f32>() / error).log10();
        // The copies were dithered apart, so even the lossless ones differ in their last bit.
        let is_lossless = ["pcm16", "piped", "size0", "flac", "sln"].iter().any(|part| name.contains(part));
        assert!(snr_db > if is_lossless { 50.0 } else { 10.0 }, "{name}: {snr_db} dB");
    }
    assert_eq!(audio("made/wav49.WAV"), audio("made/raw.gsm"));
}

#[test]
#[ignore = "needs $VOXCUE_FORMATS"]
fn cut_joined_and_wrapped_compressed_files_lose_nothing_silently() {
    let bytes = |name: &str| std::fs::read(formats(&format!("made/speech.{name}"))).unwrap();
    for name in ["flac", "mp3", "ogg", "opus"] {
        let (file, whole) = (bytes(name), decode(&bytes(name), None).unwrap().channels.remove(0));
        let cut = decode(&file[..file.len() - 300], None).unwrap();
        assert!(cut.warning.is_some() && !cut.channels[0].is_empty() && whole.starts_with(&cut.channels[0]), "{name}");
        if name != "flac" {
            let joined = decode(&file.repeat(2), None).unwrap();
            assert!(joined.channels[0].len() >= 2 * whole.len(), "{name}: {}", joined.channels[0].len());
        }
    }
    let mut flac = bytes("flac");
    let middle = flac.len() - 4000;
    flac[middle] ^= 0xff;
    let damaged = decode(&flac, None).unwrap();
    assert_eq!((damaged.channels[0].len(), damaged.warning.unwrap().contains("damaged")), (14_958, true));
    assert_eq!(decode(&wav(&format(0x55, 1, 8000, 1, 0), &bytes("mp3")), None), decode(&bytes("mp3"), None));
}

#[test]
#[ignore = "needs $VOXCUE_FORMATS"]
fn every_textgrid_form_gives_the_same_words() {
    let families = [
        &["textgrid/praatio/mary", "textgrid/praatio/mary_longfile", "textgrid/praatio/mary_with_negative_zero"][..],
        &["textgrid/praatio/mary", "made/old_short_header", "made/utf8_bom", "made/utf16le_bom_crlf"],
        &["textgrid/rpraat/H", "textgrid/rpraat/H_UTF16", "textgrid/rpraat/H_short", "textgrid/rpraat/H_short_UTF16"],
        &["textgrid/praatio/bobby_words_with_newlines", "textgrid/praatio/bobby_words_with_newlines_longfile"],
    ];
    let grid = |name: &str| read_words(&format!("{name}.TextGrid"), "");
    for family in families {
        assert!(grid(family[0]).unwrap().len() >= 4);
        family.iter().for_each(|name| assert_eq!(grid(name), grid(family[0]), "{name}"));
    }
    let mary: Vec<String> = grid("textgrid/praatio/mary").unwrap().into_iter().map(|word| word.text).collect();
    assert_eq!(mary, ["mary", "rolled", "the", "barrel"]);
    for (name, _) in index().iter().filter(|(name, _)| name.ends_with("TextGrid")) {
        match ["same_name", "phones_elan", "rpraat/utf8"].iter().any(|part| name.contains(part)) {
            true => assert_refused(read_words(name, ""), "no interval tier is named \"words\""),
            false => assert_eq!(read_words(name, "").unwrap().is_empty(), name.contains("empty"), "{name}"),
        }
    }
}

#[test]
#[ignore = "needs $VOXCUE_FORMATS"]
fn nist_ctm_files_give_a_word_for_each_row() {
    let ctm = |name: &str| read_words(&format!("ctm/sctk/{name}.ctm"), "2347.wav");
    let counts = [("lvc_hypm", 65), ("test.cantonese", 43), ("overlap", 18), ("test.arb2004.txt", 204)];
    counts.iter().for_each(|&(name, rows)| assert_eq!(ctm(name).unwrap().len(), rows, "{name}"));
    for name in ["lvc_hypc", "stm2ctm_missing.hyp"] {
        let words = ctm(name).unwrap();
        assert!(words.len() >= 33 && words.iter().all(|word| word.start_s.is_some() && !word.text.starts_with("<ALT")));
    }
    assert_eq!(ctm("stm2ctm_missing.hyp-missall"), Ok(Vec::new()));
    assert_refused(ctm("mand_hyp"), "UTF-8");
    assert_refused(ctm("test00"), "line 13: \"begtime\" is no time");
}

#[test]
#[ignore = "needs $VOXCUE_DATA"]
fn the_corpora_give_a_row_for_each_line() {
    let mut tables = 0;
    for corpus in std::fs::read_dir(std::env::var_os("VOXCUE_DATA").expect("VOXCUE_DATA is not set")).unwrap() {
        for (name, kind) in [("clips.csv", TableKind::Clips), ("words.csv", TableKind::Words)] {
            let path = corpus.as_ref().unwrap().path().join(name);
            let Ok(text) = std::fs::read_to_string(&path) else { continue };
            let table = LabelTable::read(&path, None).unwrap();
            assert_eq!(table.problems.iter().find(|problem| problem.kind != ProblemKind::SpeakerCrossesSplit), None);
            assert_eq!((table.kind, table.rows.len()), (kind, text.lines().count() - 1), "{path:?}");
            tables += 1;
        }
    }
    assert!(tables > 0);
}
