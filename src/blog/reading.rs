//! What readers see.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use parking_lot::RwLockReadGuard;

use super::articles::changeable;
use super::comments::{self, Discussion};
use super::{Blog, Error, Result};
use crate::db::{self, Connection};
use crate::domain::article::{Article, ArticleId, Rendering};
use crate::domain::comment;
use crate::domain::contents::Contents;
use crate::domain::html::Html;
use crate::domain::user::User;
use crate::formats::markdown;

const RELATED: usize = 3;
/// In the driver, as a value, in the template's output and compressed.
const COPIES_OF_A_PAGE: usize = 5;
/// More than any real page of comments, and little enough that its readers never wait behind uploads.
const COMMENTS_BYTES: usize = 2 << 20;
/// Comparing two revisions is the most costly thing done with a text.
const MEMORY_PER_BYTE_COMPARED: usize = 60;

/// All that is on an article's page.
pub struct Reading {
    pub article: Article,
    pub rendering: Rendering,
    pub discussion: Option<Discussion>,
    pub older: Option<Arc<Article>>,
    pub newer: Option<Arc<Article>>,
    pub related: Vec<Arc<Article>>,
}

impl Blog {
    /// Let go of it before calling anything else here. It does not block.
    pub fn contents(&self) -> RwLockReadGuard<'_, Contents> {
        self.contents.read()
    }

    /// Goes up with every change to the settings or to what is public. It does not block.
    pub fn edited(&self) -> i64 {
        self.edited.load(Ordering::Acquire)
    }

    /// Goes up with every change to this article's page, apart from its counts. `None` if no such
    /// article is published. It does not block.
    pub fn article_stamp(&self, id: ArticleId) -> Option<i64> {
        self.scoreboard.discussion_stamp(id).map(|stamp| stamp + self.edited())
    }

    /// A public article or page.
    pub fn read(&self, id: ArticleId) -> Result<Reading> {
        self.reading(|connection| public(connection, id))
    }

    /// The most memory that making this public article's page takes. It does not block.
    pub fn memory_to_show(&self, id: ArticleId) -> usize {
        let text = self.contents().article_or_page(id).map_or(0, |article| article.html_bytes);
        let comments = (self.counts(id).comments as usize).min(comments::PER_PAGE);
        COPIES_OF_A_PAGE * (text + (comments * comment::MAX_HTML_BYTES).min(COMMENTS_BYTES))
    }

    /// The most memory that any page of the editor's, or a preview, takes for this article.
    pub fn memory_to_edit(&self, user: &User, id: ArticleId) -> Result<usize> {
        self.db.read(|connection| {
            let html = changeable(connection, user, id)?.html_bytes;
            Ok(COPIES_OF_A_PAGE * html
                + MEMORY_PER_BYTE_COMPARED * db::revisions::longest(connection, id)?)
        })
    }

    /// An article in any state, for someone who may change it.
    pub fn preview(&self, user: &User, id: ArticleId) -> Result<Reading> {
        self.reading(|connection| changeable(connection, user, id))
    }

    /// Markdown as it would be on an article's page.
    pub fn render(&self, body: &str) -> Result<Html> {
        Ok(markdown::article(&crate::domain::article::parse_body(body)?)?.rendering.html)
    }

    /// The check and the text come from one moment, so a draft's words are never read as public.
    fn reading(&self, find: impl FnOnce(&mut Connection) -> Result<Article>) -> Result<Reading> {
        let (article, rendering, discussion) = self.db.snapshot(|connection| {
            let article = find(connection)?;
            let rendering = db::texts::rendering(connection, article.id)?;
            let discussion = article
                .is_listed()
                .then(|| comments::discussion(connection, article.id, 1))
                .transpose()?;
            Ok::<_, Error>((article, rendering, discussion))
        })?;
        let contents = self.contents();
        let [older, newer] = contents.neighbours(&article);
        let related = contents.related(&article, RELATED);
        Ok(Reading { article, rendering, discussion, older, newer, related })
    }
}

pub(super) fn public(connection: &mut Connection, id: ArticleId) -> Result<Article> {
    db::articles::find(connection, id)?.filter(Article::is_public).ok_or(Error::NotFound)
}

/// An article that can be liked and commented on.
pub(super) fn listed(connection: &mut Connection, id: ArticleId) -> Result<Article> {
    Some(public(connection, id)?).filter(Article::is_listed).ok_or(Error::NotFound)
}
