//! Each saved state of an article's text.

use diesel::dsl::sql;
use diesel::prelude::*;
use diesel::sql_types::BigInt;

use super::schema::revisions;
use super::{Change, Connection, Result, moment};
use crate::domain::article::ArticleId;
use crate::domain::revision::{self, Revision, Snapshot};

/// Newest first.
pub fn of(connection: &mut Connection, article: ArticleId) -> Result<Vec<Revision>> {
    let rows = revisions::table
        .filter(revisions::article_id.eq(article.0))
        .order(revisions::id.desc())
        .select((
            revisions::id,
            revisions::saved_by,
            revisions::saved_at,
            revisions::automatic,
            revisions::editor,
            revisions::sequence,
        ))
        .load(connection)?;
    let parse = |(id, saved_by, at, automatic, editor, sequence)| Revision {
        id,
        saved_by,
        saved_at: moment(at),
        automatic,
        editor,
        sequence,
    };
    Ok(rows.into_iter().map(parse).collect())
}

pub fn snapshot(
    connection: &mut Connection,
    article: ArticleId,
    id: i32,
) -> Result<Option<Snapshot>> {
    let row = revisions::table
        .find(id)
        .filter(revisions::article_id.eq(article.0))
        .select((revisions::title, revisions::tags, revisions::body))
        .first(connection)
        .optional()?;
    Ok(row.map(|(title, tags, body)| Snapshot { title, tags, body }))
}

/// Adds the revision under a new id, whatever id it has, and returns that.
pub fn insert(
    change: &mut Change,
    article: ArticleId,
    revision: &Revision,
    snapshot: &Snapshot,
) -> Result<i32> {
    let row = (
        revisions::article_id.eq(article.0),
        revisions::saved_by.eq(&revision.saved_by),
        revisions::saved_at.eq(revision.saved_at.as_second()),
        revisions::automatic.eq(revision.automatic),
        revisions::editor.eq(&revision.editor),
        revisions::sequence.eq(revision.sequence),
        revisions::title.eq(&snapshot.title),
        revisions::tags.eq(&snapshot.tags),
        revisions::body.eq(&snapshot.body),
    );
    diesel::insert_into(revisions::table).values(row).execute(&mut **change)?;

    let own = revisions::table.filter(revisions::article_id.eq(article.0));
    let ids: Vec<i32> =
        own.select(revisions::id).order(revisions::id.desc()).load(&mut **change)?;
    ids.iter().skip(revision::KEPT).try_for_each(|&surplus| delete(change, surplus))?;
    Ok(ids[0])
}

/// The bytes of the longest text that the article has had.
pub fn longest(connection: &mut Connection, article: ArticleId) -> Result<usize> {
    let own = revisions::table.filter(revisions::article_id.eq(article.0));
    let longest = sql::<BigInt>("COALESCE(MAX(OCTET_LENGTH(body)), 0)");
    Ok(own.select(longest).get_result::<i64>(connection)? as usize)
}

pub fn delete(change: &mut Change, id: i32) -> Result<()> {
    diesel::delete(revisions::table.find(id)).execute(&mut **change)?;
    Ok(())
}
