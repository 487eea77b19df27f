//! Prose that the parser takes for a link, a formula or a tag: `<std::string>`, `$HOME/$USER`, or "the
//! `<script>` tag".

use comrak::Node;
use comrak::nodes::{NodeMath, NodeValue};

use super::masks;
use crate::formats::pattern;

pub fn show_as_typed(root: Node) {
    let found = root.descendants().filter_map(|node| Some((node, as_typed(node)?)));
    for (node, typed) in found.collect::<Vec<_>>() {
        node.first_child().inspect(|label| label.detach());
        node.data_mut().value = NodeValue::Text(typed.into());
    }
}

fn as_typed(node: Node) -> Option<String> {
    let text = |node: Node| node.data().value.text().map(String::from);
    let after = || node.next_sibling().map_or(Some(String::new()), text);
    match &node.data().value {
        NodeValue::Link(link) => {
            let label = text(node.first_child().filter(|only| only.next_sibling().is_none())?)?;
            is_placeholder(&masks::remove(&label), &link.url).then(|| format!("<{label}>"))
        }
        NodeValue::Math(NodeMath { literal, display_math: true, .. }) => {
            let is_in_sentence = node.previous_sibling().and_then(text).is_some();
            let is_words = pattern!(r"^(?: [A-Za-z]{2,}[,.]?){2,} $").is_match(literal);
            (is_in_sentence && is_words).then(|| format!("$${literal}$$"))
        }
        NodeValue::Math(NodeMath { literal, dollar_math: true, .. }) => {
            are_two_variables(literal, &after()?).then(|| format!("${literal}$"))
        }
        NodeValue::HtmlInline(tag) => is_mentioned(tag, after).then(|| tag.clone()),
        _ => None,
    }
}

/// CommonMark links anything in angle brackets that has a colon or an `@`.
fn is_placeholder(label: &str, url: &str) -> bool {
    match url.strip_prefix("mailto:") {
        Some(address) => address == label && !address.contains('.'),
        None => {
            url == label && !pattern!(r"(?i)^(?:mailto|tel|sms|xmpp|magnet):|://").is_match(url)
        }
    }
}

/// Whether the `$` that would close this formula starts a shell's or PHP's next variable instead.
fn are_two_variables(formula: &str, after: &str) -> bool {
    let ends_in_separator = formula.ends_with(['/', ',', ':', ';', '"', '=', '.', '-', '_']);
    let is_bracketed = |open| formula.starts_with(open) && after.starts_with(open);
    (ends_in_separator && pattern!(r"^[A-Za-z0-9_{(@*#?]").is_match(after))
        || is_bracketed('{')
        || is_bracketed('(')
}

/// Inside a sentence, these tags would show nothing of themselves, or hide the words after them.
fn is_mentioned(tag: &str, after: impl FnOnce() -> Option<String>) -> bool {
    let hides =
        pattern!(r"(?i)^<(?:iframe|noscript|script|select|style|template|textarea|title)>$");
    let is_code = |text: String| pattern!(r"^[.#@(]?[A-Za-z]|^\s*$").is_match(&text);
    pattern!(r"(?i)^<(?:base|link|meta)\s").is_match(tag)
        || (pattern!(r"(?i)^<input\s").is_match(tag) && !tag.to_lowercase().contains("checkbox"))
        || (hides.is_match(tag) && after().is_some_and(|text| text.is_empty() || !is_code(text)))
}
