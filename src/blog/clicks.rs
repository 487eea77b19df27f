//! A click's way from the request to Redis and the ledger.

use super::{Blog, Result};
use crate::db::{self, ledger::Entry};
use crate::domain::article::ArticleId;
use crate::domain::day::Day;
use crate::domain::ledger::{Batch, Counts};
use crate::domain::verdict::{Hit, Verdict};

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

    /// Puts the next batch into the ledger, and brings this node's copy level with it.
    pub(super) fn commit(&self) -> Result<()> {
        if let (Some(node), Some(batch)) = (&self.node, self.scoreboard.seal()) {
            // Redis hears of a click first. Otherwise another node could raise Redis to the ledger's
            // total, and this node's increment would then add the same click again.
            self.share();
            self.db.write(|change| record(change, node.id, &batch))?;
        }
        self.catch_up()
    }
}

fn record(change: &mut db::Change, node: i64, batch: &Batch) -> db::Result<()> {
    // An earlier try may have committed without our hearing of it.
    if db::batches::last(change, node)? >= batch.number {
        return Ok(());
    }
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
