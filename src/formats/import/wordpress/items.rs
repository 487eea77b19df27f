//! An export's XML, one child of `<channel>` at a time.

use std::io::BufRead;

use anyhow::Context;
use quick_xml::Reader;
use quick_xml::events::Event;

use crate::formats::import::html;
use crate::formats::import::metered::Meter;

const MAX_DEPTH: usize = 100;

#[derive(Default)]
pub struct Element {
    pub name: String,
    pub text: String,
    attributes: Vec<(String, String)>,
    children: Vec<Element>,
}

impl Element {
    pub fn all(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// The text of a child; empty if there is none.
    pub fn get(&self, name: &str) -> &str {
        self.children.iter().find(|child| child.name == name).map_or("", |child| child.text.trim())
    }

    pub fn first_of(&self, names: &[&str]) -> &str {
        names.iter().map(|name| self.get(name)).find(|text| !text.is_empty()).unwrap_or_default()
    }

    pub fn attribute(&self, name: &str) -> &str {
        self.attributes
            .iter()
            .find(|attribute| attribute.0 == name)
            .map_or("", |attribute| &attribute.1)
    }
}

/// Real exports have PHP warnings before the XML, bare ampersands and HTML's entities, and all pass.
/// One that ends before its channel does is refused.
pub fn each_in_channel(
    file: impl BufRead,
    mut take: impl FnMut(Element) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let meter = Meter::default();
    let mut reader = Reader::from_reader(meter.over(file));
    let config = reader.config_mut();
    (config.allow_dangling_amp, config.allow_unmatched_ends) = (true, true);
    (config.check_end_names, config.expand_empty_elements) = (false, true);

    let damaged = || meter.refusal();
    let (mut buffer, mut open, mut in_channel) = (Vec::new(), Vec::<Element>::new(), false);
    loop {
        buffer.clear();
        let text = match reader.read_event_into(&mut buffer).with_context(damaged)? {
            Event::Eof => return Err(damaged().into()),
            Event::Start(start) if !in_channel => {
                in_channel = start.name().0 == "channel";
                continue;
            }
            Event::Start(start) if open.len() < MAX_DEPTH => {
                let attributes = start
                    .html_attributes()
                    .flatten()
                    .map(|given| (given.key.0.to_owned(), given.value.into_owned()));
                meter.add(size_of::<Element>() / 2);
                open.push(Element {
                    name: start.name().0.into(),
                    attributes: attributes.collect(),
                    ..Element::default()
                });
                continue;
            }
            Event::End(end) if in_channel && end.name().0 == "channel" => return Ok(()),
            Event::End(end) => {
                // Whatever was left open inside it ends with it.
                let depth = open
                    .iter()
                    .rposition(|element| element.name == end.name().0)
                    .unwrap_or(open.len());
                while let Some(element) = (open.len() > depth).then(|| open.pop()).flatten() {
                    match open.last_mut() {
                        Some(parent) => parent.children.push(element),
                        None => take(element).map(|()| meter.start_item())?,
                    }
                }
                continue;
            }
            Event::Text(text) => text.xml10_content(),
            Event::CData(text) => text.xml10_content(),
            Event::GeneralRef(name) => match &*name {
                "lt" => "<".into(),
                "gt" => ">".into(),
                "amp" => "&".into(),
                name => html::to_text(&format!("&{name};")).into(),
            },
            _ => continue,
        };
        if let Some(element) = open.last_mut() {
            element.text += &text;
        }
    }
}
