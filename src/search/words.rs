//! Cutting text into what is indexed.
//!
//! Chinese is indexed by single characters and by neighbouring pairs. Unlike a dictionary, that finds
//! any run of characters, new words and names included.

use std::iter;
use std::ops::Range;

use tantivy::tokenizer::{Token, TokenStream, Tokenizer};

use unicode_normalization::UnicodeNormalization;

use crate::domain::line::{self, is_cjk};

/// Longer words, such as hashes, are indexed by their beginnings.
const MAX_WORD_BYTES: usize = 40;

/// Without letter case, width or accents.
pub fn fold(text: &str) -> String {
    let folded = line::fold(text);
    let is_accent = |c: &char| matches!(c, '\u{300}'..='\u{36f}');
    match folded.contains(|c| matches!(c, '\u{c0}'..='\u{1fff}')) {
        true => folded.nfd().filter(|c| !is_accent(c)).nfc().collect(),
        false => folded,
    }
}

/// The runs of letters in `text`, parted wherever Chinese meets another script.
pub fn runs(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    iter::from_fn(move || {
        let run;
        (run, rest) = first_run(rest)?;
        Some(run)
    })
}

/// The first run, and the text after it.
fn first_run(text: &str) -> Option<(&str, &str)> {
    let text = &text[text.find(char::is_alphanumeric)?..];
    let chinese = text.starts_with(is_cjk);
    let end = text.find(|c: char| !c.is_alphanumeric() || is_cjk(c) != chinese);
    let end = end.unwrap_or(text.len());
    // C, C++ and C# are three words.
    let signs = ["++", "#"].iter().find(|signs| end == 1 && text[end..].starts_with(**signs));
    let (run, after) = text.split_at(end + signs.map_or(0, |signs| signs.len()));
    Some((if chinese { run } else { &run[..run.floor_char_boundary(MAX_WORD_BYTES)] }, after))
}

/// Every `width` neighbouring characters of a run.
pub fn windows(run: &str, width: usize) -> impl Iterator<Item = &str> {
    let starts = || run.char_indices().map(|(at, _)| at);
    starts().zip(starts().chain([run.len()]).skip(width)).map(|(start, end)| &run[start..end])
}

#[derive(Clone)]
pub struct Words;

/// Cuts a text as its terms are asked for, since all of a long one's would take many times its size.
pub struct Stream {
    text: String,
    /// Where the next run is looked for.
    rest: usize,
    /// What is left of a run of Chinese.
    chinese: Range<usize>,
    /// The pair that starts with the character just given.
    pair: Option<Range<usize>>,
    token: Token,
}

impl Tokenizer for Words {
    type TokenStream<'a> = Stream;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> Stream {
        Stream { text: fold(text), rest: 0, chinese: 0..0, pair: None, token: Token::default() }
    }
}

impl Stream {
    fn next_term(&mut self) -> Option<Range<usize>> {
        if let Some(pair) = self.pair.take() {
            return Some(pair);
        }
        // A new token's position is -1, so the first is 0.
        self.token.position = self.token.position.wrapping_add(1);
        if self.chinese.is_empty() {
            let (run, after) = first_run(&self.text[self.rest..])?;
            let start = run.as_ptr().addr() - self.text.as_ptr().addr();
            self.rest = self.text.len() - after.len();
            if !run.starts_with(is_cjk) {
                return Some(start..start + run.len());
            }
            self.chinese = start..start + run.len();
        }
        let start = self.chinese.start;
        let mut lengths = self.text[self.chinese.clone()].chars().map(char::len_utf8);
        self.chinese.start += lengths.next()?;
        self.pair = lengths.next().map(|second| start..self.chinese.start + second);
        Some(start..self.chinese.start)
    }
}

impl TokenStream for Stream {
    fn advance(&mut self) -> bool {
        let Some(term) = self.next_term() else { return false };
        self.text[term].clone_into(&mut self.token.text);
        true
    }

    fn token(&self) -> &Token {
        &self.token
    }

    fn token_mut(&mut self) -> &mut Token {
        &mut self.token
    }
}
