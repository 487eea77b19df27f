//! A response's text before it is compressed, and who may keep a copy of it.

use actix_web::http::header::HeaderValue;
use anyhow::Context;
use askama::Template;

use crate::blog::{Blog, Result};
use crate::domain::article::ArticleId;

pub struct Document {
    pub text: String,
    pub media_type: &'static str,
    pub policy: Policy,
    pub shown: Shown,
}

/// What a cached page shows, where that matters after it has been made.
#[derive(Default)]
pub struct Shown {
    /// The articles whose text it has.
    pub articles: Vec<ArticleId>,
    /// How many comments the first of them had.
    pub comments: usize,
    /// The all-time clicks that it prints.
    pub clicks: Vec<(ArticleId, i64)>,
}

impl Shown {
    /// Whether none of it has been withdrawn since.
    pub fn stands(&self, blog: &Blog) -> bool {
        let has_its_comments = |&id: &ArticleId| blog.counts(id).comments >= self.comments as i64;
        self.articles.iter().all(|&id| blog.contents().article_or_page(id).is_some())
            && self.articles.first().is_none_or(has_its_comments)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Policy {
    /// Fetched anew each time and never kept by a CDN, which would swallow the clicks.
    Live,
    /// Made for one person.
    Unkept,
    /// Anyone may keep it, and asks whether it has changed.
    Revalidated,
    /// What is at its address never changes.
    Immutable,
}

impl Policy {
    pub fn header(self) -> HeaderValue {
        HeaderValue::from_static(match self {
            Self::Live => "private, no-cache",
            Self::Unkept => "private, no-store",
            Self::Revalidated => "public, no-cache",
            Self::Immutable => "public, max-age=31536000, immutable",
        })
    }
}

impl Document {
    pub fn new(text: String, media_type: &'static str, policy: Policy) -> Self {
        Self { text, media_type, policy, shown: Shown::default() }
    }

    /// A page for one person.
    pub fn private(template: impl Template) -> Result<Self> {
        Ok(Self { policy: Policy::Unkept, ..Self::html(template)? })
    }

    pub fn html(template: impl Template) -> Result<Self> {
        let text = template.render().context("cannot render a page")?;
        Ok(Self::new(text, "text/html; charset=utf-8", Policy::Live))
    }

    pub fn json(value: impl serde::Serialize) -> Result<Self> {
        let text = serde_json::to_string(&value).context("cannot write JSON")?;
        Ok(Self::new(text, "application/json", Policy::Live))
    }
}
