//! Pairing the `$$` of displayed formulas.
//!
//! The parser knows two layouts: both `$$` alone on their lines, or both inside one paragraph. People
//! mix them, so any other formula is put on one line for it, and a `$$` with no partner becomes text.

use std::ops::Range;

use super::masks::{DOLLARS, LINE_END};
use crate::formats::pattern;

struct Fence {
    at: usize,
    line: usize,
    /// Nothing but the marks of a quote or a list comes before it on its line.
    starts_line: bool,
    ends_line: bool,
    /// Its line starts an item of a list.
    in_new_item: bool,
}

/// `verbatim` gives the lines of code, raw HTML, tables and headings, counted from 0 and in order. It
/// takes a parse, so it is called only if some formula is not closed on its own line.
pub fn pair(markdown: String, verbatim: impl FnOnce(&str) -> Vec<Range<usize>>) -> String {
    if markdown.lines().all(|line| line.matches("$$").count() % 2 == 0) {
        return markdown;
    }
    let verbatim = verbatim(&markdown);
    // How many verbatim blocks end before this line.
    let blocks_before = |line| verbatim.partition_point(|block| block.end <= line);
    let is_verbatim = |line| verbatim.get(blocks_before(line)).is_some_and(|b| b.contains(&line));
    let mut fences = fences(&markdown).filter(|fence| !is_verbatim(fence.line)).peekable();

    let (mut paired, mut copied) = (String::with_capacity(markdown.len()), 0);
    while let Some(open) = fences.next() {
        let close = fences.next_if(|close| {
            let inside = &markdown[open.at + 2..close.at];
            let spans_paragraphs = pattern!(r"\n[ \t>]*\n").is_match(inside);
            let spans_code = blocks_before(open.line) != blocks_before(close.line);
            let is_block = open.is_alone() && close.is_alone();
            let fills_its_lines = open.starts_line && close.ends_line && !ends_in_prose(inside);
            // A line of TeX can start with a minus.
            let spans_items = close.in_new_item
                && open.line != close.line
                && (open.in_new_item || !open.starts_line)
                && !inside.contains('\\');
            is_block || (!spans_code && !spans_items && (!spans_paragraphs || fills_its_lines))
        });
        paired += &markdown[copied..open.at];
        let typed = &markdown[open.at..close.as_ref().unwrap_or(&open).at + 2];
        match close {
            None => paired += DOLLARS,
            Some(close) if open.is_alone() && close.is_alone() => paired += typed,
            Some(_) if is_quoted(&markdown, &open) => {
                paired += &pattern!(r"\n[ \t>]*").replace_all(typed, LINE_END)
            }
            Some(_) => paired += &typed.replace('\n', LINE_END),
        }
        copied = open.at + typed.len();
    }
    paired + &markdown[copied..]
}

impl Fence {
    fn is_alone(&self) -> bool {
        self.starts_line && self.ends_line
    }
}

/// Every `$$` that is neither escaped nor in a code span.
fn fences(markdown: &str) -> impl Iterator<Item = Fence> {
    let lines = markdown.split('\n').enumerate().filter(|(_, text)| text.contains("$$"));
    lines.flat_map(move |(line, text)| {
        let line_start = text.as_ptr().addr() - markdown.as_ptr().addr();
        let marks = pattern!(r"^(?:[ \t>]|[-+*] |\d+[.)] )*").find(text).map_or(0, |m| m.end());
        let in_new_item = !text[..marks].trim_matches([' ', '\t', '>']).is_empty();
        let length = text.trim_end().len();
        let tokens = pattern!(r"\\.|`+[^`]+`+|\$\$").find_iter(text);
        tokens.filter(|token| token.as_str() == "$$").map(move |token| Fence {
            at: line_start + token.start(),
            line,
            starts_line: token.start() == marks,
            ends_line: token.end() == length,
            in_new_item,
        })
    })
}

/// If what would be the formula ends with a blank line, its last `$$` opens the next formula instead.
fn ends_in_prose(inside: &str) -> bool {
    pattern!(r"\n[ \t>]*\n[ \t>]*$").is_match(inside) && !inside.contains("\\end{")
}

fn is_quoted(markdown: &str, fence: &Fence) -> bool {
    fence.starts_line && markdown[..fence.at].trim_end_matches([' ', '\t']).ends_with('>')
}
