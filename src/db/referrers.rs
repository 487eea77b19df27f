//! The clicks that each referring host brought an article, by day.

use diesel::dsl::sql;
use diesel::prelude::*;
use diesel::sql_types::BigInt;
use foldhash::{HashMap, HashSet};

use super::literal::text;
use super::schema::referrers;
use super::upsert::Upsert;
use super::{Change, Connection, Result};
use crate::domain::article::ArticleId;
use crate::domain::day::Days;
use crate::domain::ledger::Batch;
use crate::domain::referrer::{HOSTS_PER_DAY, OTHERS};

const ARTICLES_PER_QUERY: usize = 1000;

/// Adds a batch's referrers. A host that comes once its article's day is full counts among the others.
pub fn add(change: &mut Change, batch: &Batch) -> Result<()> {
    let referred: Vec<_> =
        batch.tallies.iter().filter(|(.., tally)| !tally.referrers.is_empty()).collect();
    for tallies in referred.chunks(ARTICLES_PER_QUERY) {
        let days: HashSet<_> = tallies.iter().map(|(day, ..)| day.0).collect();
        let mut known: HashMap<(i32, i32), Vec<String>> = HashMap::default();
        let stored = referrers::table
            .filter(referrers::article_id.eq_any(tallies.iter().map(|(_, id, _)| id.0)))
            .filter(referrers::day.eq_any(days))
            .select((referrers::article_id, referrers::day, referrers::host));
        for (article, day, host) in stored.load(&mut **change)? {
            known.entry((article, day)).or_default().push(host);
        }

        let mut rows = Vec::new();
        for (day, id, tally) in tallies {
            let hosts = known.entry((id.0, day.0)).or_default();
            for (host, clicks) in &tally.referrers {
                if !hosts.contains(host) && hosts.len() < HOSTS_PER_DAY {
                    hosts.push(host.clone());
                }
                let host = if hosts.contains(host) { host } else { OTHERS };
                rows.push((id, day.0, host, clicks));
            }
        }
        Upsert {
            table: "referrers",
            key: &["article_id", "day", "host"],
            added: &["clicks"],
            raised: &[],
            kept: &[],
        }
        .run(change, &rows, |(id, day, host, clicks)| {
            format!("{id}, {day}, {}, {clicks}", text(host))
        })?;
    }
    Ok(())
}

/// The hosts that brought most.
pub fn top(
    connection: &mut Connection,
    article: ArticleId,
    days: Days,
    count: i64,
) -> Result<Vec<(String, i64)>> {
    let clicks = || sql::<BigInt>("CAST(SUM(clicks) AS SIGNED INTEGER)");
    Ok(referrers::table
        .filter(referrers::article_id.eq(article.0))
        .filter(referrers::day.between(days.first.0, days.last.0))
        .group_by(referrers::host)
        .select((referrers::host, clicks()))
        .order((clicks().desc(), referrers::host))
        .limit(count)
        .load(connection)?)
}
