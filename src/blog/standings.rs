//! Reading out of the ledger what the boards are worked out from.

use foldhash::HashMap;

use super::{Blog, Error, Placed, Result};
use crate::db::scan::Table;
use crate::db::{self, Connection};
use crate::domain::article::ArticleId;
use crate::domain::board::TRENDING_LENGTH;
use crate::domain::day::{Day, Days};
use crate::domain::ledger::{Figure, Standing};
use crate::domain::trending::{self, Past, Weights};

/// With more articles than this to look up, it is quicker to read everyone's days.
const MAX_LOOKUPS: usize = 200;

impl Blog {
    /// Trending as it would stand under other weights. Nothing is changed.
    pub fn trending_under(&self, weights: &Weights) -> Result<Vec<Placed>> {
        self.commit_for_report()?;
        let today = self.today();
        let scores = self.db.snapshot(|connection| {
            let pasts = pasts(connection, None, today, weights)?;
            let mut scores: HashMap<_, _> =
                pasts.iter().map(|(&id, past)| (id, past.carry(today, weights))).collect();
            let add = |id, _, sums| *scores.entry(id).or_default() += weights.points(&sums);
            db::scan::each(
                connection,
                Table::Days,
                Days::ending(today, 1),
                None,
                Figure::EVERY,
                add,
            )?;
            Ok::<_, Error>(scores)
        })?;
        let score = |id| scores.get(&id).copied().unwrap_or(0);
        Ok(self.placed(|| self.scoreboard.trending_with(TRENDING_LENGTH, score)))
    }
}

/// The standings that changed `since` that stamp, or with `None`, all of them.
pub(super) fn changed(
    connection: &mut Connection,
    since: Option<i64>,
    today: Day,
    weights: &Weights,
) -> Result<Vec<Standing>> {
    let changed = db::ledger::standings(connection, since.unwrap_or(0), today)?;
    let is_stale = |backdated: bool| backdated || since.is_none();
    let stale: Vec<_> = changed.iter().filter(|row| is_stale(row.1)).map(|row| row.0.id).collect();
    let mut pasts = match stale.len() {
        0 => HashMap::default(),
        count => pasts(connection, (count <= MAX_LOOKUPS).then_some(&stale), today, weights)?,
    };
    let with_past = |(standing, backdated): (Standing, bool)| Standing {
        past: is_stale(backdated).then(|| pasts.remove(&standing.id).unwrap_or_default()),
        ..standing
    };
    Ok(changed.into_iter().map(with_past).collect())
}

/// What the days before `today` come to, for some articles or for all.
fn pasts(
    connection: &mut Connection,
    articles: Option<&[ArticleId]>,
    today: Day,
    weights: &Weights,
) -> Result<HashMap<ArticleId, Past>> {
    let mut pasts: HashMap<ArticleId, Past> = HashMap::default();
    let days = Days { last: today - 1, ..trending::window(today) };
    let add = |id, day, sums| pasts.entry(id).or_default().add(day, &sums, weights, today);
    match articles {
        Some(articles) => db::ledger::each_day(connection, articles, days, add)?,
        None => db::scan::each(connection, Table::Days, days, None, Figure::EVERY, add)?,
    }
    Ok(pasts)
}
