//! The tables of [`workflow::analogy`](crate::workflow::analogy).

use crate::report::Table;
use crate::workflow::analogy::{Analogues, Comparison, ViewStudy};

/// `neighbours.csv`, a row per hit. Free text has the id `query`.
pub fn analogy(found: &[Analogues<'_>]) -> Table {
    let header = ["id", "rank", "neighbour", "score", "title", "shared_terms"];
    let mut table = Table::new("neighbours.csv", &header);
    for Analogues { query, hits } in found {
        let id = query.map_or("query", |query| &query.id);
        for (hit, rank) in hits.iter().zip(1_usize..) {
            let (document, terms) = (hit.document, hit.shared_terms.join("; "));
            table.push(&[&id, &rank, &document.id, &hit.score, &document.title, &terms]);
        }
    }
    table
}

/// `study.csv`, a row per view; `bands.csv`, the mean overlap of each band; and `agreement.csv`, the
/// overlap of each band of each reference patent.
pub fn analogy_study(views: &[ViewStudy]) -> Vec<Table> {
    let header = ["view", "rank_correlation", "lsa_precision", "lda_precision"];
    let mut study = Table::new("study.csv", &header);
    let mut bands = Table::new("bands.csv", &["view", "band", "overlap", "chance"]);
    let mut each = Table::new("agreement.csv", &["view", "id", "band", "overlap", "colour"]);
    for ViewStudy { view, comparison, lsa_precision, lda_precision } in views {
        let (view, mean) = (view.to_string(), &comparison.mean);
        study.push(&[&view, &mean.rank_correlation, lsa_precision, lda_precision]);
        for ((overlap, chance), band) in mean.overlaps.iter().zip(&mean.chance).zip(1_usize..) {
            bands.push(&[&view, &band, overlap, chance]);
        }
        for (id, agreement) in &comparison.references {
            for (overlap, band) in agreement.overlaps.iter().zip(1_usize..) {
                each.push(&[&view, id, &band, overlap, &Comparison::colour(*overlap)]);
            }
        }
    }
    vec![study, bands, each]
}
