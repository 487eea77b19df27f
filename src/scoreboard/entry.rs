//! What this node knows of one article.

use crate::domain::day::{Day, Period};
use crate::domain::ledger::{Counts, Standing, Sums};
use crate::domain::trending::Weights;

#[derive(Default)]
pub struct Entry {
    pub listed: bool,
    pub off_boards: bool,
    /// Goes up when its comments change. It never goes down, or a cached page would pass for newer
    /// than its successor.
    pub discussion_stamp: i64,
    /// The change that last touched its comments.
    discussed: i64,
    pub ledger: Counts,
    /// This node's clicks that `ledger` does not include.
    pub uncommitted: i64,
    /// What Redis last said, plus this node's clicks since. It includes other nodes' newest clicks.
    pub shared: i64,
    /// The ledger's clicks today, and in the rest of the week and of the month.
    today_clicks: i64,
    week_clicks: i64,
    month_clicks: i64,
    carry: i64,
    points: i64,
}

impl Entry {
    pub fn is_ranked(&self) -> bool {
        self.listed && !self.off_boards
    }

    pub fn click(&mut self) {
        self.uncommitted += 1;
        self.shared += 1;
    }

    /// Redis may have been wiped and the ledger runs a second behind, so the greater is nearer.
    fn clicks(&self) -> i64 {
        self.shared.max(self.ledger.clicks + self.uncommitted)
    }

    pub fn counts(&self) -> Counts {
        Counts { clicks: self.clicks(), ..self.ledger }
    }

    pub fn clicks_in(&self, period: Period) -> i64 {
        let today = self.today_clicks + self.clicks() - self.ledger.clicks;
        match period {
            Period::Day => today,
            Period::Week => today + self.week_clicks,
            Period::Month => today + self.month_clicks,
            Period::All => self.clicks(),
        }
    }

    /// The Trending score before boosts.
    pub fn score(&self) -> i64 {
        self.carry + self.points
    }

    /// Its uncommitted clicks stay, to be taken off when their batch lands.
    pub fn forget(&mut self) {
        *self = Self {
            uncommitted: self.uncommitted,
            discussion_stamp: self.discussion_stamp,
            ..Self::default()
        };
    }

    /// These hits of today's are in the ledger now.
    pub fn commit(&mut self, hits: &Sums, weights: &Weights) {
        self.uncommitted -= hits.clicks;
        self.ledger.clicks += hits.clicks;
        self.today_clicks += hits.clicks;
        self.points += weights.points(hits);
    }

    pub fn restate(&mut self, standing: &Standing, weights: &Weights, today: Day) {
        self.ledger = standing.counts;
        self.discussion_stamp += i64::from(self.discussed != standing.discussed);
        self.discussed = standing.discussed;
        self.today_clicks = standing.today.clicks;
        self.points = weights.points(&standing.today);
        if let Some(past) = standing.past {
            self.carry = past.carry(today, weights);
            (self.week_clicks, self.month_clicks) = (past.week_clicks, past.month_clicks);
        }
    }
}
