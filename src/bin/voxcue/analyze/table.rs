//! The terminal view: a line for each utterance, a summary of each channel, and a ranking of the angriest calls.

use std::fmt::Write;

use console::style;
use voxcue::Label;

use super::Printer;
use crate::inputs::Input;
use crate::record::{Alert, Emphasis, Finding, Record, Summary, Utterance};
use crate::text::{clock, counted, length, printable};

const BAR_CELLS: usize = 10;
/// The label, the bar and the score, with the spaces between them.
const VERDICT_WIDTH: usize = 10 + 2 + BAR_CELLS + 5;

pub struct Table {
    several: bool,
    top: usize,
    anger_is_on: bool,
    /// The current recording's name, and whether it is yet to be printed.
    name: String,
    unannounced: bool,
    channels: usize,
    /// Once the current recording has a summary: whether any of its channels has anger.
    summarised: Option<bool>,
    recordings: usize,
    with_anger: usize,
    audio_s: f64,
    /// At most `top` channels, the angriest first.
    ranking: Vec<(Summary, String)>,
}

struct Line<'a> {
    time_s: f64,
    channel: usize,
    head: String,
    words: Vec<&'a Emphasis>,
}

impl Table {
    pub fn new(several: bool, top: usize, anger_is_on: bool) -> Self {
        Self {
            several,
            top,
            anger_is_on,
            name: String::new(),
            unannounced: false,
            channels: 0,
            summarised: None,
            recordings: 0,
            with_anger: 0,
            audio_s: 0.0,
            ranking: Vec::new(),
        }
    }

    fn line(&self, Line { time_s, channel, head, words }: &Line<'_>, out: &mut String) {
        let side = if self.channels > 1 { format!("ch{channel}  ") } else { String::new() };
        let line = format!("{}  {side}{head}  {}", style(format!("{:>9}", clock(*time_s))).dim(), said(words));
        out.extend([line.trim_end(), "\n"]);
    }

    fn summary(&mut self, channel: usize, summary: &Summary, out: &mut String) {
        let side = (self.channels > 1).then(|| format!("ch{channel}"));
        let mut facts = vec![format!("{} long", length(summary.duration.0))];
        facts.push(if summary.speech.0 > 0.0 {
            format!("{} of speech", length(summary.speech.0))
        } else {
            "no speech".into()
        });
        let angry = summary.angry.0 > 0.0;
        if let (Some(anger), Some(peak)) = (summary.anger, summary.peak) {
            facts.push(if angry { format!("{} angry", length(summary.angry.0)) } else { "none angry".into() });
            facts.push(format!("highest anger {:.2} at {}", anger.0, clock(peak.0)));
        }
        facts.extend((summary.alerts > 0).then(|| counted(summary.alerts, "alert")));
        let _ = writeln!(out, "  {}: {}", side.as_deref().unwrap_or("Summary"), facts.join(", "));

        if self.summarised.is_none() {
            self.recordings += 1;
            self.audio_s += summary.duration.0;
        }
        self.with_anger += usize::from(angry && self.summarised != Some(true));
        self.summarised = Some(angry || self.summarised == Some(true));
        if angry {
            // Alerts count first, because a long calm call gathers stray angry seconds.
            let rank = |summary: &Summary| (summary.alerts, summary.angry, summary.anger);
            let place = self.ranking.partition_point(|(other, _)| rank(other) >= rank(summary));
            let name = side.map_or(self.name.clone(), |side| format!("{} {side}", self.name));
            self.ranking.insert(place, (*summary, name));
            self.ranking.truncate(self.top);
        }
    }
}

impl Printer for Table {
    fn begin(&mut self, input: &Input, channels: usize, _out: &mut String) {
        self.name = printable(&input.name()).into();
        self.channels = channels;
        (self.unannounced, self.summarised) = (true, None);
    }

