//! Showing why an article was found.

use std::sync::LazyLock;

use foldhash::HashMap;
use regex::{Match, Regex};

use super::words::{fold, runs};
use crate::domain::line::{self, is_cjk};

/// How much an excerpt shows before its first match, and in all.
const LEAD_BYTES: usize = 60;
const WIDTH: usize = 220;

/// Pieces of text, each with whether it matched.
pub type Marked = Vec<(String, bool)>;

pub struct Marker(Option<Regex>);

impl Marker {
    pub fn new(typed: &str) -> Self {
        let typed = fold(typed);
        let mut words: Vec<_> = runs(&typed).collect();
        words.sort_by_key(|word| std::cmp::Reverse(word.len()));
        let pattern = |word: &&str| word.chars().map(any_spelling).collect::<String>();
        let any = words.iter().map(pattern).collect::<Vec<_>>().join("|");
        Self(Regex::new(&any).ok().filter(|_| !any.is_empty()))
    }

    /// As in the index, a word matches the start of a word, and a single letter only itself.
    fn matches<'a>(&self, text: &'a str) -> impl Iterator<Item = Match<'a>> {
        let continues_word = |c: char| c.is_alphanumeric() && !is_cjk(c);
        self.0.iter().flat_map(|any| any.find_iter(text)).filter(move |found| {
            let is_inside = text[..found.start()].ends_with(continues_word);
            let is_initial = found.len() == 1 && text[found.end()..].starts_with(continues_word);
            found.as_str().starts_with(is_cjk) || !(is_inside || is_initial)
        })
    }

    pub fn mark(&self, text: &str) -> Marked {
        let mut pieces = Vec::new();
        let mut done = 0;
        for found in self.matches(text) {
            pieces.push((text[done..found.start()].to_owned(), false));
            pieces.push((found.as_str().to_owned(), true));
            done = found.end();
        }
        pieces.push((text[done..].to_owned(), false));
        pieces
    }

    /// The passage around the first match.
    pub fn excerpt(&self, text: &str) -> Marked {
        let first = self.matches(text).next().map_or(0, |found| found.start());
        if first <= LEAD_BYTES {
            return self.mark(&line::shorten(text, WIDTH));
        }
        let lead = text.ceil_char_boundary(first - LEAD_BYTES);
        let start = lead + text[lead..first].find(|c| c == ' ' || is_cjk(c)).unwrap_or(0);
        self.mark(&format!("…{}", line::shorten(text[start..].trim_start(), WIDTH)))
    }
}

/// A pattern for a folded character in any letter case or width, and with any accents.
fn any_spelling(folded: char) -> String {
    static SPELLINGS: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
        let mut spellings: HashMap<_, String> = HashMap::default();
        for c in ('A'..='\u{1fff}').chain('\u{ff10}'..='\u{ff5a}').filter(|c| c.is_alphanumeric()) {
            spellings.entry(fold(&c.to_string())).or_default().push(c);
        }
        spellings
    });
    let folded = folded.to_string();
    match SPELLINGS.get(&folded) {
        Some(spellings) => format!(r"[{folded}{spellings}][\u{{300}}-\u{{36f}}]*"),
        None => regex::escape(&folded),
    }
}
