//! The phrase explorer's pages and JSON, for any HTTP server to hand out.

use maud::{Markup, html};
use serde_json::{Value, json};

use super::page::{BASE_SCRIPT, BASE_STYLE, document};
use super::pages::timeline;
use super::wording::{clipped, counted, number};
use crate::corpus::{ClassCode, ClassLevel};
use crate::phrase::{Phrase, Year};
use crate::workflow::phrases::Glossary;

const STYLE: &str = include_str!("assets/explorer.css");
const SCRIPT: &str = include_str!("assets/explorer.js");
const PAGE_SIZE: usize = 40;
/// The deepest rank that scrolling reaches.
const MOST_RESULTS: usize = 10_000;
/// How many classes, people, patents and completions are listed.
const LISTED: usize = 8;

const HTML: &str = "text/html; charset=utf-8";
const JSON: &str = "application/json";

/// A web page to browse a [`Glossary`] by. It opens no socket: a server on the loopback address
/// passes it each request, as the example `phrases` does.
///
/// ```
/// use patlas::{report::Explorer, workflow::phrases::Phrases};
///
/// let glossary = Phrases::default().run(&patlas::sample::patents())?;
/// let explorer = Explorer::new(&glossary, 8080);
/// assert_eq!(explorer.respond("GET", "/search?q=platoon", Some("localhost:8080")).status, 200);
/// assert_eq!(explorer.respond("GET", "/", Some("example.com")).status, 403);
/// # Ok::<(), patlas::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Explorer<'a> {
    glossary: &'a Glossary,
    years: Vec<Year>,
    port: u16,
}

/// What an [`Explorer`] answers a request with.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Response {
    /// The HTTP status code.
    pub status: u16,
    /// The headers to send, as names and values.
    pub headers: Vec<(&'static str, &'static str)>,
    /// The content.
    pub body: String,
}

impl Response {
    fn new(content_type: &'static str, body: String) -> Self {
        let policy = "default-src 'self'; img-src data:; frame-ancestors 'none'";
        let headers = vec![
            ("Content-Type", content_type),
            ("Content-Security-Policy", policy),
            ("X-Content-Type-Options", "nosniff"),
            ("Cache-Control", "no-store"),
        ];
        Self { status: 200, headers, body }
    }

    fn refusal(status: u16, reason: &str) -> Self {
        Self { status, ..Self::new("text/plain; charset=utf-8", format!("{reason}\n")) }
    }
}

impl<'a> Explorer<'a> {
    /// The most characters in a query.
    pub const MAX_QUERY: usize = 500;

    /// The explorer of `glossary`, for a server that listens on `port`.
    pub fn new(glossary: &'a Glossary, port: u16) -> Self {
        Self { glossary, years: glossary.index.years(), port }
    }

    /// Answers a request, given its method, its path and query, and its `Host` header.
    pub fn respond(&self, method: &str, target: &str, host: Option<&str>) -> Response {
        if !host.is_some_and(|host| self.is_own(host)) {
            return Response::refusal(403, "The explorer answers only at 127.0.0.1 and localhost.");
        }
        if !matches!(method, "GET" | "HEAD") {
            let mut refusal = Response::refusal(405, "The explorer answers only GET and HEAD.");
            refusal.headers.push(("Allow", "GET, HEAD"));
            return refusal;
        }
        let (path, parameters) = target.split_once('?').unwrap_or((target, ""));
        let parameter = |name| {
            let mut pairs = form_urlencoded::parse(parameters.as_bytes());
            pairs.find(|(key, _)| key == name).map(|(_, value)| value)
        };
        let query = parameter("q").unwrap_or_default();
        if query.chars().nth(Self::MAX_QUERY).is_some() {
            let reason = format!("A query can have at most {} characters.", Self::MAX_QUERY);
            return Response::refusal(414, &reason);
        }
        let Ok(from) = parameter("from").map_or(Ok(0), |from| from.parse()) else {
            return Response::refusal(400, "`from` must be a whole number.");
        };
        match path {
            "/" => Response::new(HTML, self.page()),
            "/explorer.css" => {
                Response::new("text/css; charset=utf-8", [BASE_STYLE, STYLE].concat())
            }
            "/explorer.js" => {
                Response::new("text/javascript; charset=utf-8", [BASE_SCRIPT, SCRIPT].concat())
            }
            "/search" => Response::new(JSON, self.search(query.trim(), from).to_string()),
            "/complete" => {
                let phrases = self.glossary.index.complete(&query, LISTED);
                Response::new(
                    JSON,
                    phrases.into_iter().map(Phrase::text).collect::<Value>().to_string(),
                )
            }
            "/panel" => Response::new(HTML, self.panel(query.trim()).into_string()),
            _ => Response::refusal(404, "There is no such page."),
        }
    }

