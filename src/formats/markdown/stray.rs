//! Telling HTML from prose that only has angle brackets, such as `vector<int>` or `ssh <host>`.
//!
//! A tag is markup if it names an HTML element and is closed later, or needs no end tag. Everything
//! else is stray, and is shown as it was typed.

use foldhash::HashMap;

use crate::formats::pattern;

const ELEMENTS: &str = "a abbr acronym address article aside audio b bdi bdo big blink blockquote \
    body button canvas caption center cite code colgroup data datalist dd del details dfn dialog dir \
    div dl dt em fieldset figcaption figure font footer form h1 h2 h3 h4 h5 h6 head header hgroup \
    html i iframe ins kbd label legend li main map mark marquee math menu meter nav nobr noscript \
    object ol optgroup option output p picture pre progress q rb rp rt rtc ruby s samp script search \
    section select slot small span strike strong style sub summary sup svg table tbody td template \
    textarea tfoot th thead time title tr tt u ul var video";
/// Void elements that mean something without an attribute. A bare `<source>` or `<input>` is prose.
const BARE_VOID: &str = "br hr wbr";
const VOID: &str = "area base br col embed hr img input link meta param source track wbr";
/// Inside a closed one of these, the next list need no end tags.
const CONTAINERS: &str = "dl menu ol ruby select table ul";
const OPTIONAL_END: &str =
    "caption col colgroup dd dt li optgroup option p rb rp rt tbody td tfoot th thead tr";
/// Their content has a vocabulary of its own.
const FOREIGN: &str = "math svg";
/// Left unclosed, these would take the rest of the article out of sight.
const HIDING: &str = "audio canvas datalist details dialog math noscript object script select style \
    svg template textarea title video";
/// What opens text that holds no tags, and what ends it.
const RAW_TEXT: [(&str, &str); 4] =
    [("<!--", "-->"), ("<script", "</script"), ("<style", "</style"), ("<textarea", "</textarea")];

/// What the Markdown parser took for HTML.
pub struct Fragment {
    pub html: String,
    pub is_block: bool,
}

struct Tag {
    fragment: usize,
    at: usize,
    /// In lower case. It is empty for a `<` that starts no tag.
    name: String,
    is_end: bool,
    is_markup: bool,
    is_paired: bool,
}

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

/// For each fragment, the offsets of its stray `<`.
pub fn find(fragments: &[Fragment]) -> Vec<Vec<usize>> {
    let mut tags = scan(fragments);
    pair(&mut tags);

    let mut stray = vec![Vec::new(); fragments.len()];
    // How many paired elements are open: of any kind, containers, and foreign ones.
    let (mut paired, mut containers, mut foreign) = (0, 0, 0);
    for tag in &tags {
        let step = if tag.is_end { -1 } else { 1 };
        if tag.is_paired {
            paired += step;
            containers += step * i32::from(is_among(CONTAINERS, &tag.name));
            foreign += step * i32::from(is_among(FOREIGN, &tag.name));
            continue;
        }
        let is_implied = (containers > 0 && is_among(OPTIONAL_END, &tag.name))
            || (paired > 0 && tag.name == "p" && fragments[tag.fragment].is_block);
        if !tag.is_markup && !is_implied && foreign == 0 {
            stray[tag.fragment].push(tag.at);
        }
    }
    stray
}

/// `html` with the `<` at these offsets made text.
pub fn escape(html: &str, offsets: &[usize]) -> String {
    let (mut escaped, mut copied) = (String::new(), 0);
    for &at in offsets {
        escaped.extend([&html[copied..at], "&lt;"]);
        copied = at + 1;
    }
    escaped + &html[copied..]
}

/// Each end tag closes the nearest open element of its name.
fn pair(tags: &mut [Tag]) {
    let mut open: HashMap<String, Vec<usize>> = HashMap::default();
    for index in 0..tags.len() {
        if !is_among(ELEMENTS, &tags[index].name) {
            continue;
        }
        let namesakes = open.entry(tags[index].name.clone()).or_default();
        if !tags[index].is_end {
            namesakes.push(index);
        } else if let Some(start) = namesakes.pop() {
            tags[start].is_paired = true;
            tags[index].is_paired = true;
        }
    }
}

/// Every `<`, except in comments, scripts and styles that are closed.
fn scan(fragments: &[Fragment]) -> Vec<Tag> {
    let lowered: Vec<_> = fragments.iter().map(|raw| raw.html.to_ascii_lowercase()).collect();
    let last_ends = RAW_TEXT.map(|(_, end)| {
        lowered.iter().enumerate().rev().find_map(|(index, html)| Some((index, html.rfind(end)?)))
    });
    let mut tags = Vec::new();
    let mut awaited_end: Option<&str> = None;
    for (fragment, html) in lowered.iter().enumerate() {
        let mut from = 0;
        while let Some(at) = html[from..].find(awaited_end.unwrap_or("<")).map(|at| from + at) {
            from = at + 1;
            if awaited_end.take().is_some() {
                continue;
            }
            let (tag, length) = read(html, fragment, at, fragments[fragment].is_block);
            let opens = |start: &str| match start {
                "<!--" => html[at..].starts_with(start),
                _ => !tag.is_end && tag.name == start[1..],
            };
            let mut kinds = RAW_TEXT.iter().zip(last_ends);
            match kinds.find(|((start, _), last)| opens(start) && *last > Some((fragment, at))) {
                Some(((_, end), _)) => awaited_end = Some(end),
                None => {
                    from = at + length;
                    tags.push(tag);
                }
            }
        }
    }
    tags
}

/// The tag that starts at `at`, and how much of the text it takes.
fn read(html: &str, fragment: usize, at: usize, in_block: bool) -> (Tag, usize) {
    let shape =
        pattern!(r#"^<(/?)([a-z][a-z0-9:-]*)((?:[\s/](?:[^<>=]|=\s*(?:"[^"]*"|'[^']*')?)*)?)>"#);
    let (whole, [slash, name, attributes]) =
        shape.captures(&html[at..]).map_or(("<", [""; 3]), |found| found.extract());
    let is_end = !slash.is_empty();
    let has_value = attributes.contains('=');
    let is_markup = if is_among(VOID, name) {
        has_value || (is_among(BARE_VOID, name) && attributes.trim_matches([' ', '/']).is_empty())
    } else {
        // `<div align="center">` on a line of its own, or `<a name="top"/>`, is meant even if unclosed.
        let is_deliberate = has_value && (in_block || attributes.ends_with('/'));
        is_deliberate && is_among(ELEMENTS, name) && !is_among(HIDING, name)
    };
    // An unknown tag may turn out to be text, and then a `<` inside its quotes is stray too.
    let length = if is_markup || !whole[1..].contains('<') { whole.len() } else { 1 };
    (Tag { fragment, at, name: name.into(), is_end, is_markup, is_paired: false }, length)
}
