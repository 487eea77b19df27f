//! What a list says of an article: its opening words, and how long it takes to read.

use crate::domain::html::{self, Html};
use crate::domain::line;
use crate::formats::pattern;

/// Widths, where a Chinese character is 2.
const OPENING_WIDTH: usize = 220;
const MARKED_WIDTH: usize = 800;

const WORDS_PER_MINUTE: f64 = 230.0;
const CHINESE_CHARACTERS_PER_MINUTE: f64 = 400.0;

/// The words before `<!--more-->`, in HTML that the sanitiser has not yet taken its comments out of.
pub fn before_more(raw: &str) -> Option<String> {
    let more = pattern!(r"(?i)<!--\s*more\s*-->").find(raw)?;
    let words = prose(&Html::sanitise(&raw[..more.start()]));
    (!words.is_empty()).then(|| line::shorten(&words, MARKED_WIDTH))
}

pub fn opening(html: &Html) -> String {
    line::shorten(&prose(html), OPENING_WIDTH)
}

/// The text without the parts that make no sense in a running line.
fn prose(html: &Html) -> String {
    let apart = pattern!(
        r#"(?sx) <pre\b.*?</pre> | <table\b.*?</table> | <h\d\b.*?</h\d> | <figure\b.*?</figure>
        | <math\ display.*?</math> | <sup\ class="footnote-ref">.*?</sup> | <iframe\b.*?</iframe>"#
    );
    html::text_of(&apart.replace_all(html.as_str(), ""))
}

pub fn minutes(text: &str) -> i64 {
    let characters = text.chars().filter(|&c| line::is_cjk(c)).count();
    let words = text.split(|c: char| c.is_whitespace() || line::is_cjk(c));
    let words = words.filter(|word| word.contains(char::is_alphanumeric)).count();
    let minutes =
        words as f64 / WORDS_PER_MINUTE + characters as f64 / CHINESE_CHARACTERS_PER_MINUTE;
    (minutes.round() as i64).max(1)
}
