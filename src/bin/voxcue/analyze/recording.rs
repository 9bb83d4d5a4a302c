//! Takes one recording through the engine, on a worker thread, and sends on what is found.

use voxcue::files::Word;

use super::labels::{self, LabelFiles};
use super::{Format, Options};
use crate::inputs::{Input, Inputs, channels_taken};
use crate::listener::Listener;
use crate::models::Models;
use crate::pool::Outbox;
use crate::record::{Finding, Record};
use crate::report::{Sketch, SoundBudget};
use crate::stop::{self, Failure, Result};

/// A file's records are sent this many at a time, to keep hand-overs between threads rare. A pipe's go at once.
const BATCH_RECORDS: usize = 1024;

/// What the main thread hears of a recording.
pub enum Part {
    Opened {
        channels: usize,
    },
    Records(Vec<Record>),
    /// Worth telling, though nothing failed.
    Warning(String),
    /// A word file or a label file failed, and the recording was analysed all the same.
    Problem(Failure),
}

/// What all the recordings of a run share.
pub struct Analysis<'a> {
    pub options: &'a Options,
    pub inputs: &'a Inputs<'a>,
    pub models: &'a Models,
    pub labels: LabelFiles<'a>,
    pub sound: SoundBudget,
}

struct Side {
    channel: usize,
    listener: Listener,
    sketch: Option<Sketch>,
}

impl Analysis<'_> {
    pub fn run(&self, input: &Input, outbox: &Outbox<Part>) -> Result<()> {
        let mut reader = self.inputs.open(input)?;
        let info = *reader.info();
        let customer = self.options.customer.map(usize::from);
        if customer.is_some() && info.channels > 2 {
            let cause =
                format!("it has {} channels, so --customer cannot tell the agent's; use --channel", info.channels);
            return Err(Failure::Error(cause));
        }
        let agent = customer.filter(|_| info.channels == 2).map(|customer| 1 - customer);
        let mut sides = self.sides(input, info.rate_hz, info.channels, outbox)?;
        outbox.send(Part::Opened { channels: info.channels })?;

        let live = input.is_stdin() || !input.path.is_file();
        let (mut found, mut batch, mut marks) = (Vec::new(), Vec::new(), Vec::new());
        let mut frames = 0;
        loop {
            let block = match reader.read() {
                Ok(block) => block,
                // What was found before the damage still stands. The missing summary tells that it is not all.
                Err(error) => return outbox.send(Part::Records(batch)).and(Err(error.into())),
            };
            // Also at the end: Ctrl-C ends the program that feeds a pipe too, and that must not pass for a whole call.
            stop::check()?;
            for Side { channel, listener, sketch } in &mut sides {
                match block {
                    Some(block) => listener.push(&block[*channel], agent.map(|agent| &block[agent][..]), &mut found)?,
                    None => listener.finish(&mut found)?,
                }
                match (sketch, block) {
                    (Some(sketch), Some(block)) => sketch.push(&block[*channel], &self.sound, &mut found),
                    (Some(sketch), None) => sketch.finish(&mut found),
                    (None, _) => {}
                }
                if self.labels.are_wanted() {
                    marks.extend(found.iter().filter_map(|finding| labels::mark(*channel, finding)));
                }
                batch.extend(found.drain(..).map(|finding| Record { channel: *channel, finding }));
            }
            let Some(block) = block else { break };
            frames += block[0].len() as u64;
            let heavy = matches!(batch.last(), Some(Record { finding: Finding::Sound(_), .. }));
            if batch.len() >= BATCH_RECORDS || heavy || (live && !batch.is_empty()) {
                outbox.send(Part::Records(std::mem::take(&mut batch)))?;
            }
        }

        for Side { channel, listener, .. } in &sides {
            batch.push(Record { channel: *channel, finding: Finding::Summary(listener.summary()?) });
        }
        outbox.send(Part::Records(batch))?;
        if let Some(warning) = reader.warning() {
            outbox.send(Part::Warning(warning.into()))?;
        }
        for side in sides.iter().filter(|side| side.listener.lost_most_words()) {
            let cause = "they have no times, overlap, or lie outside the audio";
            outbox.send(Part::Warning(format!("most words of channel {} cannot be scored: {cause}", side.channel)))?;
        }
        if sides.iter().any(|side| side.sketch.as_ref().is_some_and(Sketch::sound_was_cut)) {
            outbox.send(Part::Warning(SoundBudget::SPENT.into()))?;
        }
        let duration_s = frames as f64 / f64::from(info.rate_hz);
        self.labels
            .write(input, duration_s, info.channels, &marks)
            .or_else(|failure| outbox.send(Part::Problem(failure)))
    }

    fn sides(&self, input: &Input, rate_hz: u32, channels: usize, outbox: &Outbox<Part>) -> Result<Vec<Side>> {
        let options = self.options;
        let taken = options.customer.map(usize::from).or(options.input.channel);
        let wanted = channels_taken(taken, channels)?;
        let mut words = match self.inputs.words(input, channels, taken) {
            Err(failure) if options.input.words.is_none() => {
                outbox.send(Part::Problem(failure.naming(&input.path)))?;
                vec![None; channels]
            }
            words => words?,
        };
        if matches!(options.format, Format::Table) {
            words.iter_mut().flatten().for_each(sort_for_reading);
        }
        let for_report = options.report.is_some();
        let side = |channel: usize| {
            let listener = Listener::new(self.models, rate_hz, words[channel].take(), for_report)?;
            Ok(Side { channel, listener, sketch: for_report.then(|| Sketch::new(rate_hz, options.embed_audio)) })
        };
        wanted.map(side).collect()
    }
}

/// Puts words in order of time, so that each is shown with its utterance. One with no time stays after its neighbour.
fn sort_for_reading(words: &mut Vec<Word>) {
    let mut start_s = 0.0;
    let place = |word: Word| {
        start_s = word.time_s().map_or(start_s, |time| time.start);
        (start_s, word)
    };
    let mut placed: Vec<_> = words.drain(..).map(place).collect();
    placed.sort_by(|a, b| a.0.total_cmp(&b.0));
    words.extend(placed.into_iter().map(|(_, word)| word));
}
