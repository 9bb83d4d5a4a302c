//! Keeps words and file names from becoming escape sequences or formulas, and formats times.

use std::borrow::Cow;

use serde::Serialize;

/// Control characters, line separators, and the overrides that reorder the text after them.
fn acts_on_display(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// `text` on one line, with anything that a terminal would act on spelled out as `\u001b`.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(acts_on_display) {
        return text.into();
    }
    let spell = |c| if acts_on_display(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
    text.chars().map(spell).collect::<String>().into()
}

/// One line of JSON. serde_json leaves C1 controls as they are; [`printable`]'s spelling is also JSON's.
pub fn json(value: &impl Serialize) -> String {
    let line = serde_json::to_string(value).expect("records hold only strings, numbers and lists");
    printable(&line).into_owned()
}

/// A finished CSV cell that a spreadsheet shows as text. A lone dash, the name of standard input, is no formula.
pub fn csv_cell(text: &str) -> String {
    if text == "-" { text.into() } else { voxcue::files::csv_text(&printable(text)).into() }
}

/// `1:23.4`, with hours once there are any.
pub fn clock(time_s: f64) -> String {
    let tenths = (time_s * 10.0).round() as u64;
    let (hours, minutes, seconds) = (tenths / 36_000, tenths / 600 % 60, tenths / 10 % 60);
    match hours {
        0 => format!("{minutes}:{seconds:02}.{}", tenths % 10),
        _ => format!("{hours}:{minutes:02}:{seconds:02}.{}", tenths % 10),
    }
}

/// `8.1 s` for a short length of time, and [`clock`]'s form for a long one.
pub fn length(length_s: f64) -> String {
    if length_s < 60.0 { format!("{length_s:.1} s") } else { clock(length_s) }
}

/// `1 alert`, `2 alerts`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_spells_out_controls_and_still_means_the_same() {
        let text = "a\u{1b}[2J\u{9b}\u{7f}\n\u{202e}\\ü😀";
        let line = json(&text);
        assert!(!line.contains(acts_on_display), "{line:?}");
        assert_eq!(serde_json::from_str::<String>(&line).unwrap(), text);
    }

    #[test]
    fn rounding_carries_into_minutes_and_hours() {
        assert_eq!([0.04, 59.96, 83.26, 3599.96].map(clock), ["0:00.0", "1:00.0", "1:23.3", "1:00:00.0"]);
    }
}
