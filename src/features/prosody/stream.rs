//! The prosody set for a recording of any length. It is described in segments, each as one utterance.

use std::collections::VecDeque;
use std::ops::Range;

use super::{columns, describe, frames_of};
use crate::dsp::framer::Framer;
use crate::dsp::pitch::{self, PitchFrame, PitchTracker};
use crate::error::{Error, Result};
use crate::features::logmel::{BANDS, FRAME_MS, MelAnalyser, MelFrame};
use crate::features::set::{FeatureConfig, RowSource};

/// The longest segment, in hops of the pitch tracker: 30 s.
const SEGMENT_HOPS: usize = 3000;

pub struct Prosody {
    config: FeatureConfig,
    framer: Framer,
    analyser: MelAnalyser,
    tracker: PitchTracker,
    /// The frames of the open segment.
    mel: Vec<MelFrame>,
    pitch: Vec<PitchFrame>,
    /// The rows that came before the open segment.
    rows_done: usize,
    /// Words that end after those rows, in frames from time 0.
    words: VecDeque<Range<usize>>,
}

impl Prosody {
    pub fn new(config: &FeatureConfig) -> Self {
        let analyser = MelAnalyser::new(config.rate_hz);
        Self {
            config: *config,
            framer: Framer::new(analyser.frame_samples(), config.hop_samples()),
            analyser,
            tracker: PitchTracker::new(config.rate_hz),
            mel: Vec::new(),
            pitch: Vec::new(),
            rows_done: 0,
            words: VecDeque::new(),
        }
    }

    fn rows_per_hop(&self) -> usize {
        pitch::HOP_MS / self.config.hop_ms as usize
    }

    /// The quietest hop in the last third of a full segment, outside the words if there is such a hop.
    fn best_cut(&self) -> usize {
        let rank = |hop: usize| {
            let row = hop * self.rows_per_hop();
            let next = self.words.partition_point(|word| word.end <= self.rows_done + row);
            (self.words.get(next).is_some_and(|word| word.start < self.rows_done + row), self.mel[row][BANDS])
        };
        let hops = (SEGMENT_HOPS * 2 / 3..SEGMENT_HOPS).map(|hop| (rank(hop), hop));
        hops.reduce(|best, next| if next < best { next } else { best }).map_or(SEGMENT_HOPS, |(_, hop)| hop)
    }

    /// Describes the first `count` frames as one utterance, and forgets them.
    fn close_segment(&mut self, count: usize, rows: &mut Vec<f32>) {
        let (start, end) = (self.rows_done, self.rows_done + count);
        let inside = self.words.iter().take_while(|word| word.start < end);
        let words: Vec<_> = inside.map(|word| word.start.saturating_sub(start)..word.end - start).collect();
        let hops = count.div_ceil(self.rows_per_hop()).min(self.pitch.len());
        describe(&self.config, &self.mel[..count], &self.pitch[..hops], (!words.is_empty()).then_some(&words), rows);
        self.mel.drain(..count);
        self.pitch.drain(..hops);
        self.words.drain(..self.words.partition_point(|word| word.end <= end));
        self.rows_done = end;
    }

    fn close_full_segments(&mut self, rows: &mut Vec<f32>) {
        while self.pitch.len() > SEGMENT_HOPS {
            self.close_segment(self.best_cut() * self.rows_per_hop(), rows);
        }
    }
}

impl RowSource for Prosody {
    fn columns(&self) -> Vec<String> {
        columns(&self.config)
    }

    fn hop_s(&self) -> f64 {
        f64::from(self.config.hop_ms) / 1000.0
    }

    fn frame_s(&self) -> f64 {
        f64::from(FRAME_MS) / 1000.0
    }

    fn lookahead_s(&self) -> f64 {
        (SEGMENT_HOPS * pitch::HOP_MS + pitch::LOOKAHEAD_MS) as f64 / 1000.0
    }

    fn add_words(&mut self, words_s: &[Range<f64>]) -> Result<()> {
        let mut free_from = self.words.back().map_or(self.rows_done, |word| word.end);
        let mut words = Vec::new();
        for (i, seconds) in words_s.iter().enumerate() {
            let refuse = |why| Err(Error::Argument(format!("word {i}, {} to {} s, {why}", seconds.start, seconds.end)));
            if !(0.0 <= seconds.start && seconds.start <= seconds.end && seconds.end.is_finite()) {
                return refuse("needs finite times from 0, with the start first");
            }
            let frames = frames_of(&self.config, seconds);
            if frames.is_empty() {
                continue;
            }
            if frames.start < free_from {
                return refuse("starts before the previous word ends, or in audio whose rows are already made");
            }
            free_from = frames.end;
            words.push(frames);
        }
        self.words.extend(words);
        Ok(())
    }

    fn push(&mut self, samples: &[f32], rows: &mut Vec<f32>) {
        // A second at a time, so that one long push holds no more than a segment.
        for part in samples.chunks(self.config.rate_hz as usize) {
            self.framer.push(part, |frame| self.mel.push(self.analyser.analyse(frame)));
            self.tracker.push(part, &mut self.pitch);
            self.close_full_segments(rows);
        }
    }

    fn finish(&mut self, rows: &mut Vec<f32>) {
        self.framer.finish(|frame| self.mel.push(self.analyser.analyse(frame)));
        self.tracker.finish(&mut self.pitch);
        self.close_full_segments(rows);
        self.close_segment(self.mel.len(), rows);
        self.words.clear();
        self.rows_done = 0;
    }
}
