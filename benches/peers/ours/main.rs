//! Our side of the peer benchmarks. `benches/peers/run` calls it as `peers JOB SETTINGS-AS-JSON`,
//! and reads the JSON that it prints.

mod job;

mod factorisation;
mod lda;
mod neighbours;
mod text;
mod topics;

mod alignment_search;
mod classify;
mod find;
mod grow;
mod mlp;
mod phrases;
mod read;
mod svm;
mod umap;

mod vectorize;

use patlas::topic::Loss;

fn main() -> job::Outcome<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [name, settings] = arguments.as_slice() else {
        eprintln!("This program is one half of benches/peers/run: start that instead.");
        return Ok(());
    };
    let job = job::Job::parse(settings)?;
    let figures = match name.as_str() {
        "normalize" => text::normalize(&job),
        "tag" => text::tag(&job),
        "tokenize" => text::tokenize(&job),
        "analogy" => neighbours::analogy(&job),
        "neighbours" => neighbours::all_pairs(&job),
        "gibbs" => lda::gibbs(&job),
        "online_lda" => lda::online(&job),
        "default_online_lda" => lda::online_by_default(&job),
        "nmf_kl" => factorisation::nmf(&job, Loss::KullbackLeibler),
        "lsa" => factorisation::lsa(&job),
        "nmf" => factorisation::nmf(&job, Loss::Frobenius),
        "find" => find::run(&job),
        "svm" => svm::run(&job),
        "classify" => classify::run(&job),
        "mlp" => mlp::run(&job),
        "alignment-search" => alignment_search::run(&job),
        "grow" => grow::run(&job),
        "phrase-quality" => phrases::quality(&job),
        "phrase-search" => phrases::search(&job),
        "topics" => topics::time(&job),
        "topic_quality" => topics::quality(&job),
        "read" => read::run(&job),
        "umap" => umap::run(&job),
        "vectorize" => vectorize::run(&job),
        _ => Err(format!("no job is named {name}").into()),
    };
    println!("{}", figures?);
    Ok(())
}
