//! The HTML report. It is written as the results come, so it takes no memory; its scripts draw it in the browser.
//!
//! Each call is a block of JSON arrays, one a line, and then a block with its summary. `common.js` reads them.

mod sketch;

use std::io::Write;
use std::path::{Component, Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use serde_json::json;
use voxcue::files::OutputFile;

pub use self::sketch::{Sketch, SoundBudget};
use crate::inputs::Input;
use crate::models::Models;
use crate::record::{Finding, Record, Score, Seconds, Summary};
use crate::stop::{Failure, Result};
use crate::text::{self, printable};

const HEAD: &str = include_str!("head.html");
const STYLE: &str = include_str!("page.css");
const SCRIPT: &str =
    concat!(include_str!("common.js"), include_str!("list.js"), include_str!("timeline.js"), include_str!("call.js"));

pub struct Report {
    file: OutputFile,
    /// The real folder of the report, which links start from.
    folder: Option<PathBuf>,
    summaries: Vec<ChannelSummary>,
}

#[derive(Serialize)]
struct ChannelSummary {
    channel: usize,
    #[serde(flatten)]
    summary: Summary,
}

impl Report {
    pub fn create(path: &Path, models: &Models) -> Result<Self> {
        let file = OutputFile::create(path)?;
        let folder = std::path::absolute(path).ok().and_then(|path| path.parent()?.canonicalize().ok());
        let mut report = Self { file, folder, summaries: Vec::new() };
        let run = json!({
            "about": format!("Made by voxcue {} with {}", env!("CARGO_PKG_VERSION"), models.names()),
            "threshold": models.info().anger.map(|contract| contract.thresholds.angry),
            "emphasis": models.info().emphasis.is_some(),
        });
        let head = HEAD.replacen("</head>", &format!("<style>\n{STYLE}</style>\n</head>"), 1);
        report.write(&format!("{head}<script type=\"application/json\" id=\"run\">{}</script>\n", inert(&run)))?;
        Ok(report)
    }

    pub fn begin(&mut self) -> Result<()> {
        self.write("<script type=\"application/jsonl\">\n")
    }

    pub fn add(&mut self, records: &[Record]) -> Result<()> {
        for Record { channel, finding } in records {
            let line = match finding {
                Finding::Utterance(turn) => {
                    inert(&("u", channel, turn.start, turn.end, turn.name(), turn.verdict.map(|verdict| verdict.anger)))
                }
                Finding::Emphasis(word) if word.times_s().is_none() => continue,
                Finding::Emphasis(word) => {
                    inert(&("e", channel, word.start, word.end, &word.word, word.score, word.emphasized))
                }
                Finding::Alert(alert) => inert(&("a", channel, alert.time, alert.state)),
                Finding::EarlyScore { time_s, anger } => inert(&("s", channel, Seconds(*time_s), Score(*anger))),
                Finding::Outline { step_s, peaks } => inert(&("w", channel, step_s, BASE64_STANDARD.encode(peaks))),
                Finding::Sound(bytes) => inert(&("p", channel, BASE64_STANDARD.encode(bytes))),
                Finding::Summary(summary) => {
                    self.summaries.push(ChannelSummary { channel: *channel, summary: *summary });
                    continue;
                }
            };
            self.write(&(line + "\n"))?;
        }
        Ok(())
    }

    pub fn end(&mut self, input: &Input, error: Option<&str>) -> Result<()> {
        let playable = !input.is_stdin() && input.path.is_file();
        let link = self.folder.as_deref().filter(|_| playable).and_then(|folder| link(folder, &input.path));
        let channels = std::mem::take(&mut self.summaries);
        let name = if input.is_stdin() { "Standard input".into() } else { input.name() };
        let call = json!({"name": printable(&name), "link": link, "error": error.map(printable), "channels": channels});
        self.write(&format!("</script><script type=\"application/json\" class=\"summary\">{}</script>\n", inert(&call)))
    }

    pub fn commit(mut self) -> Result<()> {
        self.write(&format!("<script>\n{SCRIPT}</script>\n</body>\n</html>\n"))?;
        Ok(self.file.commit()?)
    }

    fn write(&mut self, text: &str) -> Result<()> {
        self.file.write_all(text.as_bytes()).map_err(|error| Failure::from(error).naming(self.file.path()))
    }
}

/// JSON that cannot end its script element or open a comment in it.
fn inert(value: &impl Serialize) -> String {
    text::json(value).replace('<', "\\u003c")
}

/// The relative URL of `recording` from `folder`, so that the two can be moved together.
fn link(folder: &Path, recording: &Path) -> Option<String> {
    let recording = recording.canonicalize().ok()?;
    let shared = folder.components().zip(recording.components()).take_while(|(a, b)| a == b).count();
    let encode = |part: Component<'_>| -> String {
        let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._".contains(&byte);
        let spell = |&byte: &u8| if plain(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") };
        part.as_os_str().as_encoded_bytes().iter().map(spell).collect()
    };
    let down: Vec<String> = recording.components().skip(shared).map(encode).collect();
    (shared > 0).then(|| "../".repeat(folder.components().count() - shared) + &down.join("/"))
}