    fn print(&mut self, records: &[Record], out: &mut String) {
        if std::mem::take(&mut self.unannounced) {
            let _ = writeln!(out, "{}{}", if self.recordings > 0 { "\n" } else { "" }, style(&self.name).bold());
        }
        let mut lines: Vec<Line<'_>> = Vec::new();
        // For each channel, the line that its next words go on.
        let mut open = vec![None; self.channels];
        for &Record { channel, ref finding } in records {
            let mut add = |time_s, head| {
                lines.push(Line { time_s, channel, head, words: Vec::new() });
                lines.len() - 1
            };
            match finding {
                Finding::Utterance(turn) => open[channel] = Some(add(turn.start.0, verdict(turn))),
                Finding::Alert(alert) => _ = add(alert.time.0, state(alert)),
                Finding::Emphasis(word) => {
                    let line =
                        *open[channel].get_or_insert_with(|| add(word.start.unwrap_or_default().0, String::new()));
                    lines[line].words.push(word);
                }
                _ => {}
            }
        }
        lines.sort_by(|a, b| a.time_s.total_cmp(&b.time_s));
        lines.iter().for_each(|line| self.line(line, out));
        for Record { channel, finding } in records {
            if let Finding::Summary(summary) = finding {
                self.summary(*channel, summary, out);
            }
        }
    }

    fn finish(&mut self, failed: usize, out: &mut String) {
        if !self.several || self.recordings == 0 {
            return;
        }
        if !self.ranking.is_empty() {
            let heading =
                format!("{:>4}  {:>6}  {:>9}  {:<15}  {:>9}  recording", "", "alerts", "angry", "highest", "listen at");
            let _ = writeln!(out, "\n{}\n{}", style("Angriest calls").bold(), style(heading).dim());
        }
        for (place, (summary, name)) in (1..).zip(&self.ranking) {
            let anger = style(bar(summary.anger.map_or(0.0, |anger| anger.0))).red();
            let (angry, peak) = (length(summary.angry.0), clock(summary.peak.unwrap_or_default().0));
            let _ = writeln!(out, "{place:>4}  {:>6}  {angry:>9}  {anger}  {peak:>9}  {name}", summary.alerts);
        }
        let mut facts = vec![counted(self.recordings, "recording"), format!("{} of audio", length(self.audio_s))];
        facts.extend(self.anger_is_on.then(|| format!("{} with anger", self.with_anger)));
        facts.extend((failed > 0).then(|| format!("{failed} more could not be read")));
        let _ = writeln!(out, "\n{}", facts.join(", "));
    }
}

fn verdict(turn: &Utterance) -> String {
    let text = match turn.verdict.map(|verdict| (verdict.label, verdict.anger.0)) {
        Some((Label::Angry, anger)) => style(format!("ANGRY       {}", bar(anger))).red().bold(),
        Some((Label::NotAngry, anger)) => style(format!("not angry   {}", bar(anger))),
        Some((Label::Garbage, _)) => style(format!("{:VERDICT_WIDTH$}", "not speech")).dim(),
        None => style("speech".into()),
    };
    text.to_string()
}

fn state(alert: &Alert) -> String {
    if alert.state == "angry" { style("ALERT: angry").red().reverse() } else { style("calm again").green() }.to_string()
}

/// A score as a bar and a number.
fn bar(score: f32) -> String {
    let filled = ((score * BAR_CELLS as f32).round() as usize).min(BAR_CELLS);
    format!("{}{} {score:.2}", "█".repeat(filled), "·".repeat(BAR_CELLS - filled))
}

/// An utterance's words with the emphasised ones between stars, or without words the times of its emphases.
fn said(words: &[&Emphasis]) -> String {
    let mark = |text: &str| style(text).yellow().bold().to_string();
    let peaks: Vec<String> = words.iter().filter_map(|span| Some(mark(&clock(span.peak?.0)))).collect();
    if !peaks.is_empty() {
        return format!("emphasis at {}", peaks.join(", "));
    }
    let spell = |word: &&Emphasis| {
        let text = printable(word.word.as_deref().unwrap_or_default());
        if word.emphasized { mark(&format!("*{text}*")) } else { text.into() }
    };
    words.iter().map(spell).collect::<Vec<_>>().join(" ")
}
