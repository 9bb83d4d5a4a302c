//! The formats for scripts and spreadsheets: JSON Lines and CSV, one record a line.

use serde::Serialize;
use serde_json::Value;

use super::Printer;
use crate::inputs::Input;
use crate::record::{Finding, Record};
use crate::text::{csv_cell, json};

#[derive(Serialize)]
struct Line<'a> {
    #[serde(rename = "type")]
    kind: &'static str,
    file: &'a str,
    channel: usize,
    #[serde(flatten)]
    finding: &'a Finding,
}

fn lines<'a>(file: &'a str, records: &'a [Record]) -> impl Iterator<Item = Line<'a>> {
    records.iter().filter_map(move |Record { channel, finding }| {
        Some(Line { kind: finding.kind()?, file, channel: *channel, finding })
    })
}

#[derive(Default)]
pub struct JsonLines {
    file: String,
}

impl Printer for JsonLines {
    fn begin(&mut self, input: &Input, _channels: usize, _out: &mut String) {
        self.file = input.name().into();
    }

    fn print(&mut self, records: &[Record], out: &mut String) {
        out.extend(lines(&self.file, records).map(|line| json(&line) + "\n"));
    }
}

/// Every field of every type of record. New ones go at the end.
const COLUMNS: &str = "type,file,channel,start,end,label,anger,garbage,second_opinion,word,score,emphasized,peak,\
                       time,state,duration,speech,angry,alerts";

pub struct Csv {
    file: String,
}

impl Csv {
    pub fn new(out: &mut String) -> Self {
        out.extend([COLUMNS, "\n"]);
        Self { file: String::new() }
    }
}

impl Printer for Csv {
    fn begin(&mut self, input: &Input, _channels: usize, _out: &mut String) {
        self.file = input.name().into();
    }

    fn print(&mut self, records: &[Record], out: &mut String) {
        for line in lines(&self.file, records) {
            let fields = serde_json::to_value(line).expect("records hold only strings and numbers");
            let cell = |column| match &fields[column] {
                Value::Null => String::new(),
                Value::String(text) => csv_cell(text),
                number => number.to_string(),
            };
            out.extend([&COLUMNS.split(',').map(cell).collect::<Vec<_>>().join(","), "\n"]);
        }
    }
}
