//! Keeps words and file names from becoming escape sequences, and formats times.

use std::borrow::Cow;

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
