//! Weighted k-means on the sphere, whose first centres may be tied to examples.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering};

use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;
use rayon::prelude::*;

use super::points::to_unit_rows;
use super::sample::Sample;
use super::space::Space;
use crate::numeric::random::{Random, stream};
use crate::numeric::rows::Rows;
use crate::numeric::simd::{add_scaled, vectorized};
use crate::{Context, Result, TopicId};

pub const ITERATIONS: usize = 50;
/// Each first centre is the best of this many draws, as in greedy k-means++.
const DRAWS: usize = 4;

#[derive(Clone)]
pub struct KMeans<'a> {
    space: &'a Space,
    weights: &'a [f32],
    topics: usize,
    given: &'a [Option<TopicId>],
    /// The direction of the examples of each guided topic.
    anchors: Rows,
    /// How hard each anchor pulls its centre: the root of its number of examples.
    pulls: Vec<f32>,
    iterations: usize,
}

/// Each point's nearest centre, and its cosine with it.
struct Nearest {
    topics: Vec<u32>,
    cosines: Vec<f32>,
}

impl<'a> KMeans<'a> {
    pub fn new(sample: &'a Sample, space: &'a Space, topics: usize) -> Self {
        let (given, guided) = (&sample.given, sample.guided());
        let examples = sample.examples().map(|(point, topic)| (point, topic, 1.0));
        let mut counts = vec![0.0_f32; guided];
        given.iter().flatten().for_each(|topic| counts[topic.index()] += 1.0);
        let pulls = counts.into_iter().map(f32::sqrt).collect();
        let anchors = directions(space.points.rows(), guided, examples);
        Self {
            space,
            weights: &space.weights,
            topics,
            given,
            anchors,
            pulls,
            iterations: ITERATIONS,
        }
    }

    pub fn iterations(self, iterations: usize) -> Self {
        Self { iterations, ..self }
    }

    /// Replaces the weights of the space. A point of weight 0 gets a topic, but moves no centre.
    pub fn weights(self, weights: &'a [f32]) -> Self {
        Self { weights, ..self }
    }

    /// Each point's topic in the tightest of several runs.
    pub fn best_of(&self, starts: usize, seed: u64, context: &Context) -> Result<Vec<TopicId>> {
        let done = AtomicUsize::new(0);
        let run = |start: usize| {
            let run = self.run(&mut stream(seed, [start as u64]), &context.silent())?;
            context.step("clustering", done.fetch_add(1, Ordering::Relaxed) + 1, starts)?;
            Ok(run)
        };
        let runs = (0..starts).into_par_iter().map(run).collect::<Result<Vec<_>>>()?;
        let scored = runs.into_iter().map(|run| (self.tightness(&run.cosines), run.topics));
        let (_, best) = scored.max_by(|a, b| a.0.total_cmp(&b.0)).expect("at least one start");
        Ok(self.numbered_by_size(&best))
    }

    fn run(&self, random: &mut Random, context: &Context) -> Result<Nearest> {
        let mut nearest = self.nearest(&self.first_centres(random));
        for iteration in 0..self.iterations {
            context.step("clustering", iteration, self.iterations)?;
            let next = self.nearest(&self.centres(&nearest.topics));
            if std::mem::replace(&mut nearest, next).topics == nearest.topics {
                break;
            }
        }
        Ok(nearest)
    }

    /// The anchors, then points that are far from the centres so far.
    fn first_centres(&self, random: &mut Random) -> Rows {
        let points = &self.space.points;
        let mut centres = Rows::zeros(self.topics, points.rows().columns());
        centres.vectors_mut()[..self.anchors.vectors().len()]
            .copy_from_slice(self.anchors.vectors());
        let mut cosines = self.nearest(&self.anchors).cosines;
        for topic in self.anchors.len()..self.topics {
            let gaps =
                cosines.iter().zip(self.weights).map(|(cosine, w)| w * (1.0 - cosine).max(0.0));
            // No gap is left if there are fewer distinct points than topics.
            let Ok(by_gap) = WeightedIndex::new(gaps) else { break };
            let drawn = points.select(&[(); DRAWS].map(|()| by_gap.sample(random)));
            let mut outcomes = [(); DRAWS].map(|()| cosines.clone());
            points.cosines(&drawn, |draw, range, new| {
                outcomes[draw][range]
                    .iter_mut()
                    .zip(new)
                    .for_each(|(old, &new)| *old = old.max(new));
            });
            let scored = outcomes.into_iter().map(|outcome| (self.tightness(&outcome), outcome));
            let best = scored.enumerate().max_by(|a, b| a.1.0.total_cmp(&b.1.0));
            let (draw, (_, outcome)) = best.expect("at least one draw");
            centres.row_mut(topic).copy_from_slice(drawn.row(draw));
            cosines = outcome;
        }
        centres
    }

    fn nearest(&self, centres: &Rows) -> Nearest {
        let (mut topics, mut cosines) = (vec![0; self.given.len()], vec![-1.0; self.given.len()]);
        self.space.points.cosines(centres, |centre, range, new| {
            let best = topics[range.clone()].iter_mut().zip(&mut cosines[range]);
            for ((topic, cosine), &new) in best.zip(new) {
                // No branch, so that the loop is vectorized.
                (*topic, *cosine) =
                    if new > *cosine { (centre as u32, new) } else { (*topic, *cosine) };
            }
        });
        for (topic, given) in topics.iter_mut().zip(self.given) {
            *topic = given.map_or(*topic, |given| given.0);
        }
        Nearest { topics, cosines }
    }

    /// The direction of each topic's points, pulled towards its anchor if it has one.
    fn centres(&self, topics: &[u32]) -> Rows {
        let members = topics.iter().zip(self.weights).enumerate();
        let members = members.map(|(point, (&topic, &weight))| (point, topic as usize, weight));
        let mut centres = directions(self.space.points.rows(), self.topics, members);
        vectorized!(simd => for (topic, &pull) in self.pulls.iter().enumerate() {
            add_scaled(simd, centres.row_mut(topic), pull, self.anchors.row(topic));
        });
        unit(&centres)
    }

    fn tightness(&self, cosines: &[f32]) -> f64 {
        cosines.iter().zip(self.weights).map(|(cosine, weight)| f64::from(cosine * weight)).sum()
    }

    /// Renumbers the topics that are not guided, the largest first.
    fn numbered_by_size(&self, topics: &[u32]) -> Vec<TopicId> {
        let mut sizes = vec![0; self.topics];
        topics.iter().for_each(|&topic| sizes[topic as usize] += 1);
        let mut order: Vec<_> = (0..self.topics).collect();
        order[self.anchors.len()..].sort_by_key(|&topic| Reverse(sizes[topic]));
        let mut ids = vec![TopicId(0); self.topics];
        (0..).zip(order).for_each(|(id, topic)| ids[topic] = TopicId(id));
        topics.iter().map(|&topic| ids[topic as usize]).collect()
    }
}

/// The direction of each topic's sum of members, given as `(point, topic, weight)`.
pub fn directions(
    points: &Rows,
    topics: usize,
    members: impl Iterator<Item = (usize, usize, f32)>,
) -> Rows {
    let mut sums = Rows::zeros(topics, points.columns());
    vectorized!(simd => for (point, topic, weight) in members {
        add_scaled(simd, sums.row_mut(topic), weight, points.row(point));
    });
    unit(&sums)
}

fn unit(rows: &Rows) -> Rows {
    Rows::from_array(to_unit_rows(rows.to_array()).view())
}
