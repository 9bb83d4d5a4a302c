//! Turns the models' answers into events, in the planned order, and keeps the stream's tally.

use std::collections::VecDeque;
use std::sync::Arc;

use super::alert::Alerts;
use super::anger::RECENT_HOPS;
use super::detector::Setup;
use super::event::{Alert, Anger, CallState, Emphasis, Event, Label, Tally, Utterance};
use super::plan::{Job, Purpose, Step};
use super::score::{self, Vote};
use crate::error::Result;
use crate::features::logmel::FRAME_MS;
use crate::model::{Contract, Model, Output};

pub struct Judge {
    second_opinion: Option<Arc<Model>>,
    early_scores: bool,
    alerts: Option<Alerts>,
    /// The steps of the open utterance, each with its rows.
    votes: Vec<(Vote, usize)>,
    /// Whether the latest final utterance was garbage, in which no emphasis is reported.
    garbage: bool,
    at_last_final: Tally,
    pub tally: Tally,
}

impl Judge {
    pub fn new(setup: &Setup) -> Self {
        let alerts = |model: &Arc<Model>| Alerts::new(model.contract().thresholds.alert, setup.sensitivity);
        Self {
            second_opinion: setup.second_opinion.clone(),
            early_scores: setup.early_scores,
            alerts: setup.anger.as_ref().map(alerts),
            votes: Vec::new(),
            garbage: false,
            at_last_final: Tally::default(),
            tally: Tally::default(),
        }
    }

    /// Works off `plan` up to its first unanswered job. When `hurried`, it asks for no second opinion.
    pub fn resolve(&mut self, plan: &mut VecDeque<Step>, hurried: bool, events: &mut Vec<Event>) -> Result<()> {
        while let Some(step) = plan.pop_front() {
            match step {
                Step::Report(event) => self.report(event, events),
                Step::Run(Job { model, answer: Some(answer), .. }, purpose) => {
                    let next = self.use_answer(model.contract(), &answer?, purpose, hurried, events);
                    next.into_iter().for_each(|step| plan.push_front(step));
                }
                unanswered => {
                    plan.push_front(unanswered);
                    break;
                }
            }
        }
        Ok(())
    }

    fn use_answer(
        &mut self,
        contract: &Contract,
        output: &Output,
        purpose: Purpose,
        hurried: bool,
        events: &mut Vec<Event>,
    ) -> Option<Step> {
        let probabilities = || output.logits.iter().map(|&logit| score::sigmoid(logit)).collect::<Vec<_>>();
        match purpose {
            Purpose::Anger { utterance, rows, turn_s, audio } => {
                let anger = self.count_vote(contract, output, rows, turn_s, utterance.is_final);
                let utterance = Utterance { anger: Some(anger), ..utterance };
                self.raise_alerts(&utterance, &anger, events);
                let doubted = anger.label != Label::Garbage && anger.angry >= contract.thresholds.doubt && !hurried;
                if let (true, Some(model), Some(audio)) = (doubted, &self.second_opinion, audio) {
                    return Some(Step::Run(Job::on_audio(model, &audio), Purpose::SecondOpinion { utterance, turn_s }));
                }
                self.report(Event::Utterance(utterance), events);
            }
            Purpose::SecondOpinion { utterance, turn_s } => {
                let anger = utterance.anger.map(|first| score::second_opinion(&first, output, contract, turn_s));
                self.report(Event::Utterance(Utterance { anger, ..utterance }), events);
            }
            Purpose::Spans { .. } if self.garbage => {}
            Purpose::Spans { start_s } => {
                let (probabilities, hop_s) = (probabilities(), f64::from(contract.features.hop_ms) / 1000.0);
                // A frame stands for the hop around its centre.
                let time = |frames: f64| start_s + (frames - 0.5) * hop_s + f64::from(FRAME_MS) / 2000.0;
                for (run, centre) in score::spans(&probabilities, contract.thresholds.span) {
                    let (start_s, end_s, peak_s) = (time(run.start as f64), time(run.end as f64), time(centre));
                    let score = Some(score::mean(&probabilities[run]));
                    let span = Emphasis { start_s, end_s, peak_s, score, emphasized: true, word_index: None };
                    self.report(Event::Emphasis(span), events);
                }
            }
            Purpose::Words(records) => {
                let probabilities = probabilities();
                for (record, frames) in records {
                    let score = frames.map(|frames| score::mean(&probabilities[frames]));
                    let emphasized = score.is_some_and(|score| score >= contract.thresholds.word);
                    self.report(Event::Emphasis(Emphasis { score, emphasized, ..record }), events);
                }
            }
        }
        None
    }

    /// The utterance's anger with this answer counted in. A model that is not stepped gives all of it in each answer.
    fn count_vote(&mut self, contract: &Contract, output: &Output, rows: usize, turn_s: f64, is_final: bool) -> Anger {
        self.votes.push((Vote::of(output, rows), rows));
        let mut covered = 0;
        let recent = self.votes.iter().rev().take_while(|(_, rows)| {
            covered += rows;
            covered - rows / 2 <= RECENT_HOPS as usize || covered == *rows
        });
        let recent = Vote::total(recent.map(|&(vote, _)| vote)).anger(contract, turn_s).angry;
        let anger = Vote::total(self.votes.iter().map(|&(vote, _)| vote)).anger(contract, turn_s);
        if is_final || contract.steps.is_none() {
            self.votes.clear();
        }
        Anger { recent, ..anger }
    }

    fn raise_alerts(&mut self, utterance: &Utterance, anger: &Anger, events: &mut Vec<Event>) {
        let Some(alerts) = self.alerts.as_mut().filter(|_| anger.label != Label::Garbage) else { return };
        let changed = alerts.hear(utterance.start_s, utterance.end_s, anger.recent);
        let state = alerts.state();
        self.tally.state = state;
        if changed {
            self.report(Event::Alert(Alert { time_s: utterance.end_s, state, anger: anger.recent }), events);
        }
    }

    fn report(&mut self, event: Event, events: &mut Vec<Event>) {
        match event {
            Event::Utterance(utterance) => self.count_utterance(&utterance),
            Event::Emphasis(emphasis) => {
                self.tally.words += u64::from(emphasis.word_index.is_some());
                self.tally.emphases += u64::from(emphasis.emphasized);
            }
            Event::Alert(alert) => self.tally.alerts += u64::from(alert.state == CallState::Angry),
            Event::Gap { start_s, end_s } => self.tally.dropped_s += end_s - start_s,
            Event::End { .. } => {}
        }
        if self.early_scores || !matches!(event, Event::Utterance(Utterance { is_final: false, .. })) {
            events.push(event);
        }
    }

    /// An early score counts until the next score of its utterance replaces it.
    fn count_utterance(&mut self, utterance: &Utterance) {
        let (tally, label) = (&mut self.tally, utterance.anger.map(|anger| anger.label));
        let score = utterance.anger.filter(|anger| anger.label != Label::Garbage).map(|anger| anger.angry);
        let (garbage, length_s) = (label == Some(Label::Garbage), utterance.end_s - utterance.start_s);
        tally.last_anger = score.or(tally.last_anger);
        tally.peak_anger = [score, self.at_last_final.peak_anger].into_iter().flatten().reduce(f32::max);
        tally.speech_s = self.at_last_final.speech_s + if garbage { 0.0 } else { length_s };
        tally.angry_s = self.at_last_final.angry_s + if label == Some(Label::Angry) { length_s } else { 0.0 };
        if utterance.is_final {
            tally.utterances += u64::from(!garbage);
            (self.at_last_final, self.garbage) = (*tally, garbage);
        }
    }
}
