//! Markdown to a syntax tree in which prose stays prose.

use std::ops::Range;

use comrak::nodes::NodeValue;
use comrak::{Arena, Node, Options};

use super::stray::{self, Fragment};
use super::{dollars, lookalikes, masks, nesting};
use crate::domain::line::is_cjk;
use crate::domain::refusal::Refusal;

/// Each parse can bring to light another stray tag, which the one before it had swallowed.
const MAX_PARSES: usize = 6;

/// Hands an article's tree to `render`.
pub fn article<T>(
    markdown: &str,
    options: &Options,
    render: impl FnOnce(Node) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    let mut source =
        dollars::pair(masks::apply(markdown), |source| verbatim_lines(source, options));
    for parses in 1.. {
        let arena = Arena::new();
        let root = parse(&arena, &source, options);
        let swallowing = show_stray_tags(root)?;
        if swallowing.is_empty() || parses == MAX_PARSES {
            close_chinese_gaps(root);
            return render(root);
        }
        source = mask_first_brackets(&source, swallowing);
    }
    unreachable!("the last parse is rendered")
}

/// Parses masked Markdown.
pub fn parse<'a>(arena: &'a Arena<'a>, source: &str, options: &Options) -> Node<'a> {
    let root = comrak::parse_document(arena, source, options);
    for node in root.descendants() {
        // An address is percent-encoded on its way out, after which a mask could not be found.
        if let NodeValue::Link(link) | NodeValue::Image(link) = &mut node.data_mut().value {
            link.url = masks::remove(&link.url);
        }
    }
    lookalikes::show_as_typed(root);
    root
}

fn verbatim_lines(source: &str, options: &Options) -> Vec<Range<usize>> {
    let mut options = options.clone();
    options.extension.math_dollars = false;
    options.parse.leave_footnote_definitions = true;
    let arena = Arena::new();
    let lines = |node: Node| {
        let data = node.data();
        let lines = data.sourcepos.start.line - 1..data.sourcepos.end.line;
        match &data.value {
            NodeValue::CodeBlock(_) | NodeValue::HtmlBlock(_) | NodeValue::Table(_) => Some(lines),
            // An underline of `=` or `-` may as well be a line of a formula.
            NodeValue::Heading(heading) if !heading.setext => Some(lines),
            _ => None,
        }
    };
    comrak::parse_document(&arena, source, &options).descendants().filter_map(lines).collect()
}

/// Makes text of stray tags. Returns the lines on which one opened an HTML block, since the Markdown
/// after it has not been parsed.
fn show_stray_tags(root: Node) -> Result<Vec<usize>, Refusal> {
    let (mut nodes, mut fragments) = (Vec::new(), Vec::new());
    for node in root.descendants() {
        let (html, is_block) = match &mut node.data_mut().value {
            NodeValue::HtmlBlock(block) => (std::mem::take(&mut block.literal), true),
            NodeValue::HtmlInline(html) => (std::mem::take(html), false),
            _ => continue,
        };
        if is_block {
            nesting::check(&html)?;
        }
        nodes.push(node);
        fragments.push(Fragment { html, is_block });
    }
    let mut swallowing = Vec::new();
    let strays = stray::find(&fragments);
    for ((node, Fragment { html, is_block }), stray) in nodes.into_iter().zip(fragments).zip(strays)
    {
        let data = &mut *node.data_mut();
        if is_block && stray.first().copied() == html.find('<') {
            swallowing.push(data.sourcepos.start.line - 1);
        }
        match &mut data.value {
            NodeValue::HtmlBlock(block) => block.literal = stray::escape(&html, &stray),
            value if stray.first() == Some(&0) => *value = NodeValue::Text(html.into()),
            value => *value = NodeValue::HtmlInline(html),
        }
    }
    Ok(swallowing)
}

fn mask_first_brackets(source: &str, mut lines: Vec<usize>) -> String {
    lines.sort_unstable();
    let mut masked = String::with_capacity(source.len());
    for (number, line) in source.split_inclusive('\n').enumerate() {
        match lines.binary_search(&number) {
            Ok(_) => masked += &line.replacen('<', masks::BRACKET, 1),
            Err(_) => masked += line,
        }
    }
    masked
}

/// A line end shows as a space, which does not belong between two Chinese or Japanese characters.
fn close_chinese_gaps(root: Node) {
    let takes_no_space = |c: char| {
        let is_korean = matches!(c, '\u{ac00}'..='\u{d7af}');
        (is_cjk(c) && !is_korean) || matches!(c, '\u{3000}'..='\u{303f}' | '\u{ff01}'..='\u{ff65}')
    };
    let is_mark = |c: char| "“”‘’…—".contains(c);
    let breaks = root.descendants().filter(|node| node.data().value == NodeValue::SoftBreak);
    for line_end in breaks.collect::<Vec<_>>() {
        let before = edge_text(line_end.previous_sibling(), |node| node.last_child());
        let after = edge_text(line_end.next_sibling(), |node| node.first_child());
        let Some((before, after)) = before.chars().next_back().zip(after.chars().next()) else {
            continue;
        };
        let sides = [before, after];
        if sides.iter().any(|&c| takes_no_space(c))
            && sides.iter().all(|&c| takes_no_space(c) || is_mark(c))
        {
            line_end.detach();
        }
    }
}

/// The text at one edge of an inline node, which may be inside emphasis or a link.
fn edge_text<'a>(node: Option<Node<'a>>, inward: impl Fn(Node<'a>) -> Option<Node<'a>>) -> String {
    let innermost = std::iter::successors(node, |&node| inward(node)).last();
    innermost.and_then(|node| node.data().value.text().map(String::from)).unwrap_or_default()
}
