//! Searching, and keeping this node's index level with SQL.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use anyhow::{Context, anyhow};

use super::{Blog, Error, Job, Node, Result};
use crate::db;
use crate::domain::article::{Article, ArticleId};
use crate::domain::paging::Paging;
use crate::domain::refusal::Refusal;
use crate::search::WRITER_BYTES;
use crate::search::excerpt::{Marked, Marker};

const MAX_QUERY_LENGTH: usize = 200;
const PER_PAGE: usize = 20;
/// The indexer is left to empty its queue after this much HTML.
const BYTES_AT_A_TIME: usize = 8 << 20;
/// What an article counts as, which is all that is known of it until this version has rendered it.
const LEAST_BYTES: usize = 2 << 10;
const TEXTS_PER_READ: usize = 50;
/// A search holds one article's text at a time: compressed, as a block and as a value.
const COPIES_IN_SEARCH: usize = 4;
const COPIES_IN_INDEXING: usize = 8;
const SEARCH_BYTES: usize = 2 << 20;

pub struct Match {
    pub article: Arc<Article>,
    pub title: Marked,
    pub excerpt: Marked,
}

pub struct Matches {
    pub matches: Vec<Match>,
    pub paging: Paging,
}

impl Blog {
    /// The most memory that a search takes. It does not block.
    pub fn memory_to_search(&self) -> usize {
        SEARCH_BYTES + COPIES_IN_SEARCH * self.contents().longest_html()
    }

    pub fn search(&self, typed: &str, page: usize) -> Result<Matches> {
        Refusal::if_longer(typed, MAX_QUERY_LENGTH, |t| t.query_too_long)?;
        let node = self.node.as_ref().ok_or(Error::NotFound)?;
        let rebuilding = || Error::Unavailable("the search index is being rebuilt".into());
        if node.index_in_doubt.load(Ordering::Relaxed) {
            return Err(rebuilding());
        }
        let marker = Marker::new(typed);
        let is_shown = |id| self.contents().article(id).is_some();
        let find = || {
            Ok(node
                .search
                .find(typed, &marker, page, PER_PAGE, is_shown)
                .context("cannot search")?)
        };
        let found = doubting(node, find)
            .inspect_err(|error| tracing::warn!(%error))
            .map_err(|_| rebuilding())?;
        let marked = |(id, excerpt)| {
            let article = self.contents().article(id)?.clone();
            Some(Match { title: marker.mark(article.title.as_str()), excerpt, article })
        };
        Ok(Matches {
            matches: found.articles.into_iter().filter_map(marked).collect(),
            paging: found.paging,
        })
    }

    /// It reserves its own memory.
    pub(super) fn update_index(&self) -> Result<()> {
        let Some(node) = &self.node else { return Ok(()) };
        let mut indexed = node.indexed.lock();
        let (edited, is_in_doubt) = (self.edited(), node.index_in_doubt.load(Ordering::Relaxed));
        if *indexed == edited && !is_in_doubt {
            return Ok(());
        }
        if is_in_doubt {
            // So that `/healthz` tells of it while it is rebuilt.
            self.note_outcome::<()>(Job::Search, Err(anyhow!("the index has failed").into()));
            node.search.reopen().context("cannot open the search index")?;
        }
        doubting(node, || self.index_changes(node))?;
        node.index_in_doubt.fetch_and(!is_in_doubt, Ordering::Relaxed);
        *indexed = edited;
        Ok(())
    }

    /// The index is labelled with the site and the edit that it has reached. Any other label, such as
    /// after a restore, means starting over.
    fn index_changes(&self, node: &Node) -> Result<()> {
        const FAILED: &str = "cannot write the search index";
        let site = self.seen.lock().site.clone();
        let label = node.search.label().context("cannot read the search index")?;
        let reached =
            label.strip_prefix(&format!("{} ", site.code)).and_then(|stamp| stamp.parse().ok());
        let reached: Option<i64> = reached.filter(|&stamp| stamp <= site.edited);
        if reached == Some(site.edited) {
            return Ok(());
        }
        let changed = self
            .db
            .read(|connection| db::articles::changed_since(connection, reached.unwrap_or(0)))?;
        let changed: Vec<_> =
            changed.into_iter().map(|article| (article.id, article.html_bytes)).collect();
        let mut update = node.search.update().context(FAILED)?;
        match reached {
            Some(_) => changed.iter().for_each(|&(id, _)| update.remove(id)),
            None => update.clear().context(FAILED)?,
        }
        let mut bytes = 0;
        let mut is_same_batch = |_: &_, &(_, next): &(ArticleId, usize)| {
            let fits = bytes + next <= BYTES_AT_A_TIME;
            bytes = next.max(LEAST_BYTES) + if fits { bytes } else { 0 };
            fits
        };
        for ids in changed.chunk_by(&mut is_same_batch) {
            let longest = ids.iter().map(|id| id.1).max().unwrap_or(0);
            let _share = self
                .budget
                .reserve_blocking(WRITER_BYTES + BYTES_AT_A_TIME + COPIES_IN_INDEXING * longest);
            for ids in ids.chunks(TEXTS_PER_READ) {
                self.db.snapshot(|connection| -> Result<()> {
                    let ids: Vec<_> = ids.iter().map(|id| id.0).collect();
                    for article in
                        db::articles::among(connection, &ids)?.iter().filter(|one| one.is_listed())
                    {
                        let text = db::texts::rendering(connection, article.id)?.html.text();
                        update.add(article, text).context(FAILED)?;
                    }
                    Ok(())
                })?;
            }
            update.drain().context(FAILED)?;
        }
        Ok(update.commit(&format!("{} {}", site.code, site.edited)).context(FAILED)?)
    }
}

/// Puts the index in doubt if `work` fails for any reason but an outage. A damaged file can also make
/// the library panic.
fn doubting<T>(node: &Node, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let outcome = catch_unwind(AssertUnwindSafe(work));
    let outcome =
        outcome.unwrap_or_else(|_| Err(anyhow!("the search index made its reader panic").into()));
    if outcome.as_ref().is_err_and(|error| !error.is_outage()) {
        node.index_in_doubt.store(true, Ordering::Relaxed);
    }
    outcome
}
