//! Hits on their way to the ledger.

use std::sync::Arc;

use foldhash::HashMap;

use crate::domain::article::ArticleId;
use crate::domain::day::Day;
use crate::domain::ledger::{Batch, Tally};
use crate::domain::referrer::{HOSTS_PER_DAY, OTHERS};
use crate::domain::verdict::Verdict;

/// While SQL is away this grows only by articles and days, however many clicks come.
#[derive(Default)]
pub struct Outbox {
    open: HashMap<(Day, ArticleId), Tally>,
    sealed: Option<Arc<Batch>>,
    last_number: i64,
}

impl Outbox {
    pub fn add(
        &mut self,
        day: Day,
        id: ArticleId,
        verdict: Verdict,
        new_reader: bool,
        referrer: Option<&str>,
    ) {
        let tally = self.open.entry((day, id)).or_default();
        *tally.sums.hits_mut(verdict) += 1;
        tally.sums.readers += i64::from(new_reader);
        if let (Verdict::Counted, Some(host)) = (verdict, referrer) {
            refer(&mut tally.referrers, host, 1);
        }
    }

    pub fn seal(&mut self, chosen: impl Fn(ArticleId) -> bool) -> Option<Arc<Batch>> {
        if self.sealed.is_none() {
            let taken = self.open.extract_if(|&(_, id), _| chosen(id));
            let tallies: Vec<_> = taken.map(|((day, id), tally)| (day, id, tally)).collect();
            if !tallies.is_empty() {
                self.last_number += 1;
                self.sealed = Some(Arc::new(Batch { number: self.last_number, tallies }));
            }
        }
        self.sealed.clone()
    }

    pub fn reopen(&mut self) {
        for (day, id, tally) in self.sealed.take().iter().flat_map(|batch| &batch.tallies) {
            let open = self.open.entry((*day, *id)).or_default();
            open.sums += tally.sums;
            tally
                .referrers
                .iter()
                .for_each(|(host, clicks)| refer(&mut open.referrers, host, *clicks));
        }
    }

    pub fn has_sealed_only(&self, day: Day) -> bool {
        self.sealed.iter().flat_map(|batch| &batch.tallies).all(|tally| tally.0 == day)
    }

    /// Gives up the sealed batch, if the ledger has everything up to `number`.
    pub fn take_landed(&mut self, number: i64) -> Option<Arc<Batch>> {
        self.sealed.take_if(|batch| batch.number <= number)
    }
}

fn refer(hosts: &mut Vec<(String, i64)>, host: &str, more: i64) {
    let full = hosts.len() >= HOSTS_PER_DAY;
    match hosts.iter_mut().find(|(known, _)| known == host) {
        Some((_, clicks)) => *clicks += more,
        None if full && host != OTHERS => refer(hosts, OTHERS, more),
        None => hosts.push((host.to_owned(), more)),
    }
}
