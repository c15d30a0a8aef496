//! A model's topics, as a corpus has them.

use std::fmt;

use crate::metric::Coherence;
use crate::numeric::rank::largest;
use crate::topic::{Choice, DocumentTopics, top_columns};
use crate::{Corpus, FittedPipeline, Result, TopicId};

const TERMS: usize = 20;
const TYPICAL: usize = 5;

/// The topics of a corpus.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Findings {
    /// The model, to save or to apply to other documents.
    pub model: FittedPipeline,
    /// The topics of each record of the corpus.
    pub documents: DocumentTopics,
    /// Each topic, in order.
    pub topics: Vec<Topic>,
    /// The [`Coherence::diversity`] of the topics.
    pub diversity: f64,
    /// How the number of topics was chosen, if it was not given.
    pub choice: Option<Choice>,
}

/// One topic of a corpus.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Topic {
    /// Its number.
    pub id: TopicId,
    /// The name that it was given, or its top terms.
    pub name: String,
    /// How many records have it as their main topic.
    pub records: usize,
    /// How many inventions do.
    pub inventions: usize,
    /// Its top 20 terms, each with its weight.
    pub terms: Vec<(String, f32)>,
    /// The rows of its 5 most typical inventions.
    pub typical: Vec<usize>,
    /// The [`Coherence::npmi`] of its top terms in the corpus.
    pub coherence: f64,
}

impl Findings {
    /// Applies `model` to `corpus`, whether or not it was fitted on it.
    ///
    /// Every record goes through [`FittedPipeline::transform`], so a model finds the same after
    /// it is saved and loaded.
    pub fn of(model: FittedPipeline, corpus: &Corpus) -> Result<Self> {
        let matrix = model.vectorize(corpus)?;
        let documents = model.transform_matrix(&matrix)?;
        let leads = corpus.inventions().lead_rows();
        let top = |topic| top_columns(model.term_weights(topic).view(), Coherence::TERMS);
        let tops: Vec<_> = model.topics().map(top).collect();
        let Coherence { npmi, diversity } = Coherence::of(&matrix.select(&leads), &tops)?;

        let mut members = vec![Vec::new(); documents.topics()];
        for row in leads {
            if let Some(topic) = documents.assignments()[row] {
                members[topic.index()].push((row, documents.weights()[[row, topic.index()]]));
            }
        }
        let sizes = documents.sizes();
        let describe = |(id, members): (TopicId, Vec<_>)| Topic {
            id,
            name: model.name(id),
            records: sizes[id.index()],
            inventions: members.len(),
            terms: model
                .top_terms(id, TERMS)
                .into_iter()
                .map(|(word, weight)| (word.to_owned(), weight))
                .collect(),
            typical: largest(members, TYPICAL).into_iter().map(|(row, _)| row).collect(),
            coherence: npmi[id.index()],
        };
        let topics = model.topics().zip(members).map(describe).collect();
        Ok(Self { model, documents, topics, diversity, choice: None })
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let how = if self.choice.is_some() { " (the number was chosen from the data)" } else { "" };
        write!(f, "{} topics{how} in {} records", self.topics.len(), self.documents.len())?;
        match self.documents.unassigned() {
            0 => writeln!(f)?,
            count => writeln!(f, "; {count} have no known term, and so no topic")?,
        }
        writeln!(f, "topic  inventions  name and top terms")?;
        for Topic { id, name, inventions, terms, .. } in &self.topics {
            let words: Vec<_> = terms.iter().take(8).map(|(word, _)| word.as_str()).collect();
            let words = words.join(", ");
            write!(f, "{id:5}  {inventions:10}  ")?;
            if !words.starts_with(name) {
                write!(f, "{}: ", name.replace(char::is_control, " "))?;
            }
            writeln!(f, "{words}")?;
        }
        Ok(())
    }
}
