//! Finds the key phrases of patents, and what else each is called.

mod common;

use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use common::{Common, Outcome};
use patlas::corpus::ClassLevel;
use patlas::phrase::PhraseIndex;
use patlas::prelude::*;
use patlas::report::{Explorer, pages, tables};
use patlas::workflow::phrases::{Glossary, Phrases};
use tiny_http::{Header, Response, Server};

/// Finds the key phrases of patents, and what else each is called.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    common: Common,
    /// A phrase, or any text, to find synonyms and classes for
    #[arg(long, value_name = "TEXT")]
    query: Option<String>,
    /// How many synonyms to list
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,
    /// Score each pair of a table with the columns `anchor` and `target`
    #[arg(long, value_name = "CSV")]
    pairs: Option<PathBuf>,
    /// A table of class titles, with the columns `code` and `title`
    #[arg(long, value_name = "CSV")]
    titles: Option<PathBuf>,
    /// Embed phrases by subclasses, not main groups
    #[arg(long, conflicts_with = "load")]
    subclasses: bool,
    /// Save the index
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Start from a saved index, and add any files to it
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// Then serve the explorer on this port of 127.0.0.1, or on any free one for 0
    #[arg(long, value_name = "PORT")]
    serve: Option<u16>,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let mut served = None;
    let code = arguments.common.run(|context| {
        // Before the work, so that a port in use costs no time.
        let server = arguments.serve.map(listen).transpose()?;
        let (glossary, text) = phrases(&arguments, context)?;
        let Some((server, port)) = server else { return Ok(text) };
        served = Some((server, port, glossary));
        Ok(format!("{text}\nThe explorer is at http://127.0.0.1:{port}/ until you press Ctrl+C."))
    });
    if let Some((server, port, glossary)) = served {
        serve(&server, &Explorer::new(&glossary, port));
    }
    code
}

fn listen(port: u16) -> Outcome<(Server, u16)> {
    let server = Server::http((Ipv4Addr::LOCALHOST, port))
        .map_err(|error| format!("cannot listen on port {port}: {error}"))?;
    let port = server.server_addr().to_ip().map_or(port, |address| address.port());
    Ok((server, port))
}

fn serve(server: &Server, explorer: &Explorer<'_>) {
    for request in server.incoming_requests() {
        let host = request.headers().iter().find(|header| header.field.equiv("Host"));
        let host = host.map(|header| header.value.as_str());
        let answer = explorer.respond(request.method().as_str(), request.url(), host);
        let headers =
            answer.headers.iter().flat_map(|&(name, value)| Header::from_bytes(name, value));
        let response = Response::from_data(answer.body).with_status_code(answer.status);
        // It fails only if the browser has gone, which does not concern the next request.
        _ = request.respond(headers.fold(response, Response::with_header));
    }
}

fn phrases(arguments: &Arguments, context: &Context) -> Outcome<(Glossary, String)> {
    let common = &arguments.common;
    let pairs = arguments
        .pairs
        .as_ref()
        .map(|path| patlas::read::columns(path, ["anchor", "target"]))
        .transpose()?;
    let corpus = if arguments.load.is_some() && common.files.is_empty() {
        Corpus::default()
    } else {
        common.corpus(patlas::sample::patents)?
    };
    let glossary = glossary(arguments, &corpus, context)?;
    arguments.save.iter().try_for_each(|path| glossary.index.save(path))?;

    let answer =
        arguments.query.as_ref().map(|text| glossary.answer(text, arguments.top)).transpose()?;
    common.write_tables(|| tables::phrases(&glossary, answer.as_ref()))?;
    common.write_report(|| pages::phrases(&glossary, answer.as_ref(), &corpus, common.seed))?;
    let mut text = answer.map_or_else(|| glossary.to_string(), |answer| answer.to_string());
    if let Some(pairs) = pairs {
        let table = tables::phrases_pairs(&glossary, &pairs);
        match &common.out {
            Some(folder) => table.write_in(folder)?,
            None => text = String::from_utf8_lossy(table.as_csv()).into_owned(),
        }
    }
    Ok((glossary, text))
}

fn glossary(arguments: &Arguments, corpus: &Corpus, context: &Context) -> Outcome<Glossary> {
    let mut phrases = if arguments.common.paper { Phrases::paper() } else { Phrases::default() };
    if arguments.subclasses {
        phrases = phrases.level(ClassLevel::Subclass);
    }
    if let Some(path) = &arguments.titles {
        phrases =
            phrases.titles(patlas::read::columns(path, ["code", "title"])?.into_iter().collect());
    }
    Ok(match &arguments.load {
        Some(path) => phrases.resume(PhraseIndex::load(path)?, corpus, context)?,
        None => phrases.run_with(corpus, context)?,
    })
}
