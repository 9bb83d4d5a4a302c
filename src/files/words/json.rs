//! The JSON of Vosk, Whisper and WhisperX. All are trees of lists whose leaves are words, so one visitor folds any
//! of them into words as it reads, and keeps nothing else in memory.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::fmt;

use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::error::Category;

use super::Word;
use crate::error::{Error, Result};
use crate::files::limits;
use crate::files::text::{self, Clock, key};

/// The keys that lead to words, best first: WhisperX gives its words under both "segments" and "word_segments".
const LISTS: [&str; 10] = [
    "words",
    "result",
    "terms",
    "segments",
    "wordsegments",
    "chunks",
    "monologues",
    "alternatives",
    "channels",
    "results",
];
/// Those of them whose items are always words.
const WORD_LISTS: [&str; 4] = ["words", "result", "terms", "wordsegments"];

pub fn is_one(text: &str) -> bool {
    let mut marks = text.chars().filter(|c| !c.is_whitespace());
    matches!((marks.next(), marks.next()), (Some('{'), _) | (Some('['), None | Some('{' | '[' | ']' | '"')))
}

/// Reads one value, or many in a row, as a program that prints each of Vosk's results writes them.
pub fn parse(text: &str) -> Result<Result<Vec<Word>, String>> {
    let (text, values) = standard(text)?;
    let reading = Reading::default();
    let mut reader = serde_json::Deserializer::from_str(&text);
    let mut words = Vec::new();
    for _ in 0..values {
        match (Node { reading: &reading, list: "" }).deserialize(&mut reader) {
            Ok(Found::Words(more)) => words.extend(more),
            Ok(_) => {}
            Err(error) => return Err(damage(error)),
        }
        limits::check(words.len(), limits::WORDS, "words")?;
    }
    reader.end().map_err(damage)?;
    Ok(match (reading.is_ours.get(), words.is_empty()) {
        (true, _) => Err("it holds voxcue's results, not word timings".into()),
        (_, true) if !reading.has_text.get() => Err("it is not the JSON of Vosk, Whisper or WhisperX".into()),
        (_, false) if !reading.has_words.get() => {
            Err("it has text but no word times; give Whisper --word_timestamps True, or call Vosk's SetWords".into())
        }
        _ => Ok(words),
    })
}

fn damage(error: serde_json::Error) -> Error {
    Error::Format(match error.classify() {
        Category::Eof => format!("the JSON is cut: {error}"),
        Category::Syntax => format!("it is not valid JSON: {error}"),
        Category::Data | Category::Io => error.to_string(),
    })
}

/// Checks the limits, counts the values at the top, and replaces Python's NaN and Infinity, which are not JSON.
fn standard(text: &str) -> Result<(Cow<'_, str>, usize)> {
    let (mut repaired, mut copied, mut values) = (String::new(), 0, 0);
    let (mut depth, mut objects, mut in_string, mut escaped) = (0_usize, 0, false, false);
    for (index, byte) in text.bytes().enumerate() {
        match byte {
            _ if escaped => escaped = false,
            b'"' => in_string = !in_string,
            _ if in_string => escaped = byte == b'\\',
            b'[' | b'{' => {
                values += usize::from(depth == 0);
                (depth, objects) = (depth + 1, objects + usize::from(byte == b'{'));
                limits::check(depth, limits::NESTING, "levels of nesting")?;
                // WhisperX gives each word twice, and segments besides.
                limits::check(objects / 3, limits::WORDS, "words")?;
            }
            b']' | b'}' => depth = depth.saturating_sub(1),
            b'N' | b'I' | b'-' if index >= copied => {
                if let Some(name) = ["NaN", "Infinity", "-Infinity"].iter().find(|&n| text[index..].starts_with(n)) {
                    repaired.extend([&text[copied..index], "null"]);
                    copied = index + name.len();
                }
            }
            _ => {}
        }
    }
    Ok((if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(repaired + &text[copied..]) }, values))
}

/// What has been seen of the whole file.
#[derive(Default)]
struct Reading {
    clock: RefCell<Clock>,
    /// A transcript or a list for one, even if empty.
    has_text: Cell<bool>,
    /// A word of its own, rather than a part of a text.
    has_words: Cell<bool>,
    is_ours: Cell<bool>,
}

/// A value under the key `list`.
#[derive(Clone, Copy)]
struct Node<'a> {
    reading: &'a Reading,
    list: &'static str,
}

enum Found {
    Nothing,
    Text(String),
    Number(f64),
    Words(Vec<Word>),
}

impl Found {
    fn text(self) -> Option<String> {
        match self {
            Self::Text(text) => Some(text.trim().into()),
            Self::Number(number) => Some(number.to_string()),
            Self::Nothing | Self::Words(_) => None,
        }
    }
}

