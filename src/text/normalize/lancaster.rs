//! The Lancaster stemmer of Paice and Husk.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{Normalizer, PartOfSpeech};
use crate::Result;
use crate::store::{Saved, Stage};
use Kind::{Go, Intact, IntactGo, Stop};

/// Longer runs of letters are not words, and stay as they are.
const LONGEST_WORD: usize = 1000;

/// The Lancaster stemmer, as NLTK has it. It cuts deeper than the others.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Lancaster;

impl Normalizer for Lancaster {
    fn normalize<'a>(&self, word: &'a str, _: Option<PartOfSpeech>) -> Cow<'a, str> {
        let mut stem = word.to_owned();
        while stem.len() <= LONGEST_WORD
            && let Some(&(_, removed, added, kind)) = next_rule(&stem, stem == word)
        {
            stem.truncate(stem.len() - removed);
            stem.push_str(added);
            if matches!(kind, Stop | Intact) {
                break;
            }
        }
        Cow::Owned(stem)
    }

    fn stage(&self) -> Result<Stage> {
        Stage::of(self)
    }
}

impl Saved for Lancaster {
    const NAME: &'static str = "lancaster";
}

/// An ending, how many letters go, what is added, and the kind of rule.
type Rule = (&'static str, usize, &'static str, Kind);

#[derive(Clone, Copy)]
enum Kind {
    /// Stemming goes on after it.
    Go,
    /// Stemming ends with it.
    Stop,
    /// Only for a word that is still whole, and stemming ends with it.
    Intact,
    /// Only for a word that is still whole, and stemming goes on.
    IntactGo,
}

fn next_rule(stem: &str, intact: bool) -> Option<&'static Rule> {
    // NLTK chooses the rules by the last letter before any hyphen or digit.
    let last = stem.chars().take_while(|letter| letter.is_alphabetic()).last()?;
    rules(u8::try_from(last).ok()?).iter().find(|&&(ending, removed, _, kind)| {
        stem.ends_with(ending)
            && (intact || matches!(kind, Go | Stop))
            && stem.get(..stem.len().saturating_sub(removed)).is_some_and(is_acceptable)
    })
}

/// Two letters if the first is a vowel, and otherwise three that hold one.
fn is_acceptable(stem: &str) -> bool {
    let mut vowels = stem.chars().map(|letter| matches!(letter, 'a' | 'e' | 'i' | 'o' | 'u' | 'y'));
    match [vowels.next(), vowels.next(), vowels.next()] {
        [Some(true), Some(_), _] => true,
        [_, Some(second), Some(third)] => second || third,
        _ => false,
    }
}

#[rustfmt::skip]
fn rules(last_letter: u8) -> &'static [Rule] {
    match last_letter {
        b'a' => &[("ia", 2, "", Intact), ("a", 1, "", Intact)],
        b'b' => &[("bb", 1, "", Stop)],
        b'c' => &[("ytic", 3, "s", Stop), ("ic", 2, "", Go), ("nc", 1, "t", Go)],
        b'd' => &[
            ("dd", 1, "", Stop), ("ied", 3, "y", Go), ("ceed", 2, "ss", Stop), ("eed", 1, "", Stop),
            ("ed", 2, "", Go), ("hood", 4, "", Go),
        ],
        b'e' => &[("e", 1, "", Go)],
        b'f' => &[("lief", 1, "v", Stop), ("if", 2, "", Go)],
        b'g' => &[
            ("ing", 3, "", Go), ("iag", 3, "y", Stop), ("ag", 2, "", Go), ("gg", 1, "", Stop),
        ],
        b'h' => &[("th", 2, "", Intact), ("guish", 5, "ct", Stop), ("ish", 3, "", Go)],
        b'i' => &[("i", 1, "", Intact), ("i", 1, "y", Go)],
        b'j' => &[
            ("ij", 1, "d", Stop), ("fuj", 1, "s", Stop), ("uj", 1, "d", Stop), ("oj", 1, "d", Stop),
            ("hej", 1, "r", Stop), ("verj", 1, "t", Stop), ("misj", 2, "t", Stop),
            ("nj", 1, "d", Stop), ("j", 1, "s", Stop),
        ],
        b'l' => &[
            ("ifiabl", 6, "", Stop), ("iabl", 4, "y", Stop), ("abl", 3, "", Go),
            ("ibl", 3, "", Stop), ("bil", 2, "l", Go), ("cl", 1, "", Stop), ("iful", 4, "y", Stop),
            ("ful", 3, "", Go), ("ul", 2, "", Stop), ("ial", 3, "", Go), ("ual", 3, "", Go),
            ("al", 2, "", Go), ("ll", 1, "", Stop),
        ],
        b'm' => &[
            ("ium", 3, "", Stop), ("um", 2, "", Intact), ("ism", 3, "", Go), ("mm", 1, "", Stop),
        ],
        b'n' => &[
            ("sion", 4, "j", Go), ("xion", 4, "ct", Stop), ("ion", 3, "", Go), ("ian", 3, "", Go),
            ("an", 2, "", Go), ("een", 0, "", Stop), ("en", 2, "", Go), ("nn", 1, "", Stop),
        ],
        b'p' => &[("ship", 4, "", Go), ("pp", 1, "", Stop)],
        b'r' => &[
            ("er", 2, "", Go), ("ear", 0, "", Stop), ("ar", 2, "", Stop), ("or", 2, "", Go),
            ("ur", 2, "", Go), ("rr", 1, "", Stop), ("tr", 1, "", Go), ("ier", 3, "y", Go),
        ],
        b's' => &[
            ("ies", 3, "y", Go), ("sis", 2, "", Stop), ("is", 2, "", Go), ("ness", 4, "", Go),
            ("ss", 0, "", Stop), ("ous", 3, "", Go), ("us", 2, "", Intact), ("s", 1, "", IntactGo),
            ("s", 0, "", Stop),
        ],
        b't' => &[
            ("plicat", 4, "y", Stop), ("at", 2, "", Go), ("ment", 4, "", Go), ("ent", 3, "", Go),
            ("ant", 3, "", Go), ("ript", 2, "b", Stop), ("orpt", 2, "b", Stop),
            ("duct", 1, "", Stop), ("sumpt", 2, "", Stop), ("cept", 2, "iv", Stop),
            ("olut", 2, "v", Stop), ("sist", 0, "", Stop), ("ist", 3, "", Go), ("tt", 1, "", Stop),
        ],
        b'u' => &[("iqu", 3, "", Stop), ("ogu", 1, "", Stop)],
        b'v' => &[("siv", 3, "j", Go), ("eiv", 0, "", Stop), ("iv", 2, "", Go)],
        b'y' => &[
            ("bly", 1, "", Go), ("ily", 3, "y", Go), ("ply", 0, "", Stop), ("ly", 2, "", Go),
            ("ogy", 1, "", Stop), ("phy", 1, "", Stop), ("omy", 1, "", Stop), ("opy", 1, "", Stop),
            ("ity", 3, "", Go), ("ety", 3, "", Go), ("lty", 2, "", Stop), ("istry", 5, "", Stop),
            ("ary", 3, "", Go), ("ory", 3, "", Go), ("ify", 3, "", Stop), ("ncy", 2, "t", Go),
            ("acy", 3, "", Go),
        ],
        b'z' => &[("iz", 2, "", Go), ("yz", 1, "s", Stop)],
        _ => &[],
    }
}
