//! Masks steer the parser where it would misread prose. Each is a Unicode noncharacter, which no text
//! should have. It is put into the source before parsing, and taken out of the result.

use regex::Captures;

use crate::formats::pattern;

const GAP: &str = " \u{fdd0}";
const TILDE: &str = "\u{fdd1}";
pub const DOLLARS: &str = "\u{fdd2}";
pub const LINE_END: &str = "\u{fdd3}";
pub const BRACKET: &str = "\u{fdd4}";

/// The masks that articles and comments share.
pub fn apply(markdown: &str) -> String {
    let markdown = pattern!(r"[\u{fdd0}-\u{fdd4}]").replace_all(markdown, "\u{fffd}");
    mask_tildes(&end_addresses(&markdown))
}

/// `text` as it was typed.
pub fn remove(text: &str) -> String {
    unmask(text, "<")
}

/// The same for rendered HTML, in which a masked bracket must stay text.
pub fn remove_from_html(html: &str) -> String {
    unmask(html, "&lt;")
}

fn unmask(text: &str, bracket: &'static str) -> String {
    let typed = |mask: &Captures| match &mask[0] {
        TILDE => "~",
        DOLLARS => "$$",
        LINE_END => "\n",
        BRACKET => bracket,
        _ => "",
    };
    pattern!(r" ?\u{fdd0}|[\u{fdd1}-\u{fdd4}]").replace_all(text, typed).into_owned()
}

/// GFM ends a bare address only at a space. Chinese has none, so the sentence would join the link.
fn end_addresses(markdown: &str) -> String {
    let address = pattern!(
        r#"(\]\(|\]: *|[<"'=])?(?:https?://|www\.)[^\s，。、；：！？（）「」《》“”]+([，。、；：！？（）「」《》“”])?"#
    );
    let with_gap = |found: &Captures| match (found.get(1), found.get(2)) {
        (None, Some(stop)) => {
            [&found[0][..found[0].len() - stop.len()], GAP, stop.as_str()].concat()
        }
        _ => found[0].to_owned(),
    };
    address.replace_all(markdown, with_gap).into_owned()
}

/// A single tilde strikes out only from the edge of a word. Inside one, as in `3~5`, it is text.
fn mask_tildes(markdown: &str) -> String {
    let mask = |run: &Captures| {
        let run = run.get_match();
        let before = markdown[..run.start()].chars().next_back().unwrap_or(' ');
        let after = markdown[run.end()..].chars().next().unwrap_or(' ');
        let starts_word = before.is_whitespace() || "*_([>|".contains(before);
        let ends_word = after.is_whitespace() || "*_)]<|.,;:!?".contains(after);
        let is_text = run.len() == 1 && before != '\\' && !starts_word && !ends_word;
        if is_text { TILDE } else { &markdown[run.range()] }
    };
    pattern!("~+").replace_all(markdown, mask).into_owned()
}
