//! `voxcue info`: what this installation runs on, and with.

use std::io::{self, Write};

use clap::Args;
use serde_json::json;
use voxcue::model::{Contract, Task};

use crate::models::{ModelOptions, Models};
use crate::record::Score;
use crate::stop::Result;
use crate::text::{json, printable};

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Args)]
pub struct Options {
    /// How to print it
    #[arg(long, default_value = "table", value_parser = ["table", "json"])]
    format: String,
    #[command(flatten)]
    models: ModelOptions,
}

pub fn run(options: &Options) -> Result<()> {
    let mut out = io::stdout();
    let for_people = options.format == "table";
    // These two come first, so that a report of a runtime that does not load still has them.
    if for_people {
        writeln!(out, "version         {VERSION}\nSIMD            {}", voxcue::dsp::vector::simd_level())?;
    }
    let models = Models::load(&options.models)?;
    let info = models.info();
    if !for_people {
        let describe = |model: &Contract| {
            let thresholds: serde_json::Map<_, _> =
                thresholds(model).into_iter().map(|(name, value)| (name.into(), json!(Score(value)))).collect();
            let (set, rate) = (model.features.set.name(), model.features.rate_hz);
            json!({"name": model.name, "feature_set": set, "sample_rate": rate, "thresholds": thresholds, "corpora": model.corpora})
        };
        let all = json!({
            "version": VERSION,
            "simd": info.simd,
            "runtime": info.runtime.map(|runtime| json!({"version": runtime.version, "path": runtime.path.to_string_lossy()})),
            "provider": info.provider.name(),
            "anger": info.anger.map(describe),
            "second_opinion": info.second_opinion.map(describe),
            "emphasis": info.emphasis.map(describe),
        });
        return Ok(writeln!(out, "{}", json(&all))?);
    }

    let runtime = info.runtime.map(|runtime| format!("ONNX Runtime {}, {}", runtime.version, runtime.path.display()));
    let mut lines =
        vec![("runtime", runtime.unwrap_or("not needed".into())), ("provider", info.provider.name().into())];
    for (role, model) in [("anger", info.anger), ("second opinion", info.second_opinion), ("emphasis", info.emphasis)] {
        let Some(model) = model else {
            lines.push((role, "off".into()));
            continue;
        };
        let thresholds: Vec<_> = thresholds(model).iter().map(|(name, value)| format!("{name} {value:.3}")).collect();
        lines.push((role, format!("{} ({} at {} Hz)", model.name, model.features.set.name(), model.features.rate_hz)));
        lines.extend([("  thresholds", thresholds.join(", ")), ("  trained on", model.corpora.join(", "))]);
    }
    Ok(lines.iter().try_for_each(|(name, value)| writeln!(out, "{name:16}{}", printable(value)))?)
}

fn thresholds(model: &Contract) -> Vec<(&'static str, f32)> {
    let at = model.thresholds;
    match model.task {
        Task::Anger => vec![("angry", at.angry), ("garbage", at.garbage), ("doubt", at.doubt), ("alert", at.alert)],
        Task::Emphasis => vec![("word", at.word), ("span", at.span)],
    }
}
