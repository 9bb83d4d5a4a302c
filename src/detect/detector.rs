//! One speaker's detector. It keeps the time, walks the hops, and plans the jobs. Every decision is tied to a hop, so
//! how the audio is chunked changes no event.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use super::anger::{AngerPlanner, Turn};
use super::echo::FarEnd;
use super::event::{Event, Tally, Utterance};
use super::frames::{Frames, GATE_RATE_HZ};
use super::gate::{Edge, Gate, RECALL_HOPS, level_db};
use super::judge::Judge;
use super::plan::{Job, Purpose, Step};
use super::words::Words;
use super::{HOPS_PER_S, PAD_HOPS, seconds};
use crate::dsp::pitch;
use crate::error::Result;
use crate::features::deltas::REACH;
use crate::model::Model;

/// Input samples taken at a time, few enough to stay in the first-level cache.
const PART_SAMPLES: usize = 2048;
/// This much of a gap is heard as silence, which is enough for the gate to close. The rest is skipped.
const FILLED_GAP_S: f64 = 0.6;
/// How often old audio and frames are let go.
const TIDY_HOPS: u64 = 50;
const PITCH_LAG_HOPS: u64 = pitch::LOOKAHEAD_MS.div_ceil(pitch::HOP_MS) as u64;

/// What a detector does. A model that is left out costs nothing.
pub struct Setup {
    pub rate_hz: u32,
    pub anger: Option<Arc<Model>>,
    pub second_opinion: Option<Arc<Model>>,
    pub emphasis: Option<Arc<Model>>,
    /// Set if the host gives words.
    pub word_history_s: Option<f64>,
    pub endpointing: bool,
    pub early_scores: bool,
    pub sensitivity: f32,
}

pub struct Detector {
    rate_hz: u32,
    /// The time is `base_s` and then `samples` at the present rate.
    base_s: f64,
    samples: u64,
    /// The samples of gap since the last audio.
    gap_samples: u64,
    /// Audio that resumes starts on a hop; this is how much later its true time is.
    skew_s: f64,
    /// All audio so far has been analysed, and what comes next will not be joined to it.
    settled: bool,
    /// The next hop for the gate.
    hop: u64,
    turn: Option<Turn>,
    frames: Frames,
    far_end: FarEnd,
    gate: Gate,
    anger: Option<AngerPlanner>,
    spans: Option<Arc<Model>>,
    words: Option<Words>,
    plan: VecDeque<Step>,
    judge: Judge,
}

impl Detector {
    pub fn new(setup: Setup) -> Self {
        let mut frames = Frames::new(setup.rate_hz);
        for model in [&setup.anger, &setup.second_opinion, &setup.emphasis].into_iter().flatten() {
            let contract = model.contract();
            frames.want_audio(setup.rate_hz, contract.features.rate_hz);
            contract.steps.inspect(|_| frames.want_mel(&contract.features));
        }
        setup.emphasis.iter().for_each(|model| frames.want_prosody(&model.contract().features));
        Self {
            rate_hz: setup.rate_hz,
            base_s: 0.0,
            samples: 0,
            gap_samples: 0,
            skew_s: 0.0,
            settled: true,
            hop: 0,
            turn: None,
            frames,
            far_end: FarEnd::default(),
            gate: Gate::new(setup.endpointing),
            judge: Judge::new(&setup),
            anger: setup.anger.map(|model| AngerPlanner::new(model, setup.second_opinion, setup.early_scores)),
            spans: setup.emphasis.clone().filter(|_| setup.word_history_s.is_none()),
            words: setup.emphasis.zip(setup.word_history_s).map(|(model, history_s)| Words::new(model, history_s)),
            plan: VecDeque::new(),
        }
    }

    fn now_s(&self) -> f64 {
        self.base_s + self.samples as f64 / f64::from(self.rate_hz)
    }

    /// The hop in which the present moment lies. The nudge undoes the rounding of `now_s`.
    fn now_hop(&self) -> u64 {
        (self.now_s() * HOPS_PER_S as f64 + 1e-4) as u64
    }

    fn time_s(&self, hop: u64) -> f64 {
        (seconds(hop) + self.skew_s).min(self.now_s())
    }

