//! What rendering a text costs in memory, and the limits that bound it.

use crate::domain::refusal::Refusal;
use crate::formats::pattern;

/// MariaDB takes no larger statement by default.
const MAX_HTML_MIB: usize = 15;
/// These two keep the syntax tree, and the sanitiser's, within the budget for heavy work.
const MAX_MARKS: usize = 300_000;
const MAX_NODES: usize = 600_000;

const MEMORY_PER_BYTE: usize = 16;
const MEMORY_PER_MARK: usize = 700;
/// In a formula or in highlighted code, each character can become an element.
const MEMORY_PER_DENSE_BYTE: usize = 400;

/// An upper estimate of the bytes that rendering takes at its peak.
pub fn memory_for(markdown: &str) -> usize {
    let is_dense = ["$", "```", "~~~"].iter().any(|sign| markdown.contains(sign));
    let per_byte = if is_dense { MEMORY_PER_DENSE_BYTE } else { MEMORY_PER_BYTE };
    markdown.len() * per_byte + marks(markdown) * MEMORY_PER_MARK
}

/// Counts what can start a node of the syntax tree, and stops once that is past the limit.
fn marks(markdown: &str) -> usize {
    // A line and the bullet that starts it count as one.
    let mark =
        pattern!(r#"\n(?:[-+] |[0-9]+[.)] )?|[*_`\[\]<>|$~&@!"\\]|[-+] |[0-9][.)] |://|www\."#);
    mark.find_iter(markdown).take(MAX_MARKS + 1).count() + missing_cells(markdown)
}

/// A table's short rows are filled up with empty cells, which no mark stands for.
fn missing_cells(markdown: &str) -> usize {
    let (mut columns, mut missing) = (0, 0);
    for line in markdown.lines() {
        let cells = line.matches('|').count() + 1;
        if line.trim().is_empty() {
            columns = 0;
        } else if line.contains('-') && line.bytes().all(|byte| b"|:-> \t".contains(&byte)) {
            columns = cells.max(columns);
        } else {
            missing += columns.saturating_sub(cells);
        }
    }
    missing
}

pub fn check_source(markdown: &str) -> Result<(), Refusal> {
    if marks(markdown) > MAX_MARKS {
        return Err(Refusal::new(|t| t.too_much_markup).with(MAX_MARKS));
    }
    Ok(())
}

pub fn check_length(html_bytes: usize) -> Result<(), Refusal> {
    if html_bytes > MAX_HTML_MIB << 20 {
        return Err(Refusal::new(|t| t.html_too_long).with(MAX_HTML_MIB));
    }
    Ok(())
}

/// The sanitiser builds a tree, whose size follows the tags and attributes and not the bytes.
pub fn check_html(html: &str) -> Result<(), Refusal> {
    check_length(html.len())?;
    if html.len() > MAX_NODES && pattern!(r#"<|=["']"#).find_iter(html).nth(MAX_NODES).is_some() {
        return Err(Refusal::new(|t| t.too_many_tags_in_html).with(MAX_NODES));
    }
    Ok(())
}
