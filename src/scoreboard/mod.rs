//! This node's own copy of the counts and boards, and Redis, through which nodes share them.
//!
//! A request only ever touches the copy, under one short lock. `docs/counting.md` follows a click
//! from here to Redis and to the ledger.

mod boards;
mod entry;
mod news;
mod outbox;
mod readers;
mod redis;
mod sharing;

use std::sync::Arc;

use foldhash::HashMap;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use parking_lot::{Condvar, Mutex};

pub use self::news::News;
pub use self::redis::Redis;
use crate::domain::address::Address;
use crate::domain::article::ArticleId;
use crate::domain::boost::Boost;
use crate::domain::day::Day;
use crate::domain::ledger::{Batch, Counts, Sums};
use crate::domain::mark::Source;
use crate::domain::verdict::{Hit, Verdict};
use boards::Editions;
use entry::Entry;
use outbox::Outbox;
use readers::{Readers, Visit};
use sharing::Unshared;

#[derive(Default)]
pub struct Scoreboard {
    state: Mutex<State>,
    /// Signalled when the first click arrives that Redis does not have.
    clicked: Condvar,
}

#[derive(Default)]
struct State {
    entries: HashMap<ArticleId, Entry>,
    boosts: Vec<Boost>,
    readers: Readers,
    outbox: Outbox,
    /// `None` while there is no Redis to share with.
    unshared: Option<Unshared>,
    editions: Editions,
    /// Every hit since the start.
    hits: Sums,
    /// Today's hits by browsers, and those of them that came through a proxy that is not trusted.
    browsed: i64,
    relayed: i64,
    clicks_per_reader: u32,
    zone: Option<TimeZone>,
    today: Day,
    /// When to look again at which day it is.
    midnight: Timestamp,
}

impl Scoreboard {
    /// Judges a hit and counts it. `None` means that there is no such article, and leaves no trace.
    pub fn judge(&self, id: ArticleId, hit: &Hit, now: Timestamp) -> Option<(Verdict, Counts)> {
        let plain = hit.plain_verdict();
        let state = &mut *self.state.lock();
        let today = state.today(now);
        let entry = state.entries.get_mut(&id).filter(|entry| entry.listed)?;
        let visit = plain.is_none().then(|| state.readers.visit(id, hit, state.clicks_per_reader));
        let verdict = match visit {
            Some(Visit::OverCap) => Verdict::Repeat,
            _ => plain.unwrap_or(Verdict::Counted),
        };
        state.outbox.add(today, id, verdict, visit == Some(Visit::First), hit.referrer);
        *state.hits.hits_mut(verdict) += 1;
        state.browsed += i64::from(visit.is_some());
        state.relayed += i64::from(visit.is_some() && hit.relayed);
        if verdict == Verdict::Counted {
            entry.click();
            state.editions.note_click();
            if let Some(unshared) = state.unshared.as_mut().filter(|_| entry.is_ranked())
                && unshared.add_click(id)
            {
                self.clicked.notify_one();
            }
        }
        Some((verdict, entry.counts()))
    }

    pub fn counts(&self, id: ArticleId) -> Counts {
        self.state.lock().entries.get(&id).map(Entry::counts).unwrap_or_default()
    }

    /// Goes up when the article's comments change. `None` unless the article is listed.
    pub fn discussion_stamp(&self, id: ArticleId) -> Option<i64> {
        self.state
            .lock()
            .entries
            .get(&id)
            .filter(|entry| entry.listed)
            .map(|entry| entry.discussion_stamp)
    }

    pub fn today(&self, now: Timestamp) -> Day {
        self.state.lock().today(now)
    }

    /// Today, and what stands for this address until it ends.
    pub fn source(&self, address: Address, now: Timestamp) -> (Day, Source) {
        let mut state = self.state.lock();
        (state.today(now), state.readers.source(address))
    }

    /// The batch to commit next, of the articles that are `chosen`. It stays the same until
    /// [`News::batch`] says that it has landed, or it is reopened.
    pub fn seal(&self, chosen: impl Fn(ArticleId) -> bool) -> Option<Arc<Batch>> {
        self.state.lock().outbox.seal(chosen)
    }

    /// Takes back the sealed batch, which must be known not to have landed.
    pub fn reopen(&self) {
        self.state.lock().outbox.reopen();
    }

    pub fn hits(&self) -> Sums {
        self.state.lock().hits
    }

    /// A few readers have proxies of their own, but if most seem to, the proxy is the site's.
    pub fn is_behind_untrusted_proxy(&self) -> bool {
        let state = self.state.lock();
        state.relayed >= 3 && state.relayed * 2 > state.browsed
    }

    /// How many clicks the ledger does not have yet.
    pub fn uncommitted(&self) -> i64 {
        self.state.lock().entries.values().map(|entry| entry.uncommitted).sum()
    }
}

impl State {
    fn today(&mut self, now: Timestamp) -> Day {
        // A day ends within a few more days, unless the clock has gone back since it began.
        if now >= self.midnight || now.as_second() < self.midnight.as_second() - 4 * 86_400 {
            self.turn_day(now, self.today);
        }
        self.today
    }

    fn turn_day(&mut self, now: Timestamp, begun: Day) {
        let zone = self.zone.as_ref().unwrap_or(const { &TimeZone::UTC });
        let today = Day::today(now, zone, begun.max(self.today));
        self.midnight = today.end(zone);
        if today != self.today {
            self.today = today;
            self.readers = Readers::default();
            (self.browsed, self.relayed) = (0, 0);
        }
    }
}