    pub fn audio(&mut self, samples: &[f32]) {
        self.far_end.resume(self.now_hop(), self.settled || self.gap_samples > 0);
        if self.settled {
            self.resume();
        }
        self.gap_samples = 0;
        samples.chunks(PART_SAMPLES).for_each(|part| self.feed(part));
    }

    /// Time passes with no audio. Several gaps in a row act as one.
    pub fn gap(&mut self, samples: u64) {
        let room = ((FILLED_GAP_S * f64::from(self.rate_hz)) as u64).saturating_sub(self.gap_samples);
        let filled = if self.settled { 0 } else { samples.min(room) };
        for start in (0..filled).step_by(PART_SAMPLES) {
            self.feed(&[0.0; PART_SAMPLES][..PART_SAMPLES.min((filled - start) as usize)]);
        }
        self.gap_samples += filled;
        if filled < samples {
            self.end_utterance();
            self.samples += samples - filled;
            self.score_due_words();
        }
    }

    /// A gap where there was audio that nobody heard.
    pub fn dropped(&mut self, samples: u64) {
        let start_s = self.now_s();
        self.gap(samples);
        self.plan.push_back(Step::Report(Event::Gap { start_s, end_s: self.now_s() }));
    }

    pub fn set_rate(&mut self, rate_hz: u32) {
        (self.base_s, self.samples, self.gap_samples, self.rate_hz) = (self.now_s(), 0, 0, rate_hz);
        self.frames.set_input_rate(rate_hz, self.base_s - self.skew_s);
    }

    /// The far end has these levels, one a hop, from now on.
    pub fn reference(&mut self, levels_db: &[f32]) {
        self.far_end.hear(self.now_hop(), levels_db);
    }

    pub fn add_words(&mut self, words_s: &[Range<f64>]) {
        let now_s = self.now_s();
        self.words.iter_mut().for_each(|words| words.add(words_s, now_s, &mut self.plan));
        self.score_due_words();
    }

    /// Analyses all audio so far, and ends the open utterance.
    pub fn end_utterance(&mut self) {
        if self.settled {
            return;
        }
        let end = self.frames.pad();
        self.walk_to(end);
        self.settled = true;
        self.gate.close(end).into_iter().for_each(|edge| self.cross(edge));
        if self.words.is_some() {
            self.frames.extend(end);
            self.frames.finish_pitch();
        }
        self.score_due_words();
    }

    pub fn finish(&mut self) {
        self.end_utterance();
        while let Some(words) = self.words.as_mut().filter(|words| words.due().is_some()) {
            words.score_phrase(&self.frames, &mut self.plan);
        }
        self.plan.push_back(Step::Report(Event::End { time_s: self.now_s() }));
    }

    /// The jobs that wait for an answer.
    pub fn jobs(&mut self) -> impl Iterator<Item = &mut Job> {
        self.plan.iter_mut().filter_map(|step| match step {
            Step::Run(job, _) if job.answer.is_none() => Some(job),
            _ => None,
        })
    }

    /// Appends the events that the answers so far allow. New jobs may follow from them, unless it is `hurried`.
    pub fn resolve(&mut self, hurried: bool, events: &mut Vec<Event>) -> Result<()> {
        self.judge.resolve(&mut self.plan, hurried, events)
    }

    pub fn tally(&self) -> Tally {
        Tally { duration_s: self.now_s(), ..self.judge.tally }
    }

    fn resume(&mut self) {
        let hop = self.now_hop();
        self.gate.resume(hop, hop.saturating_sub(self.hop));
        self.frames.resume_audio(hop);
        self.frames.resume_frames(hop, self.words.as_ref().map_or(0, Words::keep_hops));
        (self.hop, self.skew_s, self.settled) = (hop, (self.now_s() - seconds(hop)).max(0.0), false);
    }

    fn feed(&mut self, samples: &[f32]) {
        self.samples += samples.len() as u64;
        let ready = self.frames.push(samples);
        self.walk_to(ready);
    }

