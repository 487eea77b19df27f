//! The ways of answering a request with a page.

use std::sync::Arc;

use actix_web::ResponseError;
use askama::Template;

use super::error::Problem;
use super::page::{Document, Encoding, Key, Page, http_time};
use super::visit::{Reply, Visit};
use crate::blog::{Blog, Error, Result};
use crate::formats::feed;

/// A feed's texts as values, escaped, and compressed.
const FEED_BYTES: usize = 8 * feed::MAX_TEXT_BYTES;

impl Visit {
    /// The page from the cache, made by `render` unless the cached one is at least as new as `stamp`. If
    /// it cannot be made, an older one does, unless that shows something which has been withdrawn.
    pub async fn cached(
        &self,
        key: Key,
        stamp: i64,
        render: impl Fn(&Blog) -> Result<Document> + Clone + Send + 'static,
    ) -> Result<Arc<Page>> {
        let encoding = Encoding::accepted_by(&self.request);
        let make = async |key: &Key| {
            let (render, blog) = (render.clone(), self.blog());
            let made = self.shared().cache.date(blog.edited(), http_time(blog));
            let make = move |blog: &Blog| {
                Ok(Page::to_keep(render(blog)?, encoding, stamp, made).spilled(blog.data_folder()))
            };
            let memory = match *key {
                Key::Article(id) | Key::Standalone(id) | Key::Comments(id, _) => {
                    blog.memory_to_show(id)
                }
                Key::Feed(_) => FEED_BYTES,
                // All the others are drawn from memory.
                _ => return self.compute(make).await,
            };
            self.expect_sql()?;
            self.run_within(memory, make).await
        };
        self.shared()
            .cache
            .get(key, encoding, stamp, make, |old| old.shown.stands(self.blog()))
            .await
    }

    /// Answers with a page from the cache.
    pub async fn show_cached(
        &self,
        key: Key,
        stamp: i64,
        render: impl Fn(&Blog) -> Result<Document> + Clone + Send + 'static,
    ) -> Reply {
        self.cached(key, stamp, render).await?.answer(self)
    }

    /// Answers with a page made for this request alone.
    pub fn show(&self, template: impl Template) -> Reply {
        self.send(Document::private(template)?)
    }

    /// The same for a page that may be long, which is made once the budget has that much memory for it.
    pub async fn show_within<T: Template>(
        &self,
        memory: usize,
        template: impl FnOnce(&Blog) -> Result<T> + Send + 'static,
    ) -> Reply {
        let page = self.make_within(memory, template).await?;
        self.with_notice_spent(page.answer(self))
    }

    pub async fn make_within<T: Template>(
        &self,
        memory: usize,
        template: impl FnOnce(&Blog) -> Result<T> + Send + 'static,
    ) -> Result<Page> {
        let encoding = Encoding::accepted_by(&self.request);
        let make = move |blog: &Blog| {
            Ok(Page::to_send(Document::private(template(blog)?)?, encoding)
                .spilled(blog.data_folder()))
        };
        self.run_within(memory, make).await
    }

    pub fn send(&self, document: Document) -> Reply {
        let page = Page::to_send(document, Encoding::accepted_by(&self.request));
        self.with_notice_spent(page.spilled(self.blog().data_folder()).answer(self))
    }

    /// Answers with a form again, with its text and with why it was not accepted.
    pub fn refuse<T: Template>(
        &self,
        error: &Error,
        page: impl FnOnce(Option<Problem>) -> T,
    ) -> Reply {
        let mut response = self.show(page(Some(Problem::of(error, self.catalogue()))))?;
        *response.status_mut() = error.status_code();
        Ok(response)
    }

    fn with_notice_spent(&self, response: Reply) -> Reply {
        let mut response = response?;
        if let Some(spent) = self.spent_notice() {
            response.add_cookie(&spent).map_err(anyhow::Error::from)?;
        }
        Ok(response)
    }
}
