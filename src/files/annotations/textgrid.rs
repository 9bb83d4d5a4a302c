//! Praat's TextGrid text formats. The long one is the short one with comments, so one scanner reads both:
//! only numbers, quoted strings and flags that stand free are data (Praat manual, "TextGrid file formats").

use std::io::{self, Write};

use super::{Interval, Tier};
use crate::error::Result;
use crate::files::text::{number, quoted};
use crate::files::{limits, refuse};

pub fn is_one(text: &str) -> bool {
    let first = text.trim_start().lines().next().unwrap_or("");
    first.contains("\"ooTextFile") && !first.starts_with(['{', '[']) || first.starts_with("\"Praat chronological")
}

/// The interval tiers, without their empty intervals.
pub fn parse(text: &str) -> Result<Vec<Tier>> {
    let mut scanner = Scanner { rest: text, line: 1 };
    if !scanner.string()?.starts_with("ooTextFile") {
        return refuse("it is a chronological TextGrid; save it as a text file or a short text file");
    }
    let class = scanner.string()?;
    if class != "TextGrid" {
        return refuse(format!("it is a Praat {}, not a TextGrid", quoted(&class)));
    }
    scanner.times()?;
    let tier_count = match scanner.token()? {
        Some(Token::Flag("<exists>")) => scanner.count()?,
        Some(Token::Flag("<absent>")) => 0,
        other => return scanner.unexpected(other, "<exists>"),
    };
    limits::check(tier_count, limits::TIERS, "tiers")?;
    let (mut tiers, mut labelled) = (Vec::new(), 0);
    for _ in 0..tier_count {
        let has_intervals = match scanner.token()? {
            Some(Token::Text("IntervalTier")) => true,
            Some(Token::Text("TextTier")) => false,
            other => return scanner.unexpected(other, "the class of a tier"),
        };
        let mut tier = Tier::titled(&scanner.string()?);
        scanner.times()?;
        for _ in 0..scanner.count()? {
            let (start_s, end_s) = if has_intervals { scanner.times()? } else { (scanner.number()?, 0.0) };
            let text = scanner.string()?;
            if has_intervals && !text.trim().is_empty() {
                labelled += 1;
                limits::check(labelled, limits::WORDS, "labelled intervals")?;
                tier.intervals.push(Interval { start_s, end_s, text: text.trim().into(), line: scanner.line });
            }
        }
        tiers.extend(has_intervals.then_some(tier));
    }
    match scanner.token()? {
        None => Ok(tiers),
        more => scanner.unexpected(more, "the end of the file, by the sizes given,"),
    }
}

enum Token<'a> {
    /// Without its outer quotes; the inner ones are still doubled.
    Text(&'a str),
    Number(&'a str),
    Flag(&'a str),
}

struct Scanner<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Scanner<'a> {
    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count();
        self.rest = rest;
        taken
    }

    fn take_until(&mut self, stop: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(stop).unwrap_or(self.rest.len()))
    }

    fn token(&mut self) -> Result<Option<Token<'a>>> {
        let parts = |c: char| c.is_whitespace() || c == '=';
        loop {
            self.take_until(|c| !parts(c));
            match self.rest.chars().next() {
                None => return Ok(None),
                Some('"') => return self.quoted().map(Some),
                Some('0'..='9' | '-' | '+' | '.') => return Ok(Some(Token::Number(self.take_until(parts)))),
                Some('<') => return Ok(Some(Token::Flag(self.take_until(parts)))),
                Some('!') => self.take_until(|c| c == '\n'),
                Some(_) => self.take_until(parts),
            };
        }
    }

    fn quoted(&mut self) -> Result<Token<'a>> {
        let mut end = 0;
        while self.rest[end..].starts_with('"') {
            match self.rest[end + 1..].find('"') {
                Some(length) => end += length + 2,
                None => return refuse(format!("line {}: a quotation mark is never closed", self.line)),
            }
        }
        Ok(Token::Text(&self.take(end)[1..end - 1]))
    }

    fn string(&mut self) -> Result<String> {
        match self.token()? {
            Some(Token::Text(text)) => Ok(text.replace("\"\"", "\"")),
            other => self.unexpected(other, "a text in quotes"),
        }
    }

    fn number(&mut self) -> Result<f64> {
        match self.token()? {
            // Adding zero turns -0 into 0.
            Some(Token::Number(text)) if number(text).is_some() => Ok(number(text).unwrap_or(0.0) + 0.0),
            other => self.unexpected(other, "a number"),
        }
    }

    fn times(&mut self) -> Result<(f64, f64)> {
        Ok((self.number()?, self.number()?))
    }

    fn count(&mut self) -> Result<usize> {
        match self.number()? {
            count if count >= 0.0 && count.fract() == 0.0 => Ok(count as usize),
            other => refuse(format!("line {}: {other} is no count", self.line)),
        }
    }

    fn unexpected<T>(&self, found: Option<Token<'_>>, wanted: &str) -> Result<T> {
        match found {
            Some(Token::Text(text) | Token::Number(text) | Token::Flag(text)) => {
                refuse(format!("line {}: {wanted} should come here, not {}", self.line, quoted(text)))
            }
            None => refuse(format!("the TextGrid is cut: it ends on line {}, where {wanted} should come", self.line)),
        }
    }
}

/// The long format, with empty intervals between the labelled ones.
pub fn write(mut out: impl Write, duration_s: f64, tiers: &[Tier]) -> io::Result<()> {
    writeln!(out, "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n")?;
    writeln!(out, "xmin = 0\nxmax = {duration_s}\ntiers? <exists>\nsize = {}\nitem []:", tiers.len())?;
    for (number, tier) in (1..).zip(tiers) {
        let (mut intervals, mut time_s) = (Vec::new(), 0.0);
        for interval in &tier.intervals {
            intervals.extend([(time_s, interval.start_s, ""), (interval.start_s, interval.end_s, &interval.text)]);
            time_s = interval.end_s;
        }
        intervals.push((time_s, duration_s, ""));
        intervals.retain(|(start_s, end_s, _)| start_s < end_s);
        writeln!(out, "    item [{number}]:\n        class = \"IntervalTier\"\n        name = \"{}\"", tier.title())?;
        writeln!(out, "        xmin = 0\n        xmax = {duration_s}\n        intervals: size = {}", intervals.len())?;
        for (number, (start_s, end_s, text)) in (1..).zip(intervals) {
            writeln!(out, "        intervals [{number}]:\n            xmin = {start_s}\n            xmax = {end_s}")?;
            writeln!(out, "            text = \"{}\"", text.replace('"', "\"\""))?;
        }
    }
    Ok(())
}
