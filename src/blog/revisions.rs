//! An article's history.

use foldhash::HashSet;
use jiff::SignedDuration;

use super::articles::changeable;
use super::{Blog, Error, Result};
use crate::db::{self, Connection};
use crate::domain::article::{Article, ArticleId, Status};
use crate::domain::revision::{Revision, Snapshot};
use crate::domain::tag::Tag;
use crate::domain::user::User;

/// Automatic saves within one such stretch of the clock make one revision.
const SITTING: SignedDuration = SignedDuration::from_mins(10);
/// The editor offers this many texts that were put aside. The others are under Revisions.
const MAX_OFFERED: usize = 5;

impl Blog {
    /// Newest first.
    pub fn revisions(&self, user: &User, id: ArticleId) -> Result<(Article, Vec<Revision>)> {
        self.db.read(|connection| {
            Ok((changeable(connection, user, id)?, db::revisions::of(connection, id)?))
        })
    }

    pub fn snapshot(&self, user: &User, id: ArticleId, revision: i32) -> Result<Snapshot> {
        self.db.read(|connection| {
            changeable(connection, user, id)?;
            db::revisions::snapshot(connection, id, revision)?.ok_or(Error::NotFound)
        })
    }
}

fn current(connection: &mut Connection, article: &Article) -> Result<Snapshot> {
    let body = db::texts::writing(connection, article.id)?.body;
    Ok(Snapshot { title: article.title.to_string(), tags: Tag::list(&article.tags), body })
}

/// What editors have put aside since the article was last updated: the latest of each, if it differs.
pub(super) fn put_aside(connection: &mut Connection, article: &Article) -> Result<Vec<Revision>> {
    let mut editors = HashSet::default();
    let mut latest = db::revisions::of(connection, article.id)?;
    latest.truncate(latest.iter().take_while(|revision| revision.automatic).count());
    latest.retain(|revision| editors.insert(revision.editor.clone()));
    if article.status == Status::Draft || latest.is_empty() {
        return Ok(Vec::new());
    }
    let mut seen = vec![current(connection, article)?];
    let mut differing = Vec::new();
    for revision in latest.into_iter().take(MAX_OFFERED) {
        let text =
            db::revisions::snapshot(connection, article.id, revision.id)?.unwrap_or_default();
        if !seen.contains(&text) {
            seen.push(text);
            differing.push(revision);
        }
    }
    Ok(differing)
}

/// Keeps an imported text before its first edit.
pub(super) fn record_imported(change: &mut db::Change, article: &Article) -> Result<()> {
    if db::revisions::of(change, article.id)?.is_empty() {
        let revision = Revision {
            id: 0,
            saved_by: article.author_name.clone(),
            saved_at: article.updated_at,
            automatic: false,
            editor: String::new(),
            sequence: 0,
        };
        let text = current(change, article)?;
        db::revisions::insert(change, article.id, &revision, &text)?;
    }
    Ok(())
}

/// Returns the id of the revision that now holds this text. An editor's autosave takes the place of its
/// own last one, and never of anyone else's.
pub(super) fn record(
    change: &mut db::Change,
    id: ArticleId,
    new: &Revision,
    snapshot: &Snapshot,
) -> Result<i32> {
    let revisions = db::revisions::of(change, id)?;
    // Two editors that take turns on a published article each go on with their own.
    let mut autosaves = revisions.iter().take_while(|revision| revision.automatic);
    let own = autosaves.find(|old| (&old.editor, &old.saved_by) == (&new.editor, &new.saved_by));
    if let Some(own) = own {
        let text = db::revisions::snapshot(change, id, own.id)?.unwrap_or_default();
        let sitting = |revision: &Revision| revision.saved_at.as_second() / SITTING.as_secs();
        let goes_on =
            new.automatic && sitting(own) == sitting(new) && !snapshot.loses_much_of(&text);
        if goes_on || text == *snapshot {
            db::revisions::delete(change, own.id)?;
        }
    } else if let Some(last) = revisions.first().filter(|last| !last.automatic)
        && db::revisions::snapshot(change, id, last.id)?.as_ref() == Some(snapshot)
    {
        return Ok(last.id);
    }
    Ok(db::revisions::insert(change, id, new, snapshot)?)
}
