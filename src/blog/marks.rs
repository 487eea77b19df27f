//! Giving and taking back likes and bookmarks. Doing either twice changes nothing.

use super::reading::listed;
use super::{Blog, Error, Result, Token, Visitor};
use crate::db::{self, ledger::Entry, marks::Given};
use crate::domain::article::ArticleId;
use crate::domain::mark::{Mark, PER_ADDRESS};
use crate::domain::refusal::Refusal;

/// How often in a minute one browser may change its marks on one article, and one public address on all.
const CHANGES_PER_BROWSER: u32 = 20;
const CHANGES_PER_ADDRESS: u32 = 300;

/// What a guest has done, newest first.
#[derive(Default)]
pub struct Activity {
    pub marks: Vec<(Mark, ArticleId)>,
    /// The articles on which a comment of theirs waits for moderation.
    pub waiting: Vec<ArticleId>,
}

impl Blog {
    /// A mark can be taken back from an article that is no longer published.
    pub fn set_mark(
        &self,
        visitor: &Visitor,
        id: ArticleId,
        mark: Mark,
        wanted: bool,
    ) -> Result<()> {
        let withdrawn = |error: Error| error.or_gone(|t| t.article_withdrawn);
        let guest = visitor.guest.digest();
        if self.article_stamp(id).is_none() && wanted {
            return Err(withdrawn(Error::NotFound));
        }
        let is_given =
            self.db.read(|connection| db::marks::find(connection, &guest, mark, id))?.is_some();
        if is_given == wanted {
            return Ok(());
        }
        self.admit_mark(visitor, id)?;
        let given = self.provenance(visitor, self.staff(visitor)?.as_ref());
        self.change(|change| {
            if wanted {
                listed(change, id).map_err(withdrawn)?;
            }
            let (step, (day, source)) = match db::marks::find(change, &guest, mark, id)? {
                None if wanted => (1, given),
                Some(given) if !wanted => {
                    db::marks::delete(change, &guest, mark, id)?;
                    (-1, given)
                }
                _ => return Ok(()),
            };
            // Of all from one source on one day one earns, so only the first and the last matter.
            let twins = twins(change, mark, id, (day, source))?;
            if wanted {
                if twins >= Some(PER_ADDRESS) {
                    return Err(Error::TooOften(
                        Refusal::new(|t| t.too_many_marks).with(PER_ADDRESS),
                    ));
                }
                db::marks::insert(change, &guest, mark, id, given, self.now())?;
            }
            let earned = if twins == Some(0) { step } else { 0 };
            let entry =
                Entry { article: id, day, to_day: mark.sums(earned), to_total: mark.sums(step) };
            Ok(db::ledger::add(change, [entry])?)
        })
    }

    pub fn activity(&self, guest: &Token) -> Result<Activity> {
        let guest = guest.digest();
        self.db.read(|connection| {
            let marks = db::marks::of(connection, &guest)?;
            Ok(Activity { marks, waiting: db::comments::waiting_from(connection, &guest)? })
        })
    }

    fn admit_mark(&self, visitor: &Visitor, id: ArticleId) -> Result<()> {
        let (throttle, address) = (&self.throttles.marks, visitor.address);
        let admitted =
            throttle.admit((visitor.guest.reveal(), id), CHANGES_PER_BROWSER, self.now())
                && (address.is_private()
                    || throttle.admit(address.subscriber(), CHANGES_PER_ADDRESS, self.now()));
        admitted.then_some(()).ok_or_else(|| Error::TooOften(Refusal::new(|t| t.marks_too_fast)))
    }
}

fn twins(
    change: &mut db::Change,
    mark: Mark,
    id: ArticleId,
    (day, source): Given,
) -> db::Result<Option<i64>> {
    source.map(|source| db::marks::count_from(change, mark, id, day, source)).transpose()
}
