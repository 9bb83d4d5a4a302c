//! NIST's CTM: recording, channel, start, duration and word on each line, and then fields that we do not need.

use super::{Recordings, Word};
use crate::error::Result;
use crate::files::sheet::end_of;
use crate::files::text::{self, Clock, quoted};
use crate::files::{at, refuse};

fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_data = |line: &str| !line.is_empty() && !line.starts_with(";;") && !line.starts_with('#');
    (1..).zip(text.lines().map(str::trim)).filter(move |(_, line)| is_data(line))
}

pub fn is_one(text: &str) -> bool {
    let is_time = |field: &&str| *field == "*" || text::number(field).is_some();
    match lines(text).next() {
        Some((_, line)) => line.split_whitespace().skip(2).take(2).filter(is_time).count() == 2,
        None => true,
    }
}

pub fn parse(text: &str) -> Result<Recordings> {
    // NIST counts channels from 1, but some tools write a 0.
    let first_channel = usize::from(!lines(text).any(|(_, line)| line.split_whitespace().nth(1) == Some("0")));
    let (mut recordings, mut clock, mut in_later_alternative) = (Recordings::default(), Clock::default(), false);
    for (number, line) in lines(text) {
        let mut read = || {
            let fields: Vec<&str> = line.split_whitespace().take(5).collect();
            let [recording, channel, start, duration, ref rest @ ..] = fields[..] else {
                return refuse(format!(
                    "{} is not a recording, a channel, a start, a duration and a word",
                    quoted(line)
                ));
            };
            // Of alternative readings the first stands, and "@" is the reading in which nothing was said.
            match rest.first().copied().unwrap_or("") {
                "<ALT>" => in_later_alternative = true,
                "<ALT_BEGIN>" | "<ALT_END>" => in_later_alternative = false,
                word if in_later_alternative || word == "@" || word == "<eps>" => {}
                word => {
                    let offset = if text::number(channel).is_some() { first_channel } else { 0 };
                    let channel = text::channel(channel)?.map(|channel| channel.saturating_sub(offset));
                    let start_s = clock.seconds(start)?;
                    let end_s = start_s.zip(clock.seconds(duration)?).map(|(start, length)| end_of(start, length));
                    recordings.add(recording, Word { text: word.into(), start_s, end_s, channel, emphasized: None })?;
                }
            }
            Ok(())
        };
        read().map_err(|error| at(format_args!("line {number}"), error))?;
    }
    Ok(recordings)
}
