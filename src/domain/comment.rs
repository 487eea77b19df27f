//! Readers' comments, and the rules that hold one for moderation.

use foldhash::HashMap;
use jiff::Timestamp;

use super::article::ArticleId;
use super::day::Day;
use super::html::Html;
use super::line;
use super::mark::Source;
use super::named::named;
use super::refusal::Refusal;
use super::user::UserId;

pub const MAX_LENGTH: usize = 10_000;
/// Longer HTML than this is replaced by the comment as it was typed.
pub const MAX_HTML_BYTES: usize = 50_000;
pub const MAX_NAME_LENGTH: usize = 60;
pub const PER_MINUTE: u32 = 5;
/// With more links than this, even a known guest's comment waits.
const MAX_TRUSTED_LINKS: usize = 2;

pub type CommentId = i32;

named! {
    pub enum Moderation {
        /// A guest's comments wait until one from that browser is approved.
        First = "first",
        All = "all",
        None = "none",
    }
}

named! {
    pub enum CommentState {
        Waiting = "waiting",
        Approved = "approved",
        Rejected = "rejected",
    }
}

#[derive(Clone, Debug)]
pub struct Comment {
    pub id: CommentId,
    pub article: ArticleId,
    /// The comment that opened the thread; replies go one level deep.
    pub parent: Option<CommentId>,
    /// Set if signed-in staff wrote it.
    pub user: Option<UserId>,
    pub name: String,
    pub html: Html,
    pub state: CommentState,
    pub day: Day,
    /// Staff have none, and earn no points.
    pub source: Option<Source>,
    pub written_at: Timestamp,
}

/// A comment as it was typed, found fit to keep.
pub struct Remark {
    pub name: String,
    pub body: String,
}

impl Remark {
    pub fn parse(name: &str, body: &str) -> Result<Self, Refusal> {
        let name = line::tidy(name);
        let body = line::with_plain_line_ends(body.trim_end());
        Refusal::if_longer(&name, MAX_NAME_LENGTH, |t| t.name_too_long)?;
        Refusal::if_longer(&body, MAX_LENGTH, |t| t.comment_too_long)?;
        if name.is_empty() {
            return Err(Refusal::new(|t| t.name_missing));
        }
        if body.is_empty() {
            return Err(Refusal::new(|t| t.comment_missing));
        }
        Ok(Self { name, body })
    }
}

impl Moderation {
    /// Whether a guest's comment has to wait. `known` says that one of theirs was approved.
    pub fn holds(self, known: bool, links: usize) -> bool {
        match self {
            Self::First => !known || links > MAX_TRUSTED_LINKS,
            Self::All => true,
            Self::None => false,
        }
    }
}

/// Whether `text` has one of the words. Latin ones match whole, so that `ass` spares `class`;
/// Chinese ones match anywhere, even with spaces or punctuation put between their characters.
pub fn has_any(text: &str, words: &[String]) -> bool {
    let text = line::fold(text);
    let letters = |text: &str| -> String { text.chars().filter(|c| c.is_alphanumeric()).collect() };
    let squeezed = letters(&text);
    let continues_word = |c: char| c.is_alphanumeric() && !line::is_cjk(c);
    words.iter().map(|word| line::fold(word)).any(|word| {
        if word.contains(line::is_cjk) {
            return squeezed.contains(&letters(&word));
        }
        text.match_indices(&word).any(|(at, _)| {
            let joined_before =
                word.starts_with(continues_word) && text[..at].ends_with(continues_word);
            let joined_after = word.ends_with(continues_word)
                && text[at + word.len()..].starts_with(continues_word);
            !joined_before && !joined_after
        })
    })
}

#[derive(Debug)]
pub struct Thread {
    pub opening: Comment,
    pub replies: Vec<Comment>,
}

/// Groups comments, which come oldest first. A reply whose thread is not among them opens its own.
pub fn threads(comments: Vec<Comment>) -> Vec<Thread> {
    let mut threads: Vec<Thread> = Vec::new();
    let mut position = HashMap::default();
    for comment in comments {
        match comment.parent.and_then(|parent| position.get(&parent).copied()) {
            Some::<usize>(index) => threads[index].replies.push(comment),
            None => {
                position.insert(comment.id, threads.len());
                threads.push(Thread { opening: comment, replies: Vec::new() });
            }
        }
    }
    threads
}

/// The ids in the order in which they are shown, given each with its parent, oldest first.
pub fn in_thread_order(comments: &[(CommentId, Option<CommentId>)]) -> Vec<CommentId> {
    let is_shown = |id: &CommentId| comments.binary_search_by_key(id, |comment| comment.0).is_ok();
    let mut keys: Vec<_> =
        comments.iter().map(|&(id, parent)| (parent.filter(is_shown).unwrap_or(id), id)).collect();
    keys.sort_unstable();
    keys.into_iter().map(|(_, id)| id).collect()
}
