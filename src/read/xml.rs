//! The full-text XML of the USPTO and the EPO.
//!
//! A DTD is never read, so no entity expands or reaches the disk or the network.

use std::sync::LazyLock;

use quick_xml::events::{BytesStart, Event};
use regex::Regex;

use super::Column;
use super::layout::{key, push_key};
use super::limits::{VALUES, XML_DEPTH, quoted};
use super::markup::entity;
use super::parts::Parts;
use super::record::{Draft, Outcome};
use super::vendors::{Vendor, XML_VENDORS};

/// Whose XML `sample` is, if anyone's. A code fence may come first.
pub fn vendor_of(sample: &str) -> Option<&'static Vendor> {
    let opens = |root: &str| sample.contains(&format!("<{root}"));
    let is_xml = sample.trim_start().starts_with(['<', '`']);
    XML_VENDORS.iter().find(|vendor| is_xml && vendor.marks.split('|').any(opens))
}

/// The length of the first document: up to its root's end, or else the next declaration.
pub fn document_length(text: &str) -> Option<usize> {
    static END: LazyLock<Regex> = LazyLock::new(|| {
        let roots: Vec<_> = XML_VENDORS.iter().map(|vendor| vendor.marks).collect();
        Regex::new(&format!(r"</(?:{})>|<\?xml ", roots.join("|"))).expect("a valid pattern")
    });
    let end = END.find_at(text, text.ceil_char_boundary(1))?;
    Some(if end.as_str().starts_with("</") { end.end() } else { end.start() })
}

pub fn parse(document: &str, draft: &mut Draft<'_>) -> Outcome {
    let mut events = quick_xml::Reader::from_str(document);
    events.config_mut().expand_empty_elements = true;
    events.config_mut().allow_dangling_amp = true;
    events.config_mut().allow_unmatched_ends = true;
    let mut parser =
        Parser { events, draft, depth: 0, values: 0, path: String::new(), language: None };
    parser.document().unwrap_or_else(Outcome::Bad)
}

struct Parser<'x, 'w, 'a> {
    events: quick_xml::Reader<&'x [u8]>,
    draft: &'w mut Draft<'a>,
    depth: usize,
    values: usize,
    path: String,
    /// The language of the next title. The EPO gives it in an element of its own.
    language: Option<String>,
}

impl<'x> Parser<'x, '_, '_> {
    fn next(&mut self) -> Result<Event<'x>, String> {
        let event = self.events.read_event().map_err(|e| format!("the XML is damaged: {e}"))?;
        match event {
            Event::Start(_) if self.depth == XML_DEPTH => {
                return Err(format!("elements nest deeper than the limit of {XML_DEPTH}"));
            }
            Event::Start(_) => self.depth += 1,
            Event::End(_) => self.depth = self.depth.saturating_sub(1),
            Event::Eof if self.depth > 0 => return Err("the XML is cut short".into()),
            _ => {}
        }
        Ok(event)
    }

    fn document(&mut self) -> Result<Outcome, String> {
        let layout = self.draft.layout;
        let mut other = None;
        let root = loop {
            match self.next()? {
                Event::Start(tag)
                    if layout.vendor.marks.split('|').any(|root| root == tag.name().0) =>
                {
                    break tag;
                }
                Event::Start(tag) if other.is_none() => other = Some(quoted(tag.name().0)),
                Event::Eof => {
                    let bad = |name| {
                        Outcome::Bad(format!("{name} is no patent of the {}", layout.vendor.name))
                    };
                    return Ok(other.map_or(Outcome::Blank, bad));
                }
                _ => {}
            }
        };
        for attribute in root.attributes().flatten() {
            for &rank in layout.ranks(&key(attribute.key.0)).unwrap_or_default() {
                self.draft.push_item(rank, attribute.value.to_string(), None);
            }
        }
        self.children().map(|()| Outcome::Record)
    }

    /// Reads to the end of the open element, following the paths that the layout knows.
    fn children(&mut self) -> Result<(), String> {
        let (layout, parent) = (self.draft.layout, self.path.len());
        loop {
            let tag = match self.next()? {
                Event::Start(tag) => tag,
                Event::End(_) => return Ok(()),
                _ => continue,
            };
            let name = tag.name().0;
            push_key(&mut self.path, name);
            match layout.ranks(&self.path) {
                Some([]) => self.children()?,
                Some(&[rank, ..]) => self.value(rank, &tag)?,
                None if name == "B541" => self.language = Some(self.text(None)?),
                None if name.starts_with("us-bibliographic-data") => {
                    self.path.truncate(parent);
                    self.children()?;
                }
                None => self.skip()?,
            }
            self.path.truncate(parent);
        }
    }

    fn count_value(&mut self) -> Result<(), String> {
        self.values += 1;
        if self.values > VALUES {
            return Err(format!("it has more values than the limit of {VALUES}"));
        }
        Ok(())
    }

    fn skip(&mut self) -> Result<(), String> {
        let depth = self.depth;
        while self.depth >= depth {
            self.next()?;
        }
        Ok(())
    }

    fn value(&mut self, rank: usize, tag: &BytesStart<'_>) -> Result<(), String> {
        self.count_value()?;
        let column = self.draft.layout.column(rank);
        if column.is_text() {
            let own =
                tag.try_get_attribute("lang").ok().flatten().map(|lang| lang.value.into_owned());
            let (language, text) = (own.or(self.language.take()), self.text(None)?);
            self.draft.push_item(rank, text, language.as_deref());
            return Ok(());
        }
        let mut parts = Parts::default();
        let text = self.text(Some(&mut parts))?;
        let mut text = if text.trim().is_empty() { parts.compose(column) } else { text };
        if column == Column::Classes && tag.name().0.starts_with("B51") {
            // Before 2006 the EPO wrote ` 7B 65D  51/18   A`, where 7 is the edition.
            let code = text.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit());
            text = code.replacen(' ', "", 1);
        }
        self.draft.push_item(rank, text, None);
        Ok(())
    }

    /// The text up to the end of the open element, a paragraph to a line. With `parts`, the text
    /// of the elements within goes there instead.
    fn text(&mut self, mut parts: Option<&mut Parts>) -> Result<String, String> {
        let (mut text, depth) = (String::new(), self.depth);
        loop {
            match self.next()? {
                Event::End(_) if self.depth < depth => return Ok(text),
                Event::Start(tag) if tag.name().0 == "maths" => {
                    self.skip()?;
                    text.push(' ');
                }
                Event::Start(tag) => text.push_str(gap(tag.name().0)),
                Event::End(tag) => match &mut parts {
                    Some(parts) if !gap(tag.name().0).is_empty() => {
                        self.count_value()?;
                        parts.push(tag.name().0, std::mem::take(&mut text));
                    }
                    _ => text.push_str(gap(tag.name().0)),
                },
                Event::Text(run) if run.contains('\n') => text.push_str(&run.replace('\n', " ")),
                Event::Text(run) => text.push_str(&run),
                Event::CData(run) => text.push_str(&run),
                Event::GeneralRef(name) => text.push(entity(&name).unwrap_or_else(|| {
                    self.draft.note(format!("the entity {} is left out", quoted(&name)));
                    ' '
                })),
                _ => {}
            }
        }
    }
}

/// What stands in the text for the start or end of an element.
fn gap(element: &str) -> &'static str {
    match element {
        "b" | "i" | "u" | "o" | "sub" | "sup" | "sub2" | "sup2" | "smallcaps" | "figref"
        | "claim-ref" | "crossref" => "",
        "p" | "heading" | "claim" | "li" | "row" => "\n",
        _ => " ",
    }
}
