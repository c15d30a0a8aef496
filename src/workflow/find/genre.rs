//! Telling papers from patents.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::text::tokenize::PatentTokenizer;
use crate::text::{Analyzer, Texts};

/// How many texts of each side are read.
const READ: usize = 500;
/// Wording that nearly every abstract of a paper has, and few of a patent.
const MARKS: [&str; 10] =
    ["we", "our", "was", "were", "however", "propose", "show", "recent", "recently", "experiments"];
/// The same after `this`. Alone, `paper` and `article` are subjects of patents.
const MARKS_AFTER_THIS: [&str; 6] = ["paper", "article", "study", "work", "review", "research"];

/// How the examples are written, compared with the candidates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Genre {
    /// As the candidates are: patents to find patents, or papers to find papers.
    Same,
    /// As scientific papers, while the candidates are patents.
    Papers,
}

impl Genre {
    pub(super) fn of(examples: &Texts<'_>, candidates: &Texts<'_>) -> Result<Self> {
        let gap = share_of_papers(examples)? - share_of_papers(candidates)?;
        Ok(if gap > 0.5 { Self::Papers } else { Self::Same })
    }
}

fn share_of_papers(texts: &Texts<'_>) -> Result<f32> {
    let rows: Vec<_> = (0..texts.len()).step_by(texts.len().div_ceil(READ).max(1)).collect();
    let terms = Analyzer::new(PatentTokenizer).analyze(texts.select(&rows))?;
    let is_paper = |&row: &usize| {
        let words: Vec<_> = terms.document(row).iter().map(|word| terms.term(word.id())).collect();
        words.iter().any(|word| MARKS.contains(word))
            || words.windows(2).any(|pair| pair[0] == "this" && MARKS_AFTER_THIS.contains(&pair[1]))
    };
    Ok((0..rows.len()).filter(is_paper).count() as f32 / rows.len().max(1) as f32)
}
