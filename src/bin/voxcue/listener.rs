//! One channel's stream, as `analyze` and `evaluate` both run it. It turns events into findings, and orders them so
//! that each utterance is followed by its words or spans.

use std::collections::VecDeque;

use voxcue::files::Word;
use voxcue::{DecidedBy, Event, Label, Samples, Stream};

use crate::models::Models;
use crate::record::{Alert, Emphasis, Finding, Score, Seconds, Summary, Utterance, Verdict};
use crate::stop::Result;

pub struct Listener {
    stream: Stream,
    rate_hz: u32,
    words: Words,
    /// Final utterances whose words are not all scored yet.
    held: VecDeque<Utterance>,
    /// The highest anger of speech, and where its utterance starts.
    peak: Option<(Score, Seconds)>,
}

/// A word's score, and whether it is emphasised.
type Outcome = (Option<f32>, bool);

/// The stream gets the words in order of time, so that an unordered file is scored too; they leave in the file's order.
#[derive(Default)]
struct Words {
    /// Those not yet passed on, each with its outcome once that is known.
    waiting: VecDeque<(Word, Option<Outcome>)>,
    passed_on: usize,
    unscored: usize,
    /// For each word that the stream has, its place in the file.
    places: Vec<usize>,
}

impl Listener {
    /// With `curve`, it also gives early scores.
    pub fn new(models: &Models, rate_hz: u32, words: Option<Vec<Word>>, curve: bool) -> Result<Self> {
        let stream = models.stream(rate_hz, words.is_some(), curve)?;
        let mut listener = Self { stream, rate_hz, words: Words::default(), held: VecDeque::new(), peak: None };
        if let Some(words) = words {
            let mut timed: Vec<_> =
                words.iter().enumerate().filter_map(|(place, word)| Some((word.time_s()?, place))).collect();
            timed.sort_by(|a, b| a.0.start.total_cmp(&b.0.start));
            let (times, places): (Vec<_>, _) = timed.into_iter().unzip();
            listener.stream.add_words(&times)?;
            let wait = |word: Word| {
                let unscorable = word.time_s().is_none().then_some((None, false));
                (word, unscorable)
            };
            listener.words = Words { waiting: words.into_iter().map(wait).collect(), places, ..Words::default() };
        }
        Ok(listener)
    }

    /// `far_end` is what the other side said in the same time.
    pub fn push(&mut self, samples: &[f32], far_end: Option<&[f32]>, found: &mut Vec<Finding>) -> Result<()> {
        if let Some(far_end) = far_end {
            self.stream.push_reference(Samples::F32(far_end), self.rate_hz)?;
        }
        self.stream.push(Samples::F32(samples))?;
        self.collect(found)
    }

    pub fn finish(&mut self, found: &mut Vec<Finding>) -> Result<()> {
        self.stream.finish()?;
        self.collect(found)?;
        self.words.pass_on(self.words.waiting.len(), found);
        Ok(())
    }

    pub fn summary(&self) -> Result<Summary> {
        let tally = self.stream.stats()?.tally;
        Ok(Summary {
            duration: Seconds(tally.duration_s),
            speech: Seconds(tally.speech_s),
            anger: self.peak.map(|(anger, _)| anger),
            peak: self.peak.map(|(_, start)| start),
            angry: Seconds(tally.angry_s),
            alerts: tally.alerts as usize,
        })
    }

    /// Once finished: whether so few words got a score that they are likely another recording's.
    pub fn lost_most_words(&self) -> bool {
        2 * self.words.unscored > self.words.passed_on
    }

    fn collect(&mut self, found: &mut Vec<Finding>) -> Result<()> {
        while let Some(event) = self.stream.poll()? {
            match event {
                Event::Utterance(turn) if turn.is_final => self.hold(&turn),
                Event::Utterance(turn) => {
                    found
                        .extend(turn.anger.map(|anger| Finding::EarlyScore { time_s: turn.end_s, anger: anger.angry }));
                }
                Event::Emphasis(voxcue::Emphasis { word_index: Some(index), score, emphasized, .. }) => {
                    let words = &mut self.words;
                    words.waiting[words.places[index as usize] - words.passed_on].1 = Some((score, emphasized));
                }
                Event::Emphasis(span) => found.push(Finding::Emphasis(Emphasis {
                    start: Some(Seconds(span.start_s)),
                    end: Some(Seconds(span.end_s)),
                    word: None,
                    score: span.score.map(Score),
                    emphasized: span.emphasized,
                    peak: Some(Seconds(span.peak_s)),
                })),
                Event::Alert(alert) => {
                    found.push(Finding::Alert(Alert { time: Seconds(alert.time_s), state: alert.state.name() }))
                }
                // Only workers drop audio, and the command runs none.
                Event::Gap { .. } | Event::End { .. } => {}
            }
            while let Some(words) = self.held.front().and_then(|turn| self.words.ready_by(turn.end.0)) {
                found.extend(self.held.pop_front().map(Finding::Utterance));
                self.words.pass_on(words, found);
            }
        }
        Ok(())
    }

    fn hold(&mut self, turn: &voxcue::Utterance) {
        let verdict = turn.anger.map(|anger| Verdict {
            label: anger.label,
            anger: Score(anger.angry),
            garbage: Score(anger.garbage),
            second_opinion: anger.decided_by == DecidedBy::Second,
        });
        let start = Seconds(turn.start_s);
        let anger = verdict.filter(|verdict| verdict.label != Label::Garbage).map(|verdict| verdict.anger);
        if anger > self.peak.map(|(anger, _)| anger) {
            self.peak = anger.map(|anger| (anger, start));
        }
        self.held.push_back(Utterance { start, end: Seconds(turn.end_s), verdict });
    }
}

impl Words {
    /// How many of the next words were said by `end_s`, or None if one of them is not scored yet.
    fn ready_by(&self, end_s: f64) -> Option<usize> {
        let said = |word: &Word| word.time_s().is_none_or(|time| time.start.midpoint(time.end) <= end_s);
        self.waiting
            .iter()
            .take_while(|(word, _)| said(word))
            .try_fold(0, |count, (_, result)| result.map(|_| count + 1))
    }

    fn pass_on(&mut self, count: usize, found: &mut Vec<Finding>) {
        self.passed_on += count;
        found.extend(self.waiting.drain(..count).map(|(word, result)| {
            let (score, emphasized) = result.unwrap_or_default();
            self.unscored += usize::from(score.is_none());
            let (start, end) = (word.start_s.map(Seconds), word.end_s.map(Seconds));
            Finding::Emphasis(Emphasis {
                start,
                end,
                word: Some(word.text),
                score: score.map(Score),
                emphasized,
                peak: None,
            })
        }));
    }
}
