//! Scores a table of words for emphasis, once with their timings and once from the audio alone.

use std::collections::BTreeMap;

use serde::Serialize;
use voxcue::files::{AudioReader, LabelRow, Word};

use super::metrics::{Figure, Trial, pooled, share};
use super::{Figures, Grouped, Scored, Scoring, channel_of};
use crate::listener::Listener;
use crate::record::{Emphasis, Finding};
use crate::stop::{self, Result};

/// What the models made of one labelled word.
struct Judged<'a> {
    row: &'a LabelRow,
    /// The recording's number, and the channel.
    source: (usize, usize),
    truth: bool,
    /// With timings. A word that could not be scored has no score and is not marked.
    score: Option<f32>,
    marked: bool,
    /// Without: the best of the spans that peak in the word.
    span_score: Option<f32>,
    /// Spans that peak in no word, between this word's start and the next one's.
    stray_spans: usize,
}

#[derive(Serialize)]
pub struct WordFigures {
    pub words: usize,
    pub emphasized: usize,
    pub unscored: usize,
    pub stray_spans: usize,
    pub with_timings: Detection,
    pub without_timings: Detection,
}

#[derive(Serialize)]
pub struct Detection {
    pub auc: Option<Figure>,
    pub f1: Option<Figure>,
    pub precision: Option<Figure>,
    pub recall: Option<Figure>,
    /// Words that were marked, whatever their label.
    pub marked: Option<Figure>,
    /// Recordings whose top-scored word is an emphasised one, of those that have any. A tie counts against.
    pub top_is_focus: Option<Figure>,
}

fn detection(words: &[&Judged<'_>], result: fn(&Judged<'_>) -> (Option<f32>, bool)) -> Detection {
    let trial = |word: &&'_ Judged<'_>| (word.truth, result(word).1, f64::from(result(word).0.unwrap_or(0.0)));
    let trials: Vec<_> = (words.iter().map(trial).zip(words))
        .map(|((truth, decision, score), word)| Trial {
            truth,
            decision,
            score,
            speaker: &word.row.speaker,
            recording: word.source.0,
        })
        .collect();
    let mut best: BTreeMap<_, [Option<f64>; 2]> = BTreeMap::new();
    for (word, trial) in words.iter().zip(&trials) {
        let best = &mut best.entry(word.source).or_default()[usize::from(trial.truth)];
        *best = Some(trial.score.max(best.unwrap_or(0.0)));
    }
    let figures = pooled(trials.clone());
    Detection {
        auc: figures.auc,
        f1: figures.f1,
        precision: share(trials.iter().filter(|trial| trial.decision).map(|trial| trial.truth)),
        recall: share(trials.iter().filter(|trial| trial.truth).map(|trial| trial.decision)),
        marked: share(trials.iter().map(|trial| trial.decision)),
        top_is_focus: share(best.values().filter_map(|&[plain, focus]| Some(focus? > plain.unwrap_or(0.0)))),
    }
}

fn measure(words: &[&Judged<'_>]) -> WordFigures {
    WordFigures {
        words: words.len(),
        emphasized: words.iter().filter(|word| word.truth).count(),
        unscored: words.iter().filter(|word| word.score.is_none()).count(),
        stray_spans: words.iter().map(|word| word.stray_spans).sum(),
        with_timings: detection(words, |word| (word.score, word.marked)),
        without_timings: detection(words, |word| (word.span_score, word.span_score.is_some())),
    }
}

/// The figures, each row's result, and the number of recordings that failed.
pub fn evaluate<'a>(scoring: &Scoring<'a>) -> Result<(Figures, Vec<Scored<'a>>, usize)> {
    let (words, failed) = scoring.by_recording(|recording, rows| score(scoring, recording, rows))?;
    let value = |word: &Judged<'_>, column: &str| scoring.table.cell(word.row, column).into();
    let figures = Grouped::new(&words, &scoring.options.by, value, measure);
    let digit = |yes| if yes { "1" } else { "0" };
    let scored = words.iter().map(|word| Scored {
        row: word.row,
        truth: digit(word.truth),
        decision: digit(word.marked),
        score: word.score,
        span_score: word.span_score,
    });
    Ok((Figures::Words(Box::new(figures)), scored.collect(), failed))
}

/// All the recording's words go to the model, also those with no label or of another split: they are the context.
fn score<'a>(scoring: &Scoring<'a>, recording: usize, rows: &[&'a LabelRow]) -> Result<Vec<Judged<'a>>> {
    let mut reader = AudioReader::open(&rows[0].path, None)?;
    let info = *reader.info();
    let mut by_channel: BTreeMap<usize, Vec<&LabelRow>> = BTreeMap::new();
    for row in rows {
        by_channel.entry(channel_of(row, info.channels)?).or_default().push(row);
    }
    let word =
        |row: &&LabelRow| Word { text: row.word.clone(), start_s: row.start_s, end_s: row.end_s, ..Word::default() };
    let mut listeners = Vec::new();
    for (&channel, rows) in &by_channel {
        for words in [Some(rows.iter().map(word).collect()), None] {
            listeners.push((channel, Listener::new(scoring.models, info.rate_hz, words, false)?, Vec::new()));
        }
    }
    while let Some(block) = reader.read()? {
        stop::check()?;
        listeners.iter_mut().try_for_each(|(channel, listener, found)| listener.push(&block[*channel], None, found))?;
    }
    listeners.iter_mut().try_for_each(|(_, listener, found)| listener.finish(found))?;

    let mut judged = Vec::new();
    for ((channel, rows), pair) in by_channel.into_iter().zip(listeners.chunks(2)) {
        let spans = place_spans(&rows, emphases(&pair[1].2));
        for ((row, word), (span_score, stray_spans)) in rows.into_iter().zip(emphases(&pair[0].2)).zip(spans) {
            let Some(truth) = row.emphasized.filter(|_| scoring.options.counts(row)) else { continue };
            let (score, marked) = (word.score.map(|score| score.0), word.emphasized);
            judged.push(Judged { row, source: (recording, channel), truth, score, marked, span_score, stray_spans });
        }
    }
    Ok(judged)
}

fn emphases(found: &[Finding]) -> impl Iterator<Item = &Emphasis> {
    found.iter().filter_map(|finding| if let Finding::Emphasis(emphasis) = finding { Some(emphasis) } else { None })
}

/// For each row, the best score of the spans that peak in it, and the number of stray ones nearest before the next.
fn place_spans<'a>(rows: &[&LabelRow], spans: impl Iterator<Item = &'a Emphasis>) -> Vec<(Option<f32>, usize)> {
    let mut timed: Vec<_> =
        rows.iter().enumerate().filter_map(|(i, row)| Some((row.start_s?..row.end_s?, i))).collect();
    timed.sort_by(|a, b| a.0.start.total_cmp(&b.0.start));
    let mut placed = vec![(None::<f32>, 0); rows.len()];
    for (peak, score) in spans.filter_map(|span| span.peak.zip(span.score)) {
        let begun = timed.partition_point(|(time, _)| time.start <= peak.0);
        let Some((time, row)) = timed.get(begun.saturating_sub(1)) else { break };
        let (best, strays) = &mut placed[*row];
        if time.contains(&peak.0) {
            *best = Some(score.0.max(best.unwrap_or(0.0)));
        } else {
            *strays += 1;
        }
    }
    placed
}
