//! Porter, "An algorithm for suffix stripping", 1980.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{Normalizer, PartOfSpeech};
use crate::Result;
use crate::store::{Saved, Stage};
use crate::text::affix::{ends_with_any, strip_end};

/// An ending, and what replaces it. In a list, only the first that matches is tried.
type Rule = (&'static str, &'static str);

const STEP_1A: [Rule; 4] = [("sses", "ss"), ("ies", "i"), ("ss", "ss"), ("s", "")];
#[rustfmt::skip]
const STEP_2: [Rule; 20] = [
    ("ational", "ate"), ("tional", "tion"), ("enci", "ence"), ("anci", "ance"), ("izer", "ize"),
    ("abli", "able"), ("alli", "al"), ("entli", "ent"), ("eli", "e"), ("ousli", "ous"),
    ("ization", "ize"), ("ation", "ate"), ("ator", "ate"), ("alism", "al"), ("iveness", "ive"),
    ("fulness", "ful"), ("ousness", "ous"), ("aliti", "al"), ("iviti", "ive"), ("biliti", "ble"),
];
const STEP_2_NLTK: [Rule; 2] = [("bli", "ble"), ("fulli", "ful")];
#[rustfmt::skip]
const STEP_3: [Rule; 7] = [
    ("icate", "ic"), ("ative", ""), ("alize", "al"), ("iciti", "ic"), ("ical", "ic"), ("ful", ""),
    ("ness", ""),
];
const STEP_4: [&str; 19] = [
    "al", "ance", "ence", "er", "ic", "able", "ible", "ant", "ement", "ment", "ent", "ion", "ou",
    "ism", "ate", "iti", "ous", "ive", "ize",
];

/// The Porter stemmer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Porter {
    /// With the amendments that NLTK makes by default.
    #[default]
    Nltk,
    /// As published in 1980.
    Original,
}

impl Normalizer for Porter {
    fn normalize<'a>(&self, word: &'a str, _: Option<PartOfSpeech>) -> Cow<'a, str> {
        let amended = *self == Self::Nltk;
        if amended && let Some(stem) = exception(word) {
            return Cow::Borrowed(stem);
        }
        let mut stem = Stem { text: word.to_owned(), amended };
        stem.plural();
        stem.participle();
        stem.final_y();
        stem.double_suffix();
        stem.replace(&STEP_3, 1);
        stem.last_suffix();
        stem.tidy();
        Cow::Owned(stem.text)
    }

    fn stage(&self) -> Result<Stage> {
        Stage::of(self)
    }
}

impl Saved for Porter {
    const NAME: &'static str = "porter";
}

fn exception(word: &str) -> Option<&str> {
    Some(match word {
        "skies" => "sky",
        "dying" => "die",
        "lying" => "lie",
        "tying" => "tie",
        "innings" | "outings" | "cannings" => &word[..word.len() - 1],
        "sky" | "news" | "inning" | "outing" | "canning" | "howe" => word,
        "proceed" | "exceed" | "succeed" => word,
        _ => return word.chars().nth(2).is_none().then_some(word),
    })
}

struct Stem {
    text: String,
    amended: bool,
}

impl Stem {
    /// Step 1a.
    fn plural(&mut self) {
        if self.amended && self.text.len() == 4 && self.text.ends_with("ies") {
            return self.cut(1, "");
        }
        self.replace(&STEP_1A, 0);
    }

    /// Step 1b.
    fn participle(&mut self) {
        if self.amended && self.text.ends_with("ied") {
            return self.cut(if self.text.len() == 4 { 1 } else { 2 }, "");
        }
        if self.replace(&[("eed", "ee")], 1) {
            return;
        }
        let base = self.text.strip_suffix("ed").or(self.text.strip_suffix("ing"));
        let Some(base) = base.filter(|base| vowels(base).any(|vowel| vowel)) else { return };
        self.text.truncate(base.len());
        if ends_with_any(&self.text, &["at", "bl", "iz"]) {
            self.text.push('e');
        } else if ends_with_double_consonant(&self.text) {
            if !self.text.ends_with(['l', 's', 'z']) {
                self.text.pop();
            }
        } else if measure(&self.text) == 1 && self.ends_short(&self.text) {
            self.text.push('e');
        }
    }

    /// Step 1c.
    fn final_y(&mut self) {
        let Some(base) = self.text.strip_suffix('y') else { return };
        let changes = if self.amended {
            vowels(base).skip(1).last() == Some(false)
        } else {
            vowels(base).any(|vowel| vowel)
        };
        if changes {
            self.cut(1, "i");
        }
    }

    /// Step 2.
    fn double_suffix(&mut self) {
        if self.amended {
            self.replace(&[("alli", "al")], 1);
            if self.text.ends_with("logi") && self.replace(&[("ogi", "og")], 1)
                || self.replace(&STEP_2_NLTK, 1)
            {
                return;
            }
        }
        self.replace(&STEP_2, 1);
    }

    /// Step 4.
    fn last_suffix(&mut self) {
        if let Some(base) = STEP_4.iter().find_map(|ending| strip_end(&self.text, ending))
            && measure(base) > 1
            && (&self.text[base.len()..] != "ion" || base.ends_with(['s', 't']))
        {
            self.text.truncate(base.len());
        }
    }

    /// Step 5.
    fn tidy(&mut self) {
        if let Some(base) = self.text.strip_suffix('e')
            && measure(base) > usize::from(self.ends_short(base))
        {
            self.text.pop();
        }
        if self.text.ends_with("ll") && measure(&self.text) > 1 {
            self.text.pop();
        }
    }

    /// Applies the first rule that matches, if it leaves a base of the `least` measure.
    /// Returns whether one matched.
    #[inline]
    fn replace(&mut self, rules: &[Rule], least: usize) -> bool {
        let found = rules.iter().find_map(|rule| Some((strip_end(&self.text, rule.0)?, rule)));
        let Some((base, (ending, replacement))) = found else { return false };
        if least == 0 || measure(base) >= least {
            self.cut(ending.len(), replacement);
        }
        true
    }

    fn cut(&mut self, length: usize, replacement: &str) {
        self.text.truncate(self.text.len() - length);
        self.text.push_str(replacement);
    }

    /// The paper's `*o`: consonant, vowel, and a consonant other than `w`, `x` or `y`.
    fn ends_short(&self, word: &str) -> bool {
        let (length, pattern) = vowels(word).fold((0, 0), |(length, bits), vowel| {
            (length + 1, (bits << 1 | u8::from(vowel)) & 0b111)
        });
        pattern == 0b010
            && if length == 2 { self.amended } else { !word.ends_with(['w', 'x', 'y']) }
    }
}

/// Whether each letter is a vowel, which `y` is after a consonant.
fn vowels(word: &str) -> impl Iterator<Item = bool> {
    word.chars().scan(true, |was_vowel, letter| {
        *was_vowel = matches!(letter, 'a' | 'e' | 'i' | 'o' | 'u') || letter == 'y' && !*was_vowel;
        Some(*was_vowel)
    })
}

/// The paper's `m`: how often a consonant follows a vowel.
fn measure(word: &str) -> usize {
    let mut was_vowel = false;
    vowels(word).filter(|&vowel| std::mem::replace(&mut was_vowel, vowel) && !vowel).count()
}

fn ends_with_double_consonant(word: &str) -> bool {
    let mut letters = word.chars().rev();
    letters.next() == letters.next() && vowels(word).last() == Some(false)
}
