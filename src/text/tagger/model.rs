//! The tagger's weights, which `tools/tagger.py` trains. The features there and here must match.

use std::borrow::Cow;
use std::ops::Add;
use std::sync::LazyLock;

use hashbrown::HashMap;

use crate::text::{data, lexicon};

pub const TAGS: usize = 16;
/// A class is the roles that WordNet allows a word, and its inflection.
pub const CLASSES: usize = 64;

pub static MODEL: LazyLock<Model> = LazyLock::new(Model::load);

/// The evidence for each tag.
#[derive(Clone, Copy, Default)]
pub struct Scores([i16; TAGS]);

impl Scores {
    /// The first tag with the highest score.
    #[inline]
    pub fn best(self) -> usize {
        // With the tag in the low bits, this is one vector maximum and no branch.
        let packed: [i16; TAGS] =
            std::array::from_fn(|tag| self.0[tag].clamp(-2048, 2047) << 4 | (15 - tag as i16));
        15 - (packed.into_iter().fold(i16::MIN, i16::max) & 15) as usize
    }
}

impl Add for Scores {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|tag| self.0[tag].saturating_add(other.0[tag])))
    }
}

/// What a word says of its own tag and of its neighbours'.
#[derive(Clone)]
pub struct Clues {
    pub own: Scores,
    pub as_previous: Scores,
    pub as_next: Scores,
    pub as_second_next: Scores,
    pub class: usize,
}

/// A feature's scores, in the order of [`Clues`]. A rare feature has only the first.
type Feature = Vec<Scores>;

#[derive(Default)]
pub struct Model {
    /// By the last two tags.
    pub tags: Vec<Scores>,
    /// By the gap before the word, and the last tag.
    pub gap_before: Vec<Scores>,
    /// By the gap after the word, and its class.
    pub gap_after: Vec<Scores>,
    /// By the last tag, and the word's class.
    pub class: Vec<Scores>,
    /// By whether the sentence has had a finite verb, and the word's class.
    pub verb: Vec<Scores>,
    /// By whether the word opens a sentence, and its shape.
    pub shape: Vec<Scores>,
    suffixes: HashMap<&'static str, Feature>,
    classes: HashMap<usize, Feature>,
    /// The words that have weights of their own, with all their features summed.
    words: HashMap<&'static str, Clues>,
}

impl Model {
    fn load() -> Self {
        let (mut model, mut words) = (Self::default(), Vec::new());
        for (name, weights) in data::rows(data::TAGGER) {
            let rows = parse(weights);
            match (name, name.split_at(1)) {
                ("tags", _) => model.tags = rows,
                ("before", _) => model.gap_before = rows,
                ("after", _) => model.gap_after = rows,
                ("class", _) => model.class = rows,
                ("verb", _) => model.verb = rows,
                ("shape", _) => model.shape = rows,
                (_, ("-", suffix)) => model.suffixes.extend([(suffix, rows)]),
                (_, ("#", class)) => model.classes.extend(class.parse().map(|class| (class, rows))),
                (_, (_, word)) => words.push((word, rows)),
            }
        }
        model.words = words.iter().map(|(word, own)| (*word, model.sum(word, Some(own)))).collect();
        model
    }

    /// The clues of a frequent word in lower case, unless it is a number or a name such as `co2`.
    #[inline]
    pub fn common(&self, word: &str) -> Option<&Clues> {
        self.words.get(word).filter(|_| !word.ends_with(|c: char| c.is_ascii_digit()))
    }

    pub fn clues(&self, word: &str) -> Cow<'_, Clues> {
        let is_number = word.starts_with(|c: char| c.is_ascii_digit());
        let key = if is_number { Cow::Borrowed("0") } else { word.to_lowercase().into() };
        self.words.get(&*key).map_or_else(|| Cow::Owned(self.sum(&key, None)), Cow::Borrowed)
    }

    fn sum(&self, key: &str, own: Option<&Feature>) -> Clues {
        let inflection = ["s", "ed", "ing"].iter().position(|ending| key.ends_with(ending));
        let class = usize::from(lexicon::roles(key)) + 16 * inflection.map_or(0, |place| place + 1);
        let starts = key.char_indices().rev().skip(1).take(3).filter(|&(start, _)| start > 0);
        let suffixes = starts.filter_map(|(start, _)| self.suffixes.get(&key[start..]));

        let mut sums = [Scores::default(); 4];
        for feature in suffixes.chain(self.classes.get(&class)).chain(own) {
            sums.iter_mut().zip(feature).for_each(|(sum, &row)| *sum = *sum + row);
        }
        let [own, as_previous, as_next, as_second_next] = sums;
        Clues { own, as_previous, as_next, as_second_next, class }
    }
}

fn parse(weights: &str) -> Vec<Scores> {
    let weights: Vec<i16> = weights.split_ascii_whitespace().flat_map(str::parse).collect();
    weights.as_chunks().0.iter().copied().map(Scores).collect()
}
