//! Classes and emphasis labels from what raters typed.

use super::LabelRow;
use crate::error::Result;
use crate::files::refuse;
use crate::files::text::{self, key, quoted};

/// A clip's class, in the order of a model's labels.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Class {
    /// Speech without anger.
    NotAngry,
    /// Angry speech.
    Angry,
    /// No speech.
    Garbage,
}

impl Class {
    /// The name in tables and results.
    pub fn name(self) -> &'static str {
        match self {
            Self::NotAngry => "not_angry",
            Self::Angry => "angry",
            Self::Garbage => "garbage",
        }
    }

    fn named(label: &str) -> Option<Self> {
        match key(label).as_str() {
            "angry" | "anger" => Some(Self::Angry),
            "notangry" | "nonangry" | "noanger" | "calm" | "neutral" => Some(Self::NotAngry),
            "garbage" | "nonapplicable" => Some(Self::Garbage),
            _ => text::flag(label).map(|angry| if angry { Self::Angry } else { Self::NotAngry }),
        }
    }
}

/// Sets a clip's classes from its `label`, or if that is blank, from the mean of its `ratings`.
pub fn label_clip(row: &mut LabelRow, label: &str, ratings: &[&str]) -> Result<()> {
    for rating in ratings {
        let garbage = (Class::named(rating) == Some(Class::Garbage)).then_some(0.0);
        match text::number(rating).or(garbage) {
            Some(value) if (0.0..=5.0).contains(&value) => row.ratings.push(value as f32),
            _ => return refuse(format!("{} is no rating; give 1 to 5, or 0 for garbage", quoted(rating))),
        }
    }
    if !text::is_blank(label) {
        let Some(class) = Class::named(label) else {
            return refuse(format!("{} is no label; give angry, not_angry or garbage", quoted(label)));
        };
        (row.class, row.two_class) = (Some(class), Some(class).filter(|&class| class != Class::Garbage));
    } else if !ratings.is_empty() {
        // Deng et al., Eq. 1 and Eq. 2.
        let mean = row.ratings.iter().sum::<f32>() / ratings.len() as f32;
        row.class = Some(match mean {
            ..1.0 => Class::Garbage,
            1.0..=2.0 => Class::NotAngry,
            _ => Class::Angry,
        });
        row.two_class = match mean {
            0.5..1.5 => Some(Class::NotAngry),
            2.5.. => Some(Class::Angry),
            _ => None,
        };
    }
    Ok(())
}

/// Sets a word's emphasis from its `label`, or if that is blank, from `ratings` that all agree.
pub fn label_word(row: &mut LabelRow, label: &str, ratings: &[&str]) -> Result<()> {
    let read = |label: &str| match (key(label).as_str(), text::flag(label)) {
        (_, Some(emphasized)) => Ok(emphasized),
        ("emphasized" | "emphasised" | "emphasis", _) => Ok(true),
        ("notemphasized" | "notemphasised", _) => Ok(false),
        _ => refuse(format!("{} is no label; give 1 for emphasised, 0 for not, or nothing for unknown", quoted(label))),
    };
    let votes = ratings.iter().map(|rating| read(rating)).collect::<Result<Vec<bool>>>()?;
    row.ratings = votes.iter().map(|&vote| f32::from(vote)).collect();
    let agreed = votes.first().copied().filter(|first| votes.iter().all(|vote| vote == first));
    row.emphasized = if text::is_blank(label) { agreed } else { Some(read(label)?) };
    Ok(())
}
