//! A click's way from the request to Redis and the ledger.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::{Blog, Error, Node, Result};
use crate::db::{self, ledger::Entry};
use crate::domain::article::ArticleId;
use crate::domain::day::Day;
use crate::domain::ledger::{Batch, Counts};
use crate::domain::verdict::{Hit, Verdict};

const TURN_WAIT: Duration = Duration::from_secs(5);
/// Enough to single out a few articles among 100,000, and few enough to give up soon if all are rejected.
const MAX_SPLITS: u32 = 40;

impl Blog {
    /// Judges and counts a hit, or returns `None` if no such article is published. It does not block.
    pub fn judge(&self, id: ArticleId, hit: &Hit) -> Option<(Verdict, Counts)> {
        self.scoreboard.judge(id, hit, self.now())
    }

    /// It does not block.
    pub fn counts(&self, id: ArticleId) -> Counts {
        self.scoreboard.counts(id)
    }

    /// It does not block.
    pub fn today(&self) -> Day {
        self.scoreboard.today(self.now())
    }

    pub(super) fn share(&self) {
        if let Some(redis) = self.redis() {
            redis.exchange(&self.scoreboard);
        }
    }

    /// Puts the waiting clicks into the ledger, and brings this node's copy level with it. Returns
    /// whether there were any.
    pub(super) fn commit(&self) -> Result<bool> {
        let Some(node) = &self.node else { return Ok(false) };
        let busy = || Error::Unavailable("an earlier commit is still waiting".into());
        let _turn = node.committing.try_lock_for(TURN_WAIT).ok_or_else(busy)?;
        self.commit_some(node, ArticleId(i32::MIN)..=ArticleId(i32::MAX), &mut { MAX_SPLITS })
    }

    /// A batch that the database rejects, with no outage to blame, is tried again in halves. So one
    /// bad row holds up only its own article's clicks.
    fn commit_some(
        &self,
        node: &Node,
        ids: RangeInclusive<ArticleId>,
        splits: &mut u32,
    ) -> Result<bool> {
        let Some(batch) = self.scoreboard.seal(|id| ids.contains(&id)) else { return Ok(false) };
        // Redis hears of a click first. Otherwise another node could raise Redis to the ledger's
        // total, and this node's increment would then add the same click again.
        self.share();
        let mut is_new = false;
        let written = self.db.write(|change| {
            // An earlier try may have committed without our hearing of it.
            is_new = db::batches::last(change, node.id)? < batch.number;
            if is_new { record(change, node.id, &batch) } else { Ok(()) }
        });
        let rejection = match written {
            Err(rejection @ db::Error::Query(_)) if is_new => rejection,
            written => {
                return written.map_err(Error::from).and_then(|()| self.catch_up()).map(|()| true);
            }
        };
        self.scoreboard.reopen();
        let mut ids: Vec<_> = batch.tallies.iter().map(|tally| tally.1).collect();
        ids.sort_unstable();
        ids.dedup();
        if ids.len() == 1 || *splits == 0 {
            return Err(rejection.into());
        }
        *splits -= 1;
        let (lower, upper) = ids.split_at(ids.len() / 2);
        let lower = self.commit_some(node, lower[0]..=lower[lower.len() - 1], splits);
        let upper = self.commit_some(node, upper[0]..=upper[upper.len() - 1], splits);
        lower.and(upper)
    }

    /// A batch may be sealed already, with more clicks behind it.
    pub(super) fn commit_all(&self) -> Result<()> {
        if self.commit()? { self.commit().map(drop) } else { Ok(()) }
    }

    /// Before the ledger is read for a report. Clicks that it rejects are no reason to show none.
    pub(super) fn commit_for_report(&self) -> Result<()> {
        self.commit_all().or_else(|error| if error.is_outage() { Err(error) } else { Ok(()) })
    }
}

fn record(change: &mut db::Change, node: i64, batch: &Batch) -> db::Result<()> {
    db::batches::record(change, node, batch.number)?;
    let tallies = batch.tallies.iter();
    let entries = tallies.map(|&(day, article, ref tally)| Entry {
        article,
        day,
        to_day: tally.sums,
        to_total: tally.sums,
    });
    db::ledger::add(change, entries)?;
    db::referrers::add(change, batch)
}
