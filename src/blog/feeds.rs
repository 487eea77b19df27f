//! What goes into a feed.

use super::{Blog, Result};
use crate::db;
use crate::domain::article::{Article, ArticleId};
use crate::formats::feed::{Entry, MAX_TEXT_BYTES};

impl Blog {
    /// The origin of the feed's own id, and these articles less any that have just stopped being public.
    /// An article has its full text unless that would take the feed past its limit.
    pub fn feed(&self, ids: &[ArticleId]) -> Result<(String, Vec<Entry>)> {
        let url = self.public_url();
        let mut unpinned = Vec::new();
        let feed = self.db.snapshot(|connection| -> Result<_> {
            let mut articles = db::articles::among(connection, ids)?;
            articles.retain(Article::is_public);
            articles.sort_by_key(|article| ids.iter().position(|id| *id == article.id));
            let (mut entries, mut room) = (Vec::new(), MAX_TEXT_BYTES);
            for article in articles {
                let html = (article.html_bytes <= room)
                    .then(|| db::texts::rendering(connection, article.id));
                let html = html.transpose()?.map(|rendering| rendering.html);
                // Until it is first rendered by this version, its length is not known beforehand.
                let html = html.filter(|html| html.as_str().len() <= room);
                room -= html.as_ref().map_or(0, |html| html.as_str().len());
                let origin = db::feed_origins::of(connection, article.id)?;
                unpinned.extend(origin.is_none().then_some(article.id));
                entries.push(Entry {
                    article,
                    html,
                    origin: origin.unwrap_or_else(|| url.clone()),
                });
            }
            Ok((db::feed_origins::of_feeds(connection)?.unwrap_or_else(|| url.clone()), entries))
        })?;
        let pin = |change: &mut db::Change| db::feed_origins::pin(change, &url, Some(&unpinned));
        if let Some(Err(error)) = (!unpinned.is_empty()).then(|| self.db.write(pin)) {
            tracing::warn!(%error, "a feed's ids cannot be pinned yet");
        }
        Ok(feed)
    }
}
