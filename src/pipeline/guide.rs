//! An expert's categories, for topics to follow.

use crate::corpus::{Document, Field};
use crate::error::ensure;
use crate::metric::Categories;
use crate::text::Texts;
use crate::vectorize::TermMatrix;
use crate::{Error, Result, TopicId};

/// Categories that topics are to follow, each given by a name, some words, or a few patents.
///
/// They become the first topics, in alphabetical order, and give them their names.
///
/// ```
/// use patlas::{Document, pipeline::Guide};
///
/// let guide = Guide::default()
///     .name("Platooning")
///     .words("Perception", "lidar radar camera")
///     .example("Parking", Document::new("P1", "Automated valet", "A car finds a free bay."));
/// assert_eq!(guide.names(), ["Parking", "Perception", "Platooning"]);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Guide {
    /// Each has a label, and may have no text.
    examples: Vec<Document>,
}

impl Guide {
    /// Takes the labelled ones of `documents` as examples, and each `label_name` as words.
    pub fn from_labelled(documents: &[Document]) -> Result<Self> {
        let labels: Vec<_> = documents.iter().map(|document| document.label.as_deref()).collect();
        let categories = Categories::new(&labels);
        ensure::enough("labelled documents in the guide", categories.names().len(), 1)?;
        let mut described = vec![false; categories.names().len()];
        let mut guide = Self::default();
        for (document, category) in documents.iter().zip(categories.of_rows()) {
            let Some(category) = *category else { continue };
            guide.examples.push(document.clone());
            if let Some(words) = document.label_name.as_ref().filter(|_| !described[category]) {
                described[category] = true;
                guide = guide.words(&categories.names()[category], words);
            }
        }
        Ok(guide)
    }

    /// Adds a category. If it gets neither words nor examples, its name serves as its words.
    #[must_use]
    pub fn name(self, category: impl Into<String>) -> Self {
        self.example(category, Document::default())
    }

    /// Describes a category by some words.
    #[must_use]
    pub fn words(self, category: impl Into<String>, words: impl Into<String>) -> Self {
        self.example(category, as_title(words))
    }

    /// Describes a category by a document, which need not be in the corpus.
    #[must_use]
    pub fn example(mut self, category: impl Into<String>, mut document: Document) -> Self {
        document.label = Some(category.into());
        self.examples.push(document);
        self
    }

    /// The names of its categories, in the order of their topics.
    pub fn names(&self) -> Vec<String> {
        self.categories().names().to_vec()
    }

    /// A row of terms for each example, and its topic.
    pub(super) fn vectorize(
        &self,
        vectorize: impl Fn(Texts<'_>) -> Result<TermMatrix>,
    ) -> Result<(TermMatrix, Vec<TopicId>)> {
        let categories = self.categories();
        let names = categories.names();
        ensure::enough("categories in the guide", names.len(), 1)?;
        let numbers = categories.of_rows().iter().copied().collect::<Option<Vec<_>>>();
        let mut numbers = numbers.ok_or(Error::TooFew {
            what: "letters in a category's name",
            found: 0,
            needed: 1,
        })?;

        // A name such as "Group 2" would only mislead where there is more to go by.
        let mut needs_name = vec![true; names.len()];
        for (example, &number) in self.examples.iter().zip(&numbers) {
            needs_name[number] &=
                Field::ALL.iter().all(|&field| example.text(field).trim().is_empty());
        }
        let named: Vec<_> = (0..names.len()).filter(|&number| needs_name[number]).collect();
        let titles: Vec<_> = named.iter().map(|&number| as_title(&names[number])).collect();
        numbers.extend(named);

        let matrix = vectorize(self.examples.iter().chain(&titles).collect())?;
        let mut known = vec![false; names.len()];
        matrix.iter().zip(&numbers).for_each(|(row, &number)| known[number] |= !row.is_empty());
        if let Some(number) = known.iter().position(|known| !known) {
            return Err(Error::Unguided { category: names[number].clone() });
        }
        Ok((matrix, numbers.into_iter().map(|number| TopicId(number as u32)).collect()))
    }

    fn categories(&self) -> Categories {
        let labels: Vec<_> = self.examples.iter().map(|example| example.label.as_deref()).collect();
        Categories::new(&labels)
    }
}

fn as_title(words: impl Into<String>) -> Document {
    Document::new("", words, "")
}