impl Node<'_> {
    fn seconds<E: de::Error>(self, value: Found) -> Result<Option<f64>, E> {
        match value {
            Found::Nothing => Ok(None),
            Found::Number(seconds) => Ok(Some(seconds)),
            Found::Text(text) => self.reading.clock.borrow_mut().seconds(text.trim()).map_err(E::custom),
            Found::Words(_) => Err(E::custom("a time must be a number of seconds")),
        }
    }

    fn time<'de, A: MapAccess<'de>>(self, fields: &mut A, in_word: bool) -> Result<Option<f64>, A::Error> {
        let value = fields.next_value_seed(Node { list: "", ..self })?;
        self.strictly(self.seconds(value), in_word)
    }

    /// Outside a word or a list of words, a value that cannot be read counts as absent.
    fn strictly<T, E>(self, value: Result<Option<T>, E>, in_word: bool) -> Result<Option<T>, E> {
        if in_word || WORD_LISTS.contains(&self.list) { value } else { Ok(value.unwrap_or(None)) }
    }

    /// The words of an object that has no list of them: itself, or the words of its text, untimed.
    fn leaves(self, mut word: Word, name: Option<String>, text: Option<String>) -> Vec<Word> {
        let timed = word.start_s.is_some() && self.list != "segments";
        let is_word = |text: &&String| WORD_LISTS.contains(&self.list) || timed && !text.contains(' ');
        if let Some(name) = name.or_else(|| text.as_ref().filter(is_word).cloned()) {
            self.reading.has_words.set(true);
            word.text = name;
            return vec![word];
        }
        let untimed = |part: &str| Word { text: part.into(), ..Word::default() };
        text.unwrap_or_default().split_whitespace().take(limits::WORDS + 1).map(untimed).collect()
    }
}

impl<'de> DeserializeSeed<'de> for Node<'_> {
    type Value = Found;

    fn deserialize<D: de::Deserializer<'de>>(self, reader: D) -> Result<Found, D::Error> {
        reader.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Node<'_> {
    type Value = Found;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a recogniser's result")
    }

    fn visit_unit<E>(self) -> Result<Found, E> {
        Ok(Found::Nothing)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Found, E> {
        Ok(Found::Text(value.to_string()))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Found, E> {
        Ok(Found::Number(value as f64))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Found, E> {
        Ok(Found::Number(value as f64))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Found, E> {
        Ok(Found::Number(value))
    }

    fn visit_str<E>(self, value: &str) -> Result<Found, E> {
        Ok(Found::Text(value.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Found, A::Error> {
        let (mut words, mut index) = (Vec::new(), 0);
        while let Some(item) = items.next_element_seed(self)? {
            // One word past the limit is enough for `parse` to refuse the file.
            let wanted = words.len() <= limits::WORDS && (self.list != "alternatives" || index == 0);
            if let (Found::Words(more), true) = (item, wanted) {
                let channel = (self.list == "channels").then_some(index);
                words.extend(more.into_iter().map(|word| Word { channel: word.channel.or(channel), ..word }));
            }
            index += 1;
        }
        if index == 0 {
            self.reading.has_text.set(true);
        }
        Ok(Found::Words(words))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Found, A::Error> {
        let (mut word, mut name, mut text) = (Word::default(), None, None);
        let (mut best, mut words, mut our_keys) = (LISTS.len(), Vec::new(), 0);
        let value = Node { list: "", ..self };
        while let Some(field) = fields.next_key::<String>()? {
            match key(&field).as_str() {
                "word" => name = Some(fields.next_value_seed(value)?.text().unwrap_or_default()),
                "text" => text = fields.next_value_seed(value)?.text(),
                // A recorder's metadata may have dates under these names, so only a word's times must be times.
                "start" | "starttime" => word.start_s = self.time(&mut fields, name.is_some())?,
                "end" | "endtime" => word.end_s = self.time(&mut fields, name.is_some())?,
                "timestamp" if self.list == "chunks" => (word.start_s, word.end_s) = fields.next_value()?,
                "channel" => {
                    let channel = fields.next_value_seed(value)?.text().unwrap_or_default();
                    word.channel = self.strictly(text::channel(&channel).map_err(de::Error::custom), name.is_some())?;
                }
                other => match LISTS[..best].iter().position(|list| *list == other) {
                    Some(rank) => match fields.next_value_seed(Node { list: LISTS[rank], ..self })? {
                        Found::Words(found) if !found.is_empty() => (best, words) = (rank, found),
                        _ => {}
                    },
                    None => {
                        our_keys += usize::from(["type", "file"].contains(&other));
                        fields.next_value::<IgnoredAny>()?;
                    }
                },
            }
        }
        self.reading.is_ours.set(self.reading.is_ours.get() || our_keys == 2 && word.channel.is_some());
        self.reading.has_text.set(self.reading.has_text.get() || text.is_some());
        let channel = word.channel;
        if words.is_empty() {
            words = self.leaves(word, name, text);
        }
        words.iter_mut().for_each(|word| word.channel = word.channel.or(channel));
        Ok(Found::Words(words))
    }
}
