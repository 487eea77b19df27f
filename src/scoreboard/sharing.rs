//! The scoreboard's side of the exchange with Redis.

use std::time::Duration;

use foldhash::{HashMap, HashSet};

use super::{Scoreboard, State};
use crate::domain::article::ArticleId;

/// What Redis has not been told yet.
#[derive(Default)]
pub(super) struct Unshared {
    clicks: HashMap<ArticleId, i64>,
    /// Articles whose ledger total moved, or that came onto the boards or left them.
    pub changed: HashSet<ArticleId>,
}

impl Unshared {
    /// Returns whether it is the only one.
    pub fn add_click(&mut self, id: ArticleId) -> bool {
        let first = self.clicks.is_empty();
        *self.clicks.entry(id).or_default() += 1;
        first
    }
}

#[derive(Default)]
pub(super) struct Update {
    pub increments: Vec<(ArticleId, i64)>,
    /// The ledger's totals, which Redis must have at least.
    pub floors: Vec<(ArticleId, i64)>,
    pub removals: Vec<ArticleId>,
    /// The highest of all the ledger's totals.
    pub leader: i64,
}

impl Scoreboard {
    /// Waits for a click that Redis does not have, for at most `limit`. Returns whether there is
    /// anything to tell it.
    pub fn await_news(&self, limit: Duration) -> bool {
        let mut state = self.state.lock();
        if state.unshared.as_ref().is_none_or(|unshared| unshared.clicks.is_empty()) {
            self.clicked.wait_for(&mut state, limit);
        }
        state
            .unshared
            .as_ref()
            .is_none_or(|news| !news.clicks.is_empty() || !news.changed.is_empty())
    }

    /// Forgets what Redis said and what it was to be told, and returns what it should hold instead.
    pub(super) fn start_sharing(&self) -> Vec<(ArticleId, i64)> {
        let state = &mut *self.state.lock();
        state.unshared = Some(Unshared::default());
        state.editions.force();
        state.entries.values_mut().for_each(|entry| entry.shared = 0);
        state.ranked_clicks()
    }

    /// The clicks of every article that belongs in Redis.
    pub fn ranked_clicks(&self) -> Vec<(ArticleId, i64)> {
        self.state.lock().ranked_clicks()
    }

    pub(super) fn stop_sharing(&self) {
        self.state.lock().unshared = None;
    }

    pub(super) fn take_update(&self) -> Update {
        let state = &mut *self.state.lock();
        let Some(unshared) = &mut state.unshared else { return Update::default() };
        let mut update =
            Update { increments: unshared.clicks.drain().collect(), ..Update::default() };
        let ranked = state.entries.values().filter(|entry| entry.is_ranked());
        update.leader = ranked.map(|entry| entry.ledger.clicks).max().unwrap_or(0);
        for id in unshared.changed.drain() {
            match state.entries.get(&id).filter(|entry| entry.is_ranked()) {
                Some(entry) if entry.ledger.clicks > 0 => {
                    update.floors.push((id, entry.ledger.clicks))
                }
                Some(_) => {}
                None => update.removals.push(id),
            }
        }
        update
    }

    /// Takes in Redis's counts, which have every click up to the last update.
    pub(super) fn hear(&self, counts: impl Iterator<Item = (ArticleId, i64)>) {
        let state = &mut *self.state.lock();
        for (id, clicks) in counts {
            let since = state.unshared.as_ref().and_then(|unshared| unshared.clicks.get(&id));
            if let Some(entry) = state.entries.get_mut(&id) {
                let before = entry.counts();
                entry.shared = clicks + since.unwrap_or(&0);
                if entry.counts() != before {
                    state.editions.note_click();
                }
            }
        }
    }
}

impl State {
    fn ranked_clicks(&self) -> Vec<(ArticleId, i64)> {
        let ranked = self.entries.iter().filter(|(_, entry)| entry.is_ranked());
        ranked
            .map(|(&id, entry)| (id, entry.counts().clicks))
            .filter(|&(_, clicks)| clicks > 0)
            .collect()
    }
}
