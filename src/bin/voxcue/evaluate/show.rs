//! Lays an evaluation out for people.

use std::fmt::Write;

use console::{Alignment, measure_text_width, pad_str, style};

use super::clips::ClipFigures;
use super::metrics::Figure;
use super::words::{Detection, WordFigures};
use super::{Evaluation, Figures, Grouped};
use crate::text::{counted, printable};

pub fn evaluation(evaluation: &Evaluation<'_>) -> String {
    let mut out = String::new();
    for result in &evaluation.tables {
        let _ = write!(out, "{}", style(printable(&result.table)).bold());
        if let Some(split) = evaluation.split {
            let _ = write!(out, ", split {}", printable(split));
        }
        match &result.figures {
            Figures::Clips(figures) => clips(figures, &mut out),
            Figures::Words(figures) => words(figures, &mut out),
        }
        if result.failed > 0 {
            let _ = writeln!(out, "  Left out, as named above: {} faulty rows or recordings", result.failed);
        }
        out.push('\n');
    }
    let two_class = |figures: &Figures| matches!(figures, Figures::Clips(figures) if figures.all.uar.is_some());
    let averaged = evaluation.tables.iter().filter(|result| two_class(&result.figures)).count();
    if let (2.., Some(uar), Some(auc)) = (averaged, evaluation.mean_uar, evaluation.mean_auc) {
        let _ = writeln!(out, "Mean of {averaged} tables: UAR {:.1}%, AUC {auc:.3}", 100.0 * uar);
    }
    let _ = writeln!(out, "Scored with {}. Brackets hold 95% intervals.", printable(&evaluation.models));
    out
}

fn clips(figures: &Grouped<ClipFigures>, out: &mut String) {
    let all = &figures.all;
    let classes = format!("{} angry, {} not angry, {} garbage", all.angry, all.not_angry, all.garbage);
    let _ = writeln!(out, ": {} ({classes}), {:.2} h", counted(all.clips, "clip"), all.hours);
    let lines = [
        ("UAR", percent(all.uar)),
        ("AUC", decimal(all.auc)),
        ("Calibration error", decimal(all.calibration_error)),
        ("Angry called angry (recall)", percent(all.recall)),
        ("Not angry called angry", percent(all.false_alarms)),
        ("Garbage called angry", percent(all.garbage_false_alarms)),
        ("Garbage called garbage", percent(all.garbage_recall)),
        ("Speech called garbage or missed", percent(all.speech_lost)),
        ("Angry with an alert", percent(all.alerted)),
        ("Others with an alert", percent(all.false_alerts)),
        ("Sent to the second opinion", percent(all.second_opinion)),
    ];
    grid(
        lines.into_iter().filter(|(_, figure)| !figure.is_empty()).map(|(name, figure)| vec![name.into(), figure]),
        out,
    );
    groups(
        figures,
        &["clips", "UAR", "AUC", "recall", "not angry called angry", "garbage called angry"],
        out,
        |group| {
            let shares = [group.recall, group.false_alarms, group.garbage_false_alarms].map(percent);
            [vec![group.clips.to_string(), percent(group.uar), decimal(group.auc)], shares.into()].concat()
        },
    );
}

fn words(figures: &Grouped<WordFigures>, out: &mut String) {
    let all = &figures.all;
    let _ =
        writeln!(out, ": {} ({} emphasised, {} unscored)", counted(all.words, "word"), all.emphasized, all.unscored);
    let column = |title: &str, found: &Detection| {
        let [precision, recall, top, marked] =
            [found.precision, found.recall, found.top_is_focus, found.marked].map(percent);
        [title.into(), decimal(found.auc), decimal(found.f1), precision, recall, top, marked]
    };
    let (timed, untimed) = (column("with timings", &all.with_timings), column("without", &all.without_timings));
    let names = ["", "AUC", "F1", "Precision", "Recall", "Top word is the focus", "Words marked"];
    let lines = names
        .into_iter()
        .zip(timed)
        .zip(untimed)
        .filter(|((_, timed), untimed)| !(timed.is_empty() && untimed.is_empty()));
    let strays = vec!["Spans outside any word".into(), String::new(), all.stray_spans.to_string()];
    grid(lines.map(|((name, timed), untimed)| vec![name.into(), timed, untimed]).chain([strays]), out);
    groups(figures, &["words", "AUC", "F1", "F1 without timings", "top word is the focus"], out, |group| {
        let (timed, untimed) = (&group.with_timings, &group.without_timings);
        vec![
            group.words.to_string(),
            decimal(timed.auc),
            decimal(timed.f1),
            decimal(untimed.f1),
            percent(timed.top_is_focus),
        ]
    });
}

/// A grid for each grouping, without the columns that are empty all the way down.
fn groups<F>(figures: &Grouped<F>, titles: &[&str], out: &mut String, cells: impl Fn(&F) -> Vec<String>) {
    for (column, groups) in &figures.by {
        let rows: Vec<_> =
            groups.iter().map(|(value, group)| [vec![printable(value).into()], cells(group)].concat()).collect();
        let heading =
            std::iter::once(format!("By {}", printable(column))).chain(titles.iter().map(|title| title.to_string()));
        let used = |i: usize| rows.iter().any(|row| !row[i].is_empty());
        let keep =
            |row: Vec<String>| row.into_iter().enumerate().filter(|(i, _)| used(*i)).map(|(_, cell)| cell).collect();
        out.push('\n');
        grid(std::iter::once(heading.collect()).chain(rows.iter().cloned()).map(keep), out);
    }
}

fn grid(rows: impl Iterator<Item = Vec<String>>, out: &mut String) {
    let rows: Vec<_> = rows.collect();
    let width = |i: usize| rows.iter().map(|row| measure_text_width(&row[i])).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    for row in &rows {
        let cells: Vec<_> =
            row.iter().zip(&widths).map(|(cell, width)| pad_str(cell, *width, Alignment::Left, None)).collect();
        let _ = writeln!(out, "  {}", cells.join("   ").trim_end());
    }
}

fn percent(figure: Option<Figure>) -> String {
    spell(figure, "%", |value| format!("{:.1}", 100.0 * value))
}

fn decimal(figure: Option<Figure>) -> String {
    spell(figure, "", |value| format!("{value:.3}"))
}

fn spell(figure: Option<Figure>, unit: &str, number: fn(f64) -> String) -> String {
    let Some(Figure { value, low, high, counts }) = figure else { return String::new() };
    // Resamples that all agree, as on a small table with no error, show no certainty but a lack of data.
    let interval = if low < high { format!(" [{}, {}]", number(low), number(high)) } else { String::new() };
    let counts = counts.map_or(String::new(), |counts| format!(" {}/{}", counts.count, counts.of));
    format!("{}{unit}{interval}{counts}", number(value))
}
