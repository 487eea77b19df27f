//! Articles and standalone pages, and the manuscript from which one is saved.

use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;

use super::html::Html;
use super::line;
use super::named::named;
use super::refusal::Refusal;
use super::slug::{self, Slug};
use super::tag::Tag;
use super::user::UserId;

pub const MAX_TITLE_LENGTH: usize = 300;
pub const MAX_BODY_MIB: usize = 4;
pub const MAX_SUMMARY_LENGTH: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub struct ArticleId(pub i32);

impl fmt::Display for ArticleId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for ArticleId {
    type Err = std::num::ParseIntError;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        typed.parse().map(Self)
    }
}

named! {
    pub enum Kind {
        Article = "article",
        /// Such as About: it stands in the navigation, in no list, and is not counted.
        Page = "page",
        /// A page that is not in the navigation either.
        UnlistedPage = "unlisted-page",
    }
}

named! {
    pub enum Status {
        Draft = "draft",
        Scheduled = "scheduled",
        Published = "published",
    }
}

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Title(String);

impl Title {
    pub fn parse(typed: &str) -> Result<Self, Refusal> {
        let title = line::tidy(typed);
        Refusal::if_longer(&title, MAX_TITLE_LENGTH, |t| t.title_too_long)?;
        if title.is_empty() { Err(Refusal::new(|t| t.title_missing)) } else { Ok(Self(title)) }
    }

    pub fn stored(title: String) -> Self {
        Self(title)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Title {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Everything about an article but its text.
#[derive(Clone, Debug, PartialEq)]
pub struct Article {
    pub id: ArticleId,
    pub kind: Kind,
    pub status: Status,
    pub author: UserId,
    pub author_name: String,
    pub title: Title,
    pub slug: Slug,
    pub tags: Vec<Tag>,
    /// The author's own summary, or else the opening words.
    pub summary: String,
    /// The address of an image; empty for none.
    pub cover: String,
    pub minutes: i64,
    /// When it was first published, or is due to be.
    pub published_at: Option<Timestamp>,
    pub updated_at: Timestamp,
    pub in_bin: bool,
    pub off_boards: bool,
    /// Goes up with each save, so that a save over a newer one is noticed.
    pub version: i32,
    /// Names the open editor that made the last save, which therefore cannot be saving over anyone.
    pub editor: String,
    /// The length of its HTML, by which the memory for showing it is estimated.
    pub html_bytes: usize,
    /// Its slug was never typed, and it has never been more than a draft.
    pub slug_follows: bool,
}

impl Article {
    pub fn is_public(&self) -> bool {
        self.status == Status::Published && !self.in_bin
    }

    /// Whether it is in the lists, and counted.
    pub fn is_listed(&self) -> bool {
        self.is_public() && self.kind == Kind::Article
    }

    /// The date that readers see.
    pub fn dated(&self) -> Timestamp {
        self.published_at.unwrap_or(self.updated_at)
    }

    /// Until it has been out, a slug that was never typed changes with the title. An undated draft has
    /// never been out, whether or not it says so.
    pub fn slug_follows_title(&self) -> bool {
        (self.slug_follows || self.published_at.is_none())
            && self.slug == Slug::of(self.title.as_str())
    }

    pub fn path(&self) -> String {
        let slug = slug::encode(self.slug.as_str());
        match self.kind {
            Kind::Page | Kind::UnlistedPage if self.is_public() => format!("/page/{slug}"),
            _ if self.slug.as_str().is_empty() => format!("/article/{}", self.id),
            _ => format!("/article/{}/{slug}", self.id),
        }
    }
}

/// What an author hands in. A field that is `None` stays as it was.
#[derive(Clone, Debug)]
pub struct Manuscript {
    pub title: Title,
    pub body: String,
    pub tags: Vec<Tag>,
    /// `Published` with a date still to come schedules it.
    pub status: Status,
    pub kind: Option<Kind>,
    /// An empty one is made from the title.
    pub slug: Option<Slug>,
    /// An empty one is taken from the opening words.
    pub summary: Option<String>,
    pub cover: Option<String>,
    /// An empty one is the moment of publishing.
    pub publish_at: Option<Option<Timestamp>>,
}

impl Manuscript {
    pub fn parse(title: &str, body: &str, tags: &str, status: Status) -> Result<Self, Refusal> {
        Ok(Self {
            title: Title::parse(title)?,
            body: parse_body(body)?,
            tags: Tag::parse_list(tags)?,
            status,
            kind: None,
            slug: None,
            summary: None,
            cover: None,
            publish_at: None,
        })
    }

    /// The date that it asks for, given the article's date so far.
    pub fn date(&self, before: Option<Timestamp>) -> Option<Timestamp> {
        match (self.publish_at, before) {
            // The editor shows a date to the minute, and sending that back does not move it.
            (Some(Some(typed)), Some(before))
                if typed.as_second() == before.as_second().div_euclid(60) * 60 =>
            {
                Some(before)
            }
            (typed, before) => typed.unwrap_or(before),
        }
    }

    /// The status and date that saving this gives an article which so far had the date `before`.
    pub fn timing(&self, before: Option<Timestamp>, now: Timestamp) -> (Status, Option<Timestamp>) {
        let date = self.date(before);
        match (self.status, date.unwrap_or(now)) {
            (Status::Draft, _) => (Status::Draft, date),
            (_, date) if date > now => (Status::Scheduled, Some(date)),
            (_, date) => (Status::Published, Some(date)),
        }
    }
}

pub fn parse_body(typed: &str) -> Result<String, Refusal> {
    let body = line::with_plain_line_ends(typed.trim_start_matches('\u{feff}'));
    if body.len() > MAX_BODY_MIB << 20 {
        return Err(Refusal::new(|t| t.body_too_long).with(MAX_BODY_MIB));
    }
    Ok(body)
}

pub fn parse_summary(typed: &str) -> Result<String, Refusal> {
    let summary = line::tidy(typed);
    Refusal::if_longer(&summary, MAX_SUMMARY_LENGTH, |t| t.summary_too_long)?;
    Ok(summary)
}

/// What the author typed, kept so that it can be edited again.
#[derive(Clone, Debug, Default)]
pub struct Writing {
    pub body: String,
    /// Empty unless the author wrote one.
    pub summary: String,
}

/// What the renderer makes of an article's body.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rendering {
    pub html: Html,
    /// Links to the headings; empty when there are too few to need them.
    pub outline: Html,
}
