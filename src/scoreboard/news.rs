//! Bringing this node's copy level with SQL.

use foldhash::HashSet;
use jiff::Timestamp;

use super::Scoreboard;
use crate::domain::article::{Article, ArticleId};
use crate::domain::boost::Boost;
use crate::domain::day::Day;
use crate::domain::ledger::Standing;
use crate::domain::settings::Settings;
use crate::domain::trending::Weights;

/// What has changed in SQL, read at one moment.
pub struct News<'a> {
    pub settings: &'a Settings,
    /// The latest day that the site has begun. The standings are for this day.
    pub day: Day,
    /// The last of this node's batches that the standings include.
    pub batch: i64,
    /// Every article there is, if any were purged.
    pub remaining: Option<&'a HashSet<ArticleId>>,
    pub articles: &'a [Article],
    pub standings: Vec<Standing>,
    /// Those in force, if any were given or ended.
    pub boosts: Option<Vec<Boost>>,
}

impl Scoreboard {
    /// Takes the news in at one stroke, so that no click is ever seen both in the ledger's total
    /// and as uncommitted.
    pub fn learn(&self, news: News, now: Timestamp) {
        let state = &mut *self.state.lock();
        let weights: &Weights = &news.settings.weights;
        state.clicks_per_reader = news.settings.clicks_per_reader;
        state.zone = Some(news.settings.timezone.clone());
        state.turn_day(now, news.day);
        state.editions.force();

        let mut changed = Vec::new();
        if let Some(there) = news.remaining {
            // An import may give a purged article's id to another, which must start from nothing.
            for (id, entry) in state.entries.iter_mut().filter(|(id, _)| !there.contains(id)) {
                entry.forget();
                changed.push(*id);
            }
        }
        for article in news.articles {
            let entry = state.entries.entry(article.id).or_default();
            (entry.listed, entry.off_boards) = (article.is_listed(), article.off_boards);
            changed.push(article.id);
        }
        for standing in news.standings {
            state.entries.entry(standing.id).or_default().restate(&standing, weights, news.day);
            changed.push(standing.id);
        }
        for (_, id, tally) in state.outbox.take_landed(news.batch).iter().flat_map(|b| &b.tallies) {
            state.entries.entry(*id).or_default().uncommitted -= tally.sums.clicks;
        }
        if let Some(boosts) = news.boosts {
            state.boosts = boosts;
        }
        if let Some(unshared) = &mut state.unshared {
            unshared.changed.extend(changed);
        }
    }

    /// For when SQL has had one change since the last news. If that is this node's own batch, and all
    /// of `day`, the copy follows by adding it, and nothing needs to be read back.
    pub fn add_own_batch(&self, last_batch: i64, day: Day, weights: &Weights) -> bool {
        let state = &mut *self.state.lock();
        if !state.outbox.has_sealed_only(day) {
            return false;
        }
        let Some(batch) = state.outbox.take_landed(last_batch) else { return false };
        for (_, id, tally) in &batch.tallies {
            state.entries.entry(*id).or_default().commit(&tally.sums, weights);
        }
        if let Some(unshared) = &mut state.unshared {
            unshared.changed.extend(batch.tallies.iter().map(|tally| tally.1));
        }
        state.editions.force();
        true
    }
}
