//! Rendering stored texts again, after an upgrade has brought a new renderer or a restore other HTML.
//! Only the HTML and what is derived from it change: no date, version or revision does.

use std::sync::atomic::Ordering;

use super::{Blog, Result};
use crate::db::{self, Change};
use crate::domain::article::{Article, ArticleId, Status};
use crate::domain::refusal::Refusal;
use crate::formats::markdown::{self, Rendered};

/// A transaction can outdate every cached page, so it takes many texts, unless they are long.
const TEXTS_AT_A_TIME: i64 = 200;
const BYTES_AT_A_TIME: usize = 1 << 20;

/// A new rendering of the text that an article had at one version.
struct Fresh {
    version: i32,
    has_own_summary: bool,
    rendered: Result<Rendered, Refusal>,
}

impl Blog {
    /// Renders some of what is outdated, and reserves its own memory. Returns whether there was any.
    pub(super) fn render_outdated(&self) -> Result<bool> {
        let Some(node) = &self.node else { return Ok(false) };
        let site = self.seen.lock().site.clone();
        let is_restored = site.restored_article > 0 || site.restored_comment > 0;
        // Whatever is saved from now on is current, so SQL need not be asked again until a restore.
        if !is_restored && node.all_rendered.load(Ordering::Relaxed) {
            return Ok(false);
        }
        let found = self.render_articles(site.restored_article)?
            || self.render_comments(site.restored_comment)?;
        node.all_rendered.store(!found, Ordering::Relaxed);
        Ok(found)
    }

    fn render_articles(&self, restored: i32) -> Result<bool> {
        let ids = self
            .db
            .read(|connection| db::texts::outdated(connection, restored, TEXTS_AT_A_TIME))?;
        if ids.is_empty() && restored == 0 {
            return Ok(false);
        }
        let (mut batch, mut bytes) = (Vec::new(), 0);
        let mut _share = None;
        for id in ids {
            let stored: db::Result<_> = self.db.snapshot(|connection| {
                let article = db::articles::find(connection, id)?;
                article
                    .map(|article| Ok((article, db::texts::writing(connection, id)?)))
                    .transpose()
            });
            let fresh = stored?.map(|(article, writing)| {
                // The last share is kept while the batch is stored, which copies a long text a few times.
                _share = None;
                _share = Some(self.budget.reserve_blocking(markdown::memory_for(&writing.body)));
                let rendered = markdown::article(&writing.body);
                bytes += rendered
                    .as_ref()
                    .map_or(BYTES_AT_A_TIME, |new| new.rendering.html.as_str().len());
                Fresh {
                    version: article.version,
                    has_own_summary: !writing.summary.is_empty(),
                    rendered,
                }
            });
            batch.push((id, fresh));
            if bytes >= BYTES_AT_A_TIME {
                break;
            }
        }
        self.change(|change| {
            db::site::lower_restored_article(change, batch.last().map_or(0, |(id, _)| id.0 - 1))?;
            batch.into_iter().try_for_each(|(id, fresh)| store(change, id, fresh))?;
            Ok(true)
        })
    }

    fn render_comments(&self, restored: i32) -> Result<bool> {
        let comments = self
            .db
            .read(|connection| db::comments::outdated(connection, restored, TEXTS_AT_A_TIME))?;
        if comments.is_empty() && restored == 0 {
            return Ok(false);
        }
        let fresh: Vec<_> =
            comments.iter().map(|(id, body)| (*id, markdown::comment(body))).collect();
        self.change(|change| {
            db::site::lower_restored_comment(change, fresh.last().map_or(0, |(id, _)| id - 1))?;
            fresh.iter().try_for_each(|(id, html)| db::comments::set_html(change, *id, html))?;
            db::site::mark_edited(change)?;
            Ok(true)
        })
    }
}

fn store(change: &mut Change, id: ArticleId, fresh: Option<Fresh>) -> Result<()> {
    db::texts::keep_rendering(change, id)?;
    // An author who has saved it meanwhile has rendered it too.
    let unchanged = db::articles::find(change, id)?
        .zip(fresh)
        .filter(|(now, fresh)| now.version == fresh.version);
    let Some((before, fresh)) = unchanged else { return Ok(()) };
    let old = db::texts::rendering(change, id)?;
    let mut article = Article { html_bytes: old.html.as_str().len(), ..before.clone() };
    let mut has_new_html = false;
    match fresh.rendered {
        Ok(Rendered { rendering, summary, minutes }) => {
            has_new_html = rendering != old;
            if has_new_html {
                db::texts::set_rendering(change, id, &rendering)?;
            }
            article.summary = if fresh.has_own_summary { article.summary } else { summary };
            article.minutes = minutes;
            article.html_bytes = rendering.html.as_str().len();
        }
        Err(refusal) => tracing::warn!(article = %id, %refusal, "an article keeps its old HTML"),
    }
    if has_new_html || article != before {
        db::articles::update(change, &article)?;
        if article.status != Status::Draft {
            db::site::mark_edited(change)?;
        }
    }
    Ok(())
}
