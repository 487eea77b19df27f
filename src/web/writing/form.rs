//! The editor's fields, as they are typed.

use jiff::tz::TimeZone;
use serde::Deserialize;

use crate::blog::{Editing, Save, Token};
use crate::domain::article::{self, ArticleId, Manuscript, Status};
use crate::domain::refusal::Refusal;
use crate::domain::slug::Slug;
use crate::domain::tag::Tag;
use crate::domain::{day, link};

/// A field that is left out of a request keeps the value that the article has.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct EditorForm {
    pub title: String,
    pub body: String,
    pub tags: String,
    pub status: String,
    pub version: String,
    /// Set by the editor's script, to a name of its own for this open form.
    pub editor: String,
    /// Which of that editor's saves this is.
    pub sequence: String,
    /// Whose editor it is. Nothing is saved under another account that has signed in meanwhile.
    pub account: String,
    /// Whether the article was published or scheduled when the form was opened.
    pub out: Option<bool>,
    pub kind: Option<String>,
    pub slug: Option<String>,
    pub summary: Option<String>,
    pub cover: Option<String>,
    pub publish_at: Option<String>,
    /// Given when the sign-in has expired, so that one press signs in and saves.
    pub name: String,
    pub password: String,
}

impl EditorForm {
    pub fn of(Editing { article, writing, .. }: &Editing, zone: &TimeZone) -> Self {
        Self {
            title: article.title.to_string(),
            body: writing.body.clone(),
            tags: Tag::list(&article.tags),
            version: article.version.to_string(),
            out: Some(article.status != Status::Draft),
            kind: Some(article.kind.to_string()),
            slug: (!article.slug_follows_title()).then(|| article.slug.as_str().to_owned()),
            summary: Some(writing.summary.clone()),
            cover: Some(article.cover.clone()),
            publish_at: article
                .published_at
                .map(|moment| zone.to_datetime(moment).strftime("%Y-%m-%dT%H:%M").to_string()),
            ..Self::default()
        }
    }

    /// Whether the author pressed the button that changes nothing for readers.
    pub fn is_for_later(&self) -> bool {
        self.status == "later"
    }

    pub fn manuscript(&self, zone: &TimeZone) -> Result<Manuscript, Refusal> {
        let status =
            if self.status.trim().is_empty() { Status::Published } else { self.status.parse()? };
        let moment =
            |typed: &str| (!typed.trim().is_empty()).then(|| day::moment(typed, zone)).transpose();
        Ok(Manuscript {
            kind: self.kind.as_deref().map(str::parse).transpose()?,
            slug: self.slug.as_deref().map(Slug::of),
            summary: self.summary.as_deref().map(article::parse_summary).transpose()?,
            cover: self.cover.as_deref().map(link::parse_image).transpose()?,
            publish_at: self.publish_at.as_deref().map(moment).transpose()?,
            ..Manuscript::parse(&self.title, &self.body, &self.tags, status)?
        })
    }

    pub fn save(&self, id: Option<ArticleId>, automatic: bool) -> Save {
        Save {
            id,
            version: self.version.parse().ok(),
            is_out: self.out.filter(|_| !automatic),
            editor: Token::parse(&self.editor),
            sequence: self.sequence.parse().unwrap_or(0),
            automatic,
            ..Save::default()
        }
    }
}
