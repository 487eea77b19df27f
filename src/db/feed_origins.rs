//! The public address that each Atom id was first given under. An id must never change (RFC 4287,
//! 4.2.6), so it keeps that origin when the site moves.

use diesel::prelude::*;

use super::schema::{articles, settings};
use super::{Change, Connection, Result};
use crate::domain::article::{ArticleId, Status};

/// The row of `settings` that holds the origin of the feeds' own ids. It is not a setting.
pub(super) const OF_FEEDS: &str = "feed.origin";

pub fn of_feeds(connection: &mut Connection) -> Result<Option<String>> {
    Ok(settings::table.find(OF_FEEDS).select(settings::value).first(connection).optional()?)
}

pub fn of(connection: &mut Connection, article: ArticleId) -> Result<Option<String>> {
    Ok(articles::table.find(article.0).select(articles::feed_origin).first(connection)?)
}

/// Gives `origin` to the feeds, and to these articles or all that are published, unless they have one.
pub fn pin(change: &mut Change, origin: &str, only: Option<&[ArticleId]>) -> Result<()> {
    let unpinned =
        articles::feed_origin.is_null().and(articles::status.eq(Status::Published.name()));
    let update =
        diesel::update(articles::table).filter(unpinned).set(articles::feed_origin.eq(origin));
    let pinned = match only {
        Some(ids) => {
            update.filter(articles::id.eq_any(ids.iter().map(|id| id.0))).execute(&mut **change)?
        }
        None => update.execute(&mut **change)?,
    };
    if pinned > 0 && of_feeds(change)?.is_none() {
        let row = (settings::name.eq(OF_FEEDS), settings::value.eq(origin));
        diesel::insert_into(settings::table).values(row).execute(&mut **change)?;
    }
    Ok(())
}