    /// A page of another site can point its own name at this machine, but cannot fake the header.
    fn is_own(&self, host: &str) -> bool {
        let (name, port) = host.rsplit_once(':').unwrap_or((host, "80"));
        (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost"))
            && port.parse() == Ok(self.port)
    }

    fn page(&self) -> String {
        let index = &self.glossary.index;
        let head = html! {
            link rel="stylesheet" href="/explorer.css";
            script type="module" src="/explorer.js" {}
        };
        let body = html! {
            main {
                header {
                    h1 { "Phrase explorer" }
                    p.note { (counted(index.phrases().len(), "phrase")) " from " (counted(index.patents(), "invention")) }
                    form role="search" {
                        input #query type="search" list="completions" maxlength=(Self::MAX_QUERY)
                            autocomplete="off" placeholder="A technical phrase" aria-label="A technical phrase";
                        datalist #completions {}
                        button { "Search" }
                    }
                }
                aside {
                    section {
                        h2 { "Favourites" }
                        ul #favourites .phrases {}
                        button #export { "Export as CSV" }
                    }
                    section #panel {}
                }
                section #found {
                    h2 #status aria-live="polite" {}
                    ol #results .phrases {}
                    p #end .note {}
                }
            }
        };
        document("Phrase explorer", &head, &body)
    }

    /// One page of the phrases nearest to `query` or, without one, of the commonest.
    fn search(&self, query: &str, from: usize) -> Value {
        let index = &self.glossary.index;
        let ranks = from.min(MOST_RESULTS)..from.saturating_add(PAGE_SIZE).min(MOST_RESULTS);
        let (heading, phrases): (_, Vec<_>) = if query.is_empty() {
            let compound = index.phrases().filter(|phrase| phrase.text().contains(' '));
            let page = compound.skip(ranks.start).take(ranks.len()).map(|phrase| (phrase, None));
            ("The commonest phrases of several words".to_owned(), page.collect())
        } else if let Ok(nearest) = index.neighbours(query, ranks.clone()) {
            let page = nearest.into_iter().map(|(phrase, cosine)| (phrase, Some(cosine)));
            (
                format!("Nearest to “{}”", index.find(query).map_or(query, |phrase| phrase.text())),
                page.collect(),
            )
        } else {
            (format!("No classified patent has a word of “{query}”"), Vec::new())
        };
        let result = |&(phrase, cosine): &(Phrase<'_>, Option<f32>)| json!({"phrase": phrase.text(), "inventions": phrase.support(), "cosine": cosine});
        let next = (phrases.len() == PAGE_SIZE).then_some(ranks.end);
        json!({"heading": heading, "results": phrases.iter().map(result).collect::<Value>(), "next": next})
    }

    /// When, where and by whom the phrase is used.
    fn panel(&self, query: &str) -> Markup {
        let Glossary { index, titles, .. } = self.glossary;
        let class = |code: &ClassCode| format!("{code} {}", titles.of(code).unwrap_or_default());
        let Some(phrase) = index.find(query) else {
            let classes = index.suggest_classes(query, ClassLevel::Subclass, LISTED);
            return html! {
                @if classes.is_empty() {
                    p.note { "Search or click a phrase to see when, where and by whom it is used." }
                } @else {
                    h2 { "Suggested classes" }
                    p.note { "This is no phrase of the index, so its words answer for it." }
                    ul.counts { @for (code, _) in classes { li { (clipped(&class(code))) } } }
                }
            };
        };
        let usage = phrase.usage(LISTED);
        html! {
            h2 data-phrase=(phrase.text()) { (phrase.text()) }
            p.note { "In " (counted(phrase.support(), "invention")) }
            @if !usage.years.is_empty() {
                h3 { "Timeline" }
                (timeline(&usage.years, &self.years).svg("Inventions by year"))
                @if self.years.iter().any(|year| year.incomplete) { p.note { "Years in grey are still incomplete." } }
            }
            (counts("Classes", usage.classes.iter().map(|&(code, count)| (class(code), count))))
            (counts("Applicants", usage.applicants.iter().copied()))
            (counts("Inventors", usage.inventors.iter().copied()))
            details {
                summary { "Latest patents" }
                ol.patents { @for patent in &usage.patents {
                    li { span.id { (clipped(patent.id)) } " " (clipped(patent.title)) }
                } }
            }
        }
    }
}

fn counts(heading: &str, items: impl ExactSizeIterator<Item = (impl AsRef<str>, usize)>) -> Markup {
    html! {
        @if items.len() > 0 {
            details open {
                summary { (heading) }
                ul.counts { @for (name, count) in items {
                    li { span { (clipped(name.as_ref())) } span { (number(count)) } }
                } }
            }
        }
    }
}
