//! The host's words: which can be scored, and in which phrases. Every word gets one record, in the order given.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use super::event::{Emphasis, Event};
use super::frames::Frames;
use super::plan::{Job, Purpose, Step};
use super::{HOPS_PER_S, MAX_UTTERANCE_HOPS, PAD_HOPS, seconds};
use crate::features::logmel::{BANDS, MelFrame, SILENCE};
use crate::features::prosody;
use crate::model::Model;

/// Recognisers round their times, so words may overlap each other by this much.
const SLACK_S: f64 = 0.05;
/// A longer pause between words ends a phrase.
const PHRASE_PAUSE_S: f64 = 0.6;
/// Inside a word's times, a pause is longer than a weak consonant, and 25 dB (as a natural logarithm) under its peak.
const MIN_PAUSE_MS: usize = 180;
const PAUSE_DEPTH: f32 = 5.76;
const MAX_PHRASE_S: f64 = (MAX_UTTERANCE_HOPS / HOPS_PER_S) as f64;
/// How many waiting words a new one can show to be out of order.
const REVIEWED_WORDS: usize = 64;

struct Word {
    time_s: Range<f64>,
    usable: bool,
}

pub struct Words {
    model: Arc<Model>,
    history_s: f64,
    waiting: VecDeque<Word>,
    /// The index of the first waiting word.
    next_index: u64,
    /// The last words scored, which give the next ones their context.
    context_s: Vec<Range<f64>>,
    /// The next phrase, as a count of waiting words, and the time that it spans.
    phrase: Option<(usize, Range<f64>)>,
}

fn hop_at(time_s: f64) -> u64 {
    (time_s * HOPS_PER_S as f64).round() as u64
}

/// The frames of `word` less a pause at either end, which some recognisers count in and which would pass for length.
/// None if it is all digital silence, as lost audio is.
fn without_pauses(mel: &[MelFrame], word: Range<usize>, hop_ms: u32) -> Option<Range<usize>> {
    let levels = mel[word.clone()].iter().map(|frame| frame[BANDS]);
    let loudest = levels.clone().fold(f32::NEG_INFINITY, f32::max);
    let pause = |quiet_frames: usize| if quiet_frames * hop_ms as usize >= MIN_PAUSE_MS { quiet_frames } else { 0 };
    let is_quiet = |level: &f32| *level < loudest - PAUSE_DEPTH;
    let (before, after) = (levels.clone().take_while(is_quiet).count(), levels.rev().take_while(is_quiet).count());
    (loudest > SILENCE[BANDS] + 0.1).then(|| word.start + pause(before)..word.end - pause(after))
}

impl Words {
    pub fn new(model: Arc<Model>, history_s: f64) -> Self {
        Self { model, history_s, waiting: VecDeque::new(), next_index: 0, context_s: Vec::new(), phrase: None }
    }

    /// The hops of frames to keep: the history, or a whole phrase and the pause after it.
    pub fn keep_hops(&self) -> u64 {
        hop_at(self.history_s.max(MAX_PHRASE_S + 1.0)) + 2 * PAD_HOPS
    }

    pub fn add(&mut self, words_s: &[Range<f64>], now_s: f64, plan: &mut VecDeque<Step>) {
        let reviewed = self.waiting.len().saturating_sub(REVIEWED_WORDS);
        let oldest_s = (now_s - self.history_s).max(0.0);
        self.waiting.extend(words_s.iter().map(|time_s| {
            let length_s = time_s.end - time_s.start;
            Word {
                time_s: time_s.clone(),
                usable: time_s.start >= oldest_s && length_s > 0.0 && length_s <= MAX_PHRASE_S,
            }
        }));
        let settled = self.waiting.range(..reviewed).rev().take(REVIEWED_WORDS).find(|word| word.usable);
        let after_s = settled.map(|word| &word.time_s).or(self.context_s.last()).map_or(0.0, |time_s| time_s.end);
        self.keep_longest_order(reviewed, after_s);
        self.advance(plan);
    }

    /// Of the words from `first` on, keeps the most that follow `after_s` and each other without overlap. So one stray
    /// time costs one word, and not all after it.
    fn keep_longest_order(&mut self, first: usize, after_s: f64) {
        // For each length of chain, the last word of the one that ends soonest; and each word's predecessor.
        let (mut ends, mut before): (Vec<usize>, _) = (Vec::new(), vec![None; self.waiting.len() - first]);
        for i in first..self.waiting.len() {
            let Range { start, end } = self.waiting[i].time_s;
            let latest_s = (start + SLACK_S).min(start.midpoint(end));
            if !std::mem::take(&mut self.waiting[i].usable) || latest_s < after_s {
                continue;
            }
            let length = ends.partition_point(|&last| self.waiting[last].time_s.end <= latest_s);
            before[i - first] = length.checked_sub(1).map(|shorter| ends[shorter]);
            match ends.get_mut(length) {
                Some(last) if end < self.waiting[*last].time_s.end => *last = i,
                Some(_) => {}
                None => ends.push(i),
            }
        }
        for i in std::iter::successors(ends.last().copied(), |&i| before[i - first]) {
            self.waiting[i].usable = true;
        }
    }