    fn walk_to(&mut self, end: u64) {
        while self.hop < end {
            let hop = self.hop;
            self.hop += 1;
            let level_db = level_db(self.frames.audio(GATE_RATE_HZ, hop..hop + 1), GATE_RATE_HZ);
            self.gate.step(hop, level_db, self.far_end.echo_db(hop)).into_iter().for_each(|edge| self.cross(edge));
            // A step waits for the frames that its last deltas read.
            self.gate.reach(self.hop).into_iter().for_each(|reach| self.take_steps(reach, REACH as u64));
            self.score_due_words();
            if self.hop.is_multiple_of(TIDY_HOPS) {
                self.tidy();
            }
        }
    }

    fn cross(&mut self, edge: Edge) {
        let began = self.turn.map(|turn| turn.began);
        self.turn = match edge {
            Edge::Open(start) => {
                if self.words.is_none() {
                    self.frames.resume_frames(start, 0);
                }
                Some(Turn { began: start, start, stepped: start })
            }
            Edge::Cut(start) => {
                self.close(start);
                began.map(|began| Turn { began, start, stepped: start })
            }
            Edge::Close(end) => {
                self.close(end);
                None
            }
        };
    }

    /// Plans each step that ends at least `margin` hops before `reach`.
    fn take_steps(&mut self, reach: u64, margin: u64) {
        let step_hops = self.anger.as_ref().map_or(HOPS_PER_S, AngerPlanner::step_hops);
        while let Some(turn) = self.turn.filter(|turn| turn.stepped + step_hops + margin <= reach) {
            let end = turn.stepped + step_hops;
            self.frames.extend(end + margin);
            if let Some(job) = self.anger.as_ref().and_then(|anger| anger.step(&self.frames, &turn, end, reach)) {
                let (utterance, rows) = (self.utterance(turn.start..end, false), step_hops as usize);
                let turn_s = seconds(end - turn.began);
                self.plan.push_back(Step::Run(job, Purpose::Anger { utterance, rows, turn_s, audio: None }));
            }
            self.turn = Some(Turn { stepped: end, ..turn });
        }
    }

    fn close(&mut self, end: u64) {
        self.frames.extend(end);
        self.take_steps(end, 1);
        let Some(turn) = self.turn else { return };
        let utterance = self.utterance(turn.start..end, true);
        self.plan.push_back(match &self.anger {
            Some(anger) => {
                let (job, audio) = anger.last(&self.frames, &turn, end);
                let (rows, turn_s) = ((end - turn.stepped) as usize, seconds(end - turn.began));
                Step::Run(job, Purpose::Anger { utterance, rows, turn_s, audio })
            }
            None => Step::Report(Event::Utterance(utterance)),
        });
        if let Some(model) = &self.spans {
            self.frames.finish_pitch();
            let job = Job::on_rows(model, self.frames.prosody(&model.contract().features, turn.start..end, None));
            self.plan.push_back(Step::Run(job, Purpose::Spans { start_s: utterance.start_s }));
        }
    }

    fn utterance(&self, hops: Range<u64>, is_final: bool) -> Utterance {
        Utterance { start_s: self.time_s(hops.start), end_s: self.time_s(hops.end), is_final, anger: None }
    }

    fn score_due_words(&mut self) {
        while let Some(due) = self.words.as_ref().and_then(Words::due) {
            let now_s = self.now_s();
            let Some(words) = self.words.as_mut() else { return };
            if !self.settled && due.saturating_add(PITCH_LAG_HOPS) <= self.hop {
                self.frames.extend(self.hop);
            } else if !(self.settled && words.spoken_by(now_s)) {
                return;
            }
            words.score_phrase(&self.frames, &mut self.plan);
        }
    }

    fn tidy(&mut self) {
        let (mut audio, mut frames) = match &self.turn {
            Some(turn) => (turn.stepped, if self.spans.is_some() { turn.start } else { turn.stepped }),
            None => (self.hop.saturating_sub(RECALL_HOPS + PAD_HOPS), self.hop.saturating_sub(RECALL_HOPS + PAD_HOPS)),
        };
        if let Some((anger, turn)) = self.anger.as_ref().zip(self.turn.as_ref()) {
            let needed = anger.needs_from(turn);
            (audio, frames) = (audio.min(needed.0), frames.min(needed.1));
        }
        if let Some(words) = &self.words {
            self.frames.extend(self.hop);
            frames = frames.min(self.hop.saturating_sub(words.keep_hops()));
        }
        self.frames.forget(audio, frames);
    }
}
