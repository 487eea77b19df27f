//! Approving, rejecting and deleting comments. An author rules on their own articles, an admin on all.

use super::{Blog, Error, Result};
use crate::db::{self, ledger::Entry};
use crate::domain::article::Article;
use crate::domain::comment::{Comment, CommentId, CommentState};
use crate::domain::ledger::Sums;
use crate::domain::named::named;
use crate::domain::paging::Paging;
use crate::domain::user::User;

const LIST_LENGTH: usize = 50;

named! {
    pub enum Ruling {
        Approve = "approve",
        Reject = "reject",
        Delete = "delete",
    }
}

impl Blog {
    pub fn comments_waiting(&self, user: &User) -> Result<usize> {
        Ok(self.db.read(|connection| {
            db::comments::count(connection, user.reach(), CommentState::Waiting)
        })?)
    }

    pub fn comments(
        &self,
        user: &User,
        state: CommentState,
        page: usize,
    ) -> Result<(Vec<(Comment, Article)>, Paging)> {
        self.db.snapshot(|connection| {
            let paging = Paging::nearest(
                page,
                LIST_LENGTH,
                db::comments::count(connection, user.reach(), state)?,
            );
            let comments = db::comments::page(connection, user.reach(), state, paging)?;
            let ids: Vec<_> = comments.iter().map(|comment| comment.article).collect();
            let articles = db::articles::among(connection, &ids)?;
            let with_article = |comment: Comment| {
                let article = articles.iter().find(|article| article.id == comment.article)?;
                Some((comment, article.clone()))
            };
            Ok((comments.into_iter().filter_map(with_article).collect(), paging))
        })
    }

    /// Returns how many of these comments there were.
    pub fn moderate(&self, user: &User, ids: &[CommentId], ruling: Ruling) -> Result<usize> {
        self.change(|change| {
            let comments = db::comments::among(change, user.reach(), ids)?;
            if comments.len() < db::comments::among(change, None, ids)?.len() {
                return Err(Error::Forbidden);
            }
            for comment in &comments {
                match ruling {
                    Ruling::Approve => {
                        db::comments::set_state(change, comment.id, CommentState::Approved)?
                    }
                    Ruling::Reject => {
                        db::comments::set_state(change, comment.id, CommentState::Rejected)?
                    }
                    Ruling::Delete => db::comments::delete(change, comment.id)?,
                }
                match (comment.state == CommentState::Approved, ruling == Ruling::Approve) {
                    (false, true) => tally(change, comment, 1)?,
                    (true, false) => tally(change, comment, -1)?,
                    _ => {}
                }
            }
            Ok(comments.len())
        })
    }
}

/// Enters in the ledger that a comment has come into view, or with -1, gone out of it. Its points
/// belong to the day on which it was written.
pub(super) fn tally(change: &mut db::Change, comment: &Comment, step: i64) -> Result<()> {
    let earns = match comment.source {
        Some(source) => !db::comments::has_twin(change, comment, source)?,
        None => false,
    };
    let sums = |comments| Sums { comments, ..Sums::default() };
    let to_day = sums(if earns { step } else { 0 });
    let entry = Entry { article: comment.article, day: comment.day, to_day, to_total: sums(step) };
    Ok(db::ledger::add(change, [entry])?)
}
