//! An admin's hand on the boards.

use jiff::Timestamp;

use super::reading::listed;
use super::{Blog, Result};
use crate::db::{self, boosts::Which};
use crate::domain::article::{Article, ArticleId};
use crate::domain::boost::Boost;
use crate::domain::refusal::Refusal;
use crate::domain::user::User;

const BOOSTS_SHOWN: i64 = 20;

impl Blog {
    pub fn boost(&self, admin: &User, id: ArticleId, points: i64, ends: Timestamp) -> Result<()> {
        let now = self.now();
        if ends <= now {
            return Err(Refusal::new(|t| t.boost_ends_too_soon).into());
        }
        self.change(|change| {
            listed(change, id).map_err(|error| error.or_gone(|t| t.boost_needs_published))?;
            // It was sent again because the first answer was lost.
            let is_the_same = |boost: &Boost| {
                (boost.points, boost.ends_at.as_second(), &boost.given_by)
                    == (points, ends.as_second(), &admin.name)
            };
            if db::boosts::list(change, Which::Of(id))?.iter().any(is_the_same) {
                return Ok(());
            }
            Ok(db::boosts::insert(change, id, admin.id, points, now..ends)?)
        })
    }

    pub fn end_boost(&self, id: ArticleId, boost: i32) -> Result<()> {
        self.change(|change| Ok(db::boosts::end(change, id, boost, self.now())?))
    }

    pub fn set_off_boards(&self, admin: &User, id: ArticleId, off_boards: bool) -> Result<()> {
        self.amend(admin, id, |article| article.off_boards = off_boards)
    }

    /// The latest boosts on any article.
    pub(super) fn boost_log(&self) -> Result<Vec<(Boost, Article)>> {
        self.db.read(|connection| {
            let mut log = Vec::new();
            for boost in db::boosts::list(connection, Which::Latest(BOOSTS_SHOWN))? {
                log.extend(
                    db::articles::find(connection, boost.article)?.map(|article| (boost, article)),
                );
            }
            Ok(log)
        })
    }
}