    fn take(&mut self) -> Option<(Emphasis, Word)> {
        let word = self.waiting.pop_front()?;
        let (Range { start: start_s, end: end_s }, word_index) = (word.time_s.clone(), Some(self.next_index));
        self.next_index += 1;
        let peak_s = start_s.midpoint(end_s);
        Some((Emphasis { start_s, end_s, peak_s, score: None, emphasized: false, word_index }, word))
    }

    /// Reports the unusable words at the front, and finds the phrase after them.
    fn advance(&mut self, plan: &mut VecDeque<Step>) {
        while self.waiting.front().is_some_and(|word| !word.usable) {
            plan.extend(self.take().map(|(record, _)| Step::Report(Event::Emphasis(record))));
        }
        self.phrase = self.waiting.front().map(|first| (1, first.time_s.clone()));
        let Some((count, phrase_s)) = &mut self.phrase else { return };
        for (i, word) in self.waiting.iter().enumerate().skip(1).filter(|(_, word)| word.usable) {
            if word.time_s.start - phrase_s.end > PHRASE_PAUSE_S || word.time_s.end - phrase_s.start > MAX_PHRASE_S {
                break;
            }
            (*count, phrase_s.end) = (i + 1, word.time_s.end);
        }
    }

    /// The hop up to which the next phrase needs its frames.
    pub fn due(&self) -> Option<u64> {
        self.phrase.as_ref().map(|(_, phrase_s)| hop_at(phrase_s.end).saturating_add(PAD_HOPS))
    }

    /// Whether the last word of the next phrase has begun by `now_s`.
    pub fn spoken_by(&self, now_s: f64) -> bool {
        self.phrase.as_ref().is_some_and(|&(count, _)| self.waiting[count - 1].time_s.start < now_s)
    }

    /// Plans the next phrase on the frames that there are. Words outside them stay unscored.
    pub fn score_phrase(&mut self, frames: &Frames, plan: &mut VecDeque<Step>) {
        let (Some(due), Some((count, phrase_s))) = (self.due(), self.phrase.clone()) else { return };
        let held = frames.prosody_hops();
        let mut start_s = phrase_s.start;
        let context = self.context_s.iter().rev().take_while(|word_s| {
            let near = start_s - word_s.end <= PHRASE_PAUSE_S && phrase_s.end - word_s.start <= MAX_PHRASE_S;
            let kept = near && hop_at(word_s.start) >= due.saturating_sub(self.keep_hops()).max(held.start);
            start_s = if kept { word_s.start } else { start_s };
            kept
        });
        let forgotten = self.context_s.len() - context.count();
        self.context_s.drain(..forgotten);

        let start = hop_at(start_s).saturating_sub(PAD_HOPS).clamp(held.start, held.end);
        let hops = start..due.clamp(start, held.end);
        let config = self.model.contract().features;
        let mel = frames.mel(&config, hops.clone());
        let (rows, origin_s) = (mel.len(), seconds(hops.start));
        let mut ranges: Vec<Range<usize>> = Vec::new();
        let mut place = |word_s: &Range<f64>| {
            let within = prosody::frames_of(&config, &(word_s.start - origin_s..word_s.end - origin_s));
            let first = within.start.max(ranges.last().map_or(0, |last| last.end));
            let found = (first < rows && word_s.end > origin_s).then(|| first..within.end.clamp(first + 1, rows));
            let found = found.and_then(|word| without_pauses(mel, word, config.hop_ms));
            ranges.extend(found.clone());
            found
        };
        for word_s in &self.context_s {
            place(word_s);
        }
        let mut records = Vec::new();
        while let Some((record, word)) = (records.len() < count).then(|| self.take()).flatten() {
            let found = word.usable.then(|| place(&word.time_s)).flatten();
            self.context_s.extend(found.is_some().then_some(word.time_s));
            records.push((record, found));
        }
        if records.iter().any(|(_, found)| found.is_some()) {
            let job = Job::on_rows(&self.model, frames.prosody(&config, hops, Some(&ranges)));
            plan.push_back(Step::Run(job, Purpose::Words(records)));
        } else {
            plan.extend(records.into_iter().map(|(record, _)| Step::Report(Event::Emphasis(record))));
        }
        self.advance(plan);
    }
}
