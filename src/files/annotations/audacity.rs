//! Audacity's label files: start, end and text, parted by tabs. An export joins all label tracks, so our labels
//! begin with their tier, as in "anger ch1: angry". Labels that name no tier make one of their own.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::{ANGER, EMPHASIS, Interval, Tier, WORDS};
use crate::error::Result;
use crate::files::text::{number, quoted};
use crate::files::{limits, refuse};

pub fn is_one(text: &str) -> bool {
    text.lines().find(|line| !line.trim().is_empty()).and_then(label).is_some()
}

fn label(line: &str) -> Option<(f64, f64, &str)> {
    let mut fields = line.splitn(3, '\t').map(str::trim);
    let (start_s, end_s, text) = (number(fields.next()?)?, number(fields.next()?)?, fields.next().unwrap_or(""));
    (!text.contains('\t')).then_some((start_s, end_s, text))
}

pub fn parse(text: &str) -> Result<Vec<Tier>> {
    let mut tiers: BTreeMap<(&str, Option<usize>), Vec<Interval>> = BTreeMap::new();
    // A line that begins with a backslash holds the frequencies of the label above it.
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty() && !line.starts_with('\\'));
    for (count, (line, content)) in (1..).zip(lines) {
        limits::check(count, limits::WORDS, "labels")?;
        let Some((start_s, end_s, text)) = label(content) else {
            return refuse(format!(
                "line {line}: {} is not a start, an end and a label, parted by tabs",
                quoted(content)
            ));
        };
        let named = text.split_once(':').and_then(|(title, text)| {
            let tier = Tier::titled(title);
            Some(([ANGER, WORDS, EMPHASIS].into_iter().find(|name| tier.is(name))?, tier.channel, text.trim()))
        });
        let (name, channel, text) = named.unwrap_or(("", None, text));
        if name == WORDS {
            // Words with no emphasis label are not emphasised, even where the file has none at all.
            tiers.entry((EMPHASIS, channel)).or_default();
        }
        if !text.is_empty() {
            tiers.entry((name, channel)).or_default().push(Interval { start_s, end_s, text: text.into(), line });
        }
    }
    if let Some(stray) = tiers.get(&("", None)).filter(|_| tiers.len() > 1).and_then(|labels| labels.first()) {
        let (line, text) = (stray.line, quoted(&stray.text));
        return refuse(format!(
            "line {line}: begin {text} with \"anger:\", \"words:\" or \"emphasis:\", like the others"
        ));
    }
    Ok(tiers.into_iter().map(|((name, channel), intervals)| Tier { name: name.into(), channel, intervals }).collect())
}

pub fn write(mut out: impl Write, tiers: &[Tier]) -> io::Result<()> {
    let mut labels: Vec<(&Tier, &Interval)> =
        tiers.iter().flat_map(|tier| tier.intervals.iter().map(move |interval| (tier, interval))).collect();
    labels.retain(|(tier, interval)| tier.name != EMPHASIS || interval.text != "0");
    labels.sort_by(|(_, a), (_, b)| a.start_s.total_cmp(&b.start_s));
    for (tier, Interval { start_s, end_s, text, .. }) in labels {
        writeln!(out, "{start_s:.6}\t{end_s:.6}\t{}: {text}", tier.title())?;
    }
    Ok(())
}
