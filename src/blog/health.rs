//! How this node is doing.

use anyhow::anyhow;

use super::{Blog, Result};
use crate::db;
use crate::domain::ledger::Sums;
use crate::domain::named::named;
use crate::system::disk;

named! {
    pub enum Job {
        Sync = "sync",
        Ledger = "ledger",
        Schedule = "schedule",
        Search = "search",
        Fortnights = "fortnights",
        Rendering = "rendering",
        Redis = "sharing",
        Clock = "clock",
        Disk = "disk",
    }
}

/// How a job's last run failed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Failure {
    /// SQL could not be reached, or took no writes.
    Outage,
    Fault,
}

pub struct Health {
    /// Each store's name, and whether it is in working order.
    pub stores: Vec<(&'static str, bool)>,
    /// The jobs that are failing for a reason other than a store's being down.
    pub failing: Vec<Job>,
    /// Every hit since the start.
    pub hits: Sums,
    pub uncommitted_clicks: i64,
    pub articles: usize,
}

impl Blog {
    /// It does not block.
    pub fn health(&self) -> Health {
        let redis = self.redis().map(|redis| ("redis", redis.trouble().is_none()));
        let articles = self.contents().newest().len();
        let is_sql_up = self.can_read_sql() && self.failure(Job::Ledger) != Some(Failure::Outage);
        let is_failing = |job: &Job| self.failure(*job) == Some(Failure::Fault);
        Health {
            stores: [("database", is_sql_up)].into_iter().chain(redis).collect(),
            failing: Job::EVERY.iter().copied().filter(is_failing).collect(),
            hits: self.scoreboard.hits(),
            uncommitted_clicks: self.scoreboard.uncommitted(),
            articles,
        }
    }

    /// As of the last sync. It does not block.
    pub fn can_read_sql(&self) -> bool {
        self.failure(Job::Sync) != Some(Failure::Outage)
    }

    /// Whether today's readers mostly come through a proxy that hides them. It does not block.
    pub fn is_behind_untrusted_proxy(&self) -> bool {
        self.scoreboard.is_behind_untrusted_proxy()
    }

    pub(super) fn failure(&self, job: Job) -> Option<Failure> {
        self.node.as_ref()?.failures.lock().get(&job).copied()
    }

    /// Logs a failure once when it begins and once when it ends.
    pub(super) fn note_outcome<T>(&self, job: Job, outcome: Result<T>) -> Option<T> {
        let mut failures = self.node.as_ref()?.failures.lock();
        match &outcome {
            Ok(_) if failures.remove(&job).is_some() => tracing::info!(%job, "a job works again"),
            Ok(_) => {}
            Err(error) => {
                let failure = if error.is_outage() { Failure::Outage } else { Failure::Fault };
                if failures.insert(job, failure) != Some(failure) {
                    tracing::error!(%job, %error, "a job is failing, and will be tried until it works");
                }
            }
        }
        outcome.ok()
    }

    /// While SQL is down the machine's clock is all there is.
    pub(super) fn adjust_clock(&self) -> Result<()> {
        let database = self.can_read_sql().then(|| self.db.read(db::checks::time).ok());
        Ok(self.clock.adjust(database.flatten().flatten()).map_err(|how| anyhow!(how))?)
    }

    pub(super) fn check_disks(&self) -> Result<()> {
        match [&self.data, self.media.folder()].into_iter().find(|folder| disk::is_full(folder)) {
            Some(folder) => Err(anyhow!("the disk that holds {} is full", folder.display()).into()),
            None => Ok(()),
        }
    }
}
