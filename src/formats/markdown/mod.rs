//! Markdown to sanitised HTML: CommonMark, GFM, footnotes, maths and highlighted code.

mod code;
mod dollars;
mod headings;
mod limits;
mod lookalikes;
mod masks;
mod maths;
mod media;
mod nesting;
mod parsing;
mod stray;
mod summary;

use comrak::nodes::NodeValue;
use comrak::{Arena, Node, Options};

pub use self::headings::id_for as heading_id;
pub use self::limits::{check_html, memory_for};
pub use self::nesting::check as check_nesting;
use crate::domain::article::Rendering;
use crate::domain::comment;
use crate::domain::html::Html;
use crate::domain::refusal::Refusal;

const MAX_COMMENT_DEPTH: usize = 16;

pub struct Rendered {
    pub rendering: Rendering,
    /// The opening words, or those before `<!--more-->`.
    pub summary: String,
    pub minutes: i64,
}

/// A change to what this or [`comment`] makes of any text needs a new
/// [`RENDERER_VERSION`](crate::domain::html::RENDERER_VERSION).
pub fn article(markdown: &str) -> Result<Rendered, Refusal> {
    limits::check_source(markdown)?;
    let mut options = options();
    options.render.r#unsafe = true; // The sanitiser decides what stays.
    options.extension.table = true;
    options.extension.tasklist = true;
    options.extension.footnotes = true;
    options.extension.alerts = true;
    options.extension.math_dollars = true;
    options.extension.math_dollars_block = true;

    let mut raw = parsing::article(markdown, &options, |root| {
        render_code_and_maths(root)?;
        Ok(to_html(root, &options))
    })?;
    limits::check_html(&raw)?;
    nesting::check(&raw)?;
    raw = raw.replace("<input type=\"checkbox\"", "<input aria-label=\"✓\"");
    raw = media::dress(&raw);
    let outline;
    (raw, outline) = headings::anchor(&raw);
    limits::check_html(&raw)?;
    let marked_summary = summary::before_more(&raw);
    let html = Html::sanitise(&raw);
    drop(raw);
    limits::check_length(html.as_str().len())?;
    Ok(Rendered {
        summary: marked_summary.unwrap_or_else(|| summary::opening(&html)),
        minutes: summary::minutes(&html.text()),
        rendering: Rendering { html, outline: Html::sanitise(&outline) },
    })
}

fn render_code_and_maths(root: Node) -> Result<(), Refusal> {
    let mut highlighter = code::Highlighter::default();
    let mut length = 0;
    for node in root.descendants() {
        let html = match &node.data().value {
            NodeValue::CodeBlock(block) if block.info == "math" => {
                Some(maths::block(&masks::remove(&block.literal)))
            }
            NodeValue::CodeBlock(block) => {
                highlighter.block(&block.info, &masks::remove(&block.literal))
            }
            NodeValue::MathBlock(block) => Some(maths::block(&masks::remove(&block.literal))),
            NodeValue::Math(math) if math.display_math => {
                Some(maths::block(&masks::remove(&math.literal)))
            }
            NodeValue::Math(math) => {
                let runs_on = |next: Node| {
                    let next = &next.data().value;
                    next.text()
                        .is_some_and(|text| text.starts_with(|c: char| c.is_ascii_uppercase()))
                };
                let runs_on = node.next_sibling().is_some_and(runs_on);
                Some(maths::inline(&masks::remove(&math.literal), runs_on))
            }
            _ => None,
        };
        if let Some(html) = html {
            length += html.len();
            limits::check_length(length)?;
            node.data_mut().value = NodeValue::Raw(html);
        }
    }
    Ok(())
}

/// Emphasis, code, quotes, lists and links. Markup shows as typed, and an image becomes a link.
pub fn comment(markdown: &str) -> Html {
    let mut options = options();
    options.render.escape = true;
    options.render.hardbreaks = true;

    let arena = Arena::new();
    let root = parsing::parse(&arena, &masks::apply(markdown), &options);
    for node in root.descendants().collect::<Vec<_>>() {
        let value = &mut node.data_mut().value;
        match value {
            NodeValue::Heading(_) => *value = NodeValue::Paragraph,
            NodeValue::Image(image) => {
                if node.first_child().is_none() {
                    node.append(arena.alloc(NodeValue::Text(image.url.clone().into()).into()));
                }
                *value = NodeValue::Link(image.clone());
            }
            _ => {}
        }
    }
    // What is nested past reading, comes to nothing or swells past the limit shows as it was typed.
    let is_too_deep =
        root.descendants().any(|node| node.ancestors().nth(MAX_COMMENT_DEPTH).is_some());
    let html = (!is_too_deep).then(|| Html::sanitise_comment(&to_html(root, &options)));
    html.filter(|html| html.as_str().len() <= comment::MAX_HTML_BYTES && !html.text().is_empty())
        .unwrap_or_else(|| Html::sanitise_comment(&format!("<p>{}</p>", super::escape(markdown))))
}

fn options() -> Options<'static> {
    let mut options = Options::default();
    options.extension.strikethrough = true;
    options.extension.autolink = true;
    options.extension.cjk_friendly_emphasis = true;
    options
}

fn to_html(root: Node, options: &Options) -> String {
    let mut html = String::new();
    comrak::format_html(root, options, &mut html).expect("a String takes any text");
    masks::remove_from_html(&html)
}
