//! A large corpus, grown from a real one.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::json;

use crate::job::{Job, Outcome};

/// How often a word gets a new ending. It keeps the vocabulary and the phrases growing.
const COINAGE: f64 = 0.03;

/// Writes `documents` records to `out`. Each joins the first half of a real text to the second half
/// of another from its subclass, and has the class codes of the one and the main code of the other.
pub fn run(job: &Job) -> Outcome {
    let mut real = job.corpus("corpus")?.into_documents();
    real.sort_by(|a, b| a.classes.first().cmp(&b.classes.first()));
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut out = BufWriter::new(File::create(job.get::<PathBuf>("out")?)?);
    for number in 0..job.get("documents")? {
        let row = random.random_range(0..real.len());
        let near = &real[row.saturating_sub(100)..real.len().min(row + 100)];
        let (mut document, other) =
            (real[row].clone(), near.choose(&mut random).ok_or("no documents")?);
        document.id = format!("G{number}");
        document.family = None;
        document.abstract_text =
            recombine(&document.abstract_text, &other.abstract_text, number, &mut random);
        document.description =
            recombine(&document.description, &other.description, number, &mut random);
        let new_code = other.classes.first().filter(|code| !document.classes.contains(code));
        document.classes.extend(new_code.cloned());
        serde_json::to_writer(&mut out, &document)?;
        out.write_all(b"\n")?;
    }
    out.flush()?;
    Ok(json!({}))
}

fn recombine(first: &str, second: &str, number: usize, random: &mut Xoshiro256PlusPlus) -> String {
    if first.is_empty() {
        return String::new();
    }
    let halves = |text: &str| {
        text.match_indices(' ').map(|(at, _)| at).find(|&at| at >= text.len() / 2).unwrap_or(0)
    };
    let mut text = String::with_capacity(first.len() + second.len());
    for word in first[..halves(first)].split(' ').chain(second[halves(second)..].split(' ').skip(1))
    {
        text.push_str(word);
        if word.len() > 5 && word.ends_with(char::is_alphabetic) && random.random_bool(COINAGE) {
            text.extend((0..2).map(|_| random.random_range('a'..='z')));
        }
        text.push(' ');
    }
    // The number makes each text an invention of its own, and is no term.
    text + &number.to_string()
}
