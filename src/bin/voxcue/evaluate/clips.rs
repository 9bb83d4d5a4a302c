//! Scores a table of clips, or of segments of long recordings, for anger.

use serde::Serialize;
use voxcue::files::{AudioReader, Class, LabelRow};

use super::metrics::{Figure, Trial, pooled, share};
use super::{Figures, Grouped, Scored, Scoring, channel_of};
use crate::listener::Listener;
use crate::record::{Finding, Summary};
use crate::stop::{self, Failure, Result};

/// What the models made of one clip.
struct Clip<'a> {
    row: &'a LabelRow,
    recording: usize,
    truth: Class,
    summary: Summary,
    second_opinion: bool,
}

impl Clip<'_> {
    /// Angry if any utterance is, and garbage if none is speech.
    fn decision(&self) -> Class {
        match self.summary.anger {
            _ if self.summary.angry.0 > 0.0 => Class::Angry,
            Some(_) => Class::NotAngry,
            None => Class::Garbage,
        }
    }

    fn duration_group(&self) -> &'static str {
        match self.summary.speech.0 {
            _ if self.summary.anger.is_none() => "no speech",
            ..1.0 => "0-1 s",
            ..2.0 => "1-2 s",
            ..4.0 => "2-4 s",
            _ => "4+ s",
        }
    }
}

/// Each figure is null where the clips lack a class that it needs.
#[derive(Serialize)]
pub struct ClipFigures {
    pub clips: usize,
    pub angry: usize,
    pub not_angry: usize,
    pub garbage: usize,
    pub hours: f64,
    pub uar: Option<Figure>,
    pub auc: Option<Figure>,
    pub calibration_error: Option<Figure>,
    /// Angry clips called angry.
    pub recall: Option<Figure>,
    /// Other speech called angry.
    pub false_alarms: Option<Figure>,
    pub garbage_false_alarms: Option<Figure>,
    pub garbage_recall: Option<Figure>,
    /// Speech called garbage, or in which no utterance was found.
    pub speech_lost: Option<Figure>,
    pub alerted: Option<Figure>,
    /// Clips that are not angry and raised an alert.
    pub false_alerts: Option<Figure>,
    /// Clips in which the second opinion decided an utterance.
    pub second_opinion: Option<Figure>,
}

fn measure(clips: &[&Clip<'_>]) -> ClipFigures {
    let of = |class| clips.iter().filter(move |clip| clip.truth == class);
    let called = |class, decision| share(of(class).map(|clip| clip.decision() == decision));
    let speech = || of(Class::Angry).chain(of(Class::NotAngry));
    let trials = speech().map(|clip| Trial {
        truth: clip.truth == Class::Angry,
        decision: clip.decision() == Class::Angry,
        score: clip.summary.anger.map_or(0.0, |anger| anger.0.into()),
        speaker: &clip.row.speaker,
        recording: clip.recording,
    });
    let pooled = pooled(trials.collect());
    ClipFigures {
        clips: clips.len(),
        angry: of(Class::Angry).count(),
        not_angry: of(Class::NotAngry).count(),
        garbage: of(Class::Garbage).count(),
        hours: clips.iter().map(|clip| clip.summary.duration.0 / 3600.0).sum(),
        uar: pooled.uar,
        auc: pooled.auc,
        calibration_error: pooled.uar.and(pooled.calibration_error),
        recall: called(Class::Angry, Class::Angry),
        false_alarms: called(Class::NotAngry, Class::Angry),
        garbage_false_alarms: called(Class::Garbage, Class::Angry),
        garbage_recall: called(Class::Garbage, Class::Garbage),
        speech_lost: share(speech().map(|clip| clip.decision() == Class::Garbage)),
        alerted: share(of(Class::Angry).map(|clip| clip.summary.alerts > 0)),
        false_alerts: share(of(Class::NotAngry).chain(of(Class::Garbage)).map(|clip| clip.summary.alerts > 0)),
        second_opinion: share(clips.iter().map(|clip| clip.second_opinion)).filter(|figure| figure.value > 0.0),
    }
}

/// The figures, each row's result, and the number of recordings that failed.
pub fn evaluate<'a>(scoring: &Scoring<'a>) -> Result<(Figures, Vec<Scored<'a>>, usize)> {
    let (clips, failed) = scoring.by_recording(|recording, rows| score(scoring, recording, rows))?;
    let value = |clip: &Clip<'_>, column: &str| match scoring.table.cell(clip.row, column) {
        _ if column == "duration" => clip.duration_group().into(),
        cell => cell.into(),
    };
    let figures = Grouped::new(&clips, &scoring.options.by, value, measure);
    let scored = clips.iter().map(|clip| Scored {
        row: clip.row,
        truth: clip.truth.name(),
        decision: clip.decision().name(),
        score: clip.summary.anger.map(|anger| anger.0),
        span_score: None,
    });
    Ok((Figures::Clips(Box::new(figures)), scored.collect(), failed))
}

/// Reads the recording once, and gives each segment to a listener of its own, as if it were a file.
fn score<'a>(scoring: &Scoring<'a>, recording: usize, rows: &[&'a LabelRow]) -> Result<Vec<Clip<'a>>> {
    let mut reader = AudioReader::open(&rows[0].path, None)?;
    let info = *reader.info();
    let frame = |time_s: f64| (time_s * f64::from(info.rate_hz)).round() as u64;
    let frames = |row: &LabelRow| row.start_s.map_or(0, frame)..row.end_s.map_or(u64::MAX, frame);
    let mut waiting: Vec<_> =
        rows.iter().filter(|row| scoring.options.counts(row)).filter_map(|row| Some((*row, row.class?))).collect();
    waiting.sort_by_key(|(row, _)| std::cmp::Reverse(frames(row).start));
    let (mut open, mut clips, mut found) = (Vec::new(), Vec::new(), Vec::new());
    let mut position = 0;
    while !(waiting.is_empty() && open.is_empty()) {
        stop::check()?;
        let block = reader.read()?;
        let end = position + block.map_or(0, |block| block[0].len() as u64);
        while let Some((row, truth)) = waiting.pop_if(|(row, _)| frames(row).start < end || block.is_none()) {
            if block.is_none() && frames(row).start > 0 {
                return Err(Failure::Error(format!("it ends before the segment of row {} begins", row.row)));
            }
            let clip = Clip { row, recording, truth, summary: Summary::default(), second_opinion: false };
            open.push((
                clip,
                channel_of(row, info.channels)?,
                Listener::new(scoring.models, info.rate_hz, None, false)?,
            ));
        }
        for (mut clip, channel, mut listener) in std::mem::take(&mut open) {
            let span = frames(clip.row);
            if let Some(block) = block {
                let [from, to] = [span.start, span.end].map(|frame| (frame.clamp(position, end) - position) as usize);
                listener.push(&block[channel][from..to.max(from)], None, &mut found)?;
            }
            let over = block.is_none() || span.end <= end;
            if over {
                listener.finish(&mut found)?;
                clip.summary = listener.summary()?;
            }
            clip.second_opinion |= found.iter().any(|finding| {
                matches!(finding, Finding::Utterance(turn) if turn.verdict.is_some_and(|verdict| verdict.second_opinion))
            });
            found.clear();
            if over { clips.push(clip) } else { open.push((clip, channel, listener)) }
        }
        position = end;
    }
    clips.sort_by_key(|clip| clip.row.row);
    Ok(clips)
}
