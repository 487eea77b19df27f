//! The ledger: each article's sums by day, and for all time.

use std::collections::BTreeMap;

use diesel::prelude::*;

use super::literal::numbers;
use super::schema::{ledger_days as days, ledger_totals as totals};
use super::upsert::Upsert;
use super::{Change, Connection, Result, fortnights};
use crate::domain::article::ArticleId;
use crate::domain::day::{Day, Days};
use crate::domain::ledger::{Counts, Standing, Sums};

/// The whole site's sums stand under an id that no article has, so that its chart is one short read.
pub const WHOLE_SITE: ArticleId = ArticleId(0);

const SUMS: [&str; 9] = [
    "clicks",
    "readers",
    "bots",
    "prefetches",
    "repeats",
    "owns",
    "likes",
    "comments",
    "bookmarks",
];
type Values = (i64, i64, i64, i64, i64, i64, i64, i64, i64);

/// The columns of [`SUMS`] in one of the two tables.
macro_rules! sums_in {
    ($t:ident) => {
        (
            $t::clicks,
            $t::readers,
            $t::bots,
            $t::prefetches,
            $t::repeats,
            $t::owns,
            $t::likes,
            $t::comments,
            $t::bookmarks,
        )
    };
}

fn sums(
    (clicks, readers, bots, prefetches, repeats, owns, likes, comments, bookmarks): Values,
) -> Sums {
    Sums { clicks, readers, bots, prefetches, repeats, owns, likes, comments, bookmarks }
}

fn values(s: &Sums) -> [i64; 9] {
    [s.clicks, s.readers, s.bots, s.prefetches, s.repeats, s.owns, s.likes, s.comments, s.bookmarks]
}

/// What to add to an article's day and to its total. The two differ when a like earns no points.
pub struct Entry {
    pub article: ArticleId,
    pub day: Day,
    pub to_day: Sums,
    pub to_total: Sums,
}

pub fn add(change: &mut Change, entries: impl IntoIterator<Item = Entry>) -> Result<()> {
    let stamp = change.stamp();
    let mut by_day: BTreeMap<(Day, ArticleId), Sums> = BTreeMap::new();
    let mut by_article: BTreeMap<ArticleId, (Sums, bool)> = BTreeMap::new();
    for entry in entries {
        for article in [entry.article, WHOLE_SITE] {
            if entry.to_day != Sums::default() {
                *by_day.entry((entry.day, article)).or_default() += entry.to_day;
            }
            let (total, backdated) = by_article.entry(article).or_default();
            *total += entry.to_total;
            *backdated |= entry.day < change.site.day();
        }
    }

    let by_day: Vec<_> = by_day.into_iter().map(|((day, id), sums)| (day, id, sums)).collect();
    let key = &["day", "article_id"];
    Upsert { table: "ledger_days", key, added: &SUMS, raised: &[], kept: &[] }.run(
        change,
        &by_day,
        |(day, id, sums)| numbers([day.0.into(), id.0.into()].into_iter().chain(values(sums))),
    )?;
    if !by_day.is_empty() {
        fortnights::amend(change, &by_day)?;
    }

    let total_row = |(id, (sums, backdated)): &(&ArticleId, &(Sums, bool))| {
        let stamp_if = |happened| if happened { stamp } else { 0 };
        let stamps = [stamp, stamp_if(*backdated), stamp_if(sums.comments != 0)];
        numbers([id.0.into()].into_iter().chain(values(sums)).chain(stamps))
    };
    let raised = &["changed", "backdated", "discussed"];
    Upsert { table: "ledger_totals", key: &["article_id"], added: &SUMS, raised, kept: &[] }.run(
        change,
        &by_article.iter().collect::<Vec<_>>(),
        total_row,
    )
}

/// The articles whose sums changed after `stamp`, each with whether its days before today did.
pub fn standings(
    connection: &mut Connection,
    stamp: i64,
    today: Day,
) -> Result<Vec<(Standing, bool)>> {
    type Row = (i32, i64, i64, (i64, i64, i64, i64), Option<(i64, i64, i64, i64, i64)>);
    let todays = days::article_id.eq(totals::article_id).and(days::day.eq(today.0));
    let counts = (totals::clicks, totals::likes, totals::comments, totals::bookmarks);
    let earning = (days::clicks, days::readers, days::likes, days::comments, days::bookmarks);
    let columns =
        (totals::article_id, totals::backdated, totals::discussed, counts, earning.nullable());
    let changed = totals::table.left_join(days::table.on(todays)).filter(totals::changed.gt(stamp));
    let rows: Vec<Row> = changed.select(columns).load(connection)?;
    let standings = rows.into_iter().map(|(id, backdated, discussed, counts, today)| {
        let (clicks, readers, likes, comments, bookmarks) = today.unwrap_or_default();
        let today = Sums { clicks, readers, likes, comments, bookmarks, ..Sums::default() };
        let (clicks, likes, comments, bookmarks) = counts;
        let counts = Counts { clicks, likes, comments, bookmarks };
        (Standing { id: ArticleId(id), counts, today, discussed, past: None }, backdated > stamp)
    });
    Ok(standings.collect())
}

/// Visits these articles' rows, in order of day. It suits a few articles, and [`super::scan`] many.
pub fn each_day(
    connection: &mut Connection,
    articles: &[ArticleId],
    range: Days,
    mut visit: impl FnMut(ArticleId, Day, Sums),
) -> Result<()> {
    // Sorted here, or the engines would walk every article's rows in order of day to spare a sort.
    let mut rows: Vec<(i32, i32, Values)> = days::table
        .filter(days::article_id.eq_any(articles.iter().map(|id| id.0)))
        .filter(days::day.between(range.first.0, range.last.0))
        .select((days::day, days::article_id, sums_in!(days)))
        .load(connection)?;
    rows.sort_unstable_by_key(|row| row.0);
    rows.into_iter()
        .for_each(|(day, article, values)| visit(ArticleId(article), Day(day), sums(values)));
    Ok(())
}

/// One article's rows for these days, in order.
pub fn days_of(
    connection: &mut Connection,
    article: ArticleId,
    range: Days,
) -> Result<Vec<(Day, Sums)>> {
    let mut rows = Vec::new();
    each_day(connection, &[article], range, |_, day, sums| rows.push((day, sums)))?;
    Ok(rows)
}

/// Each article's sums over all time.
pub fn totals(connection: &mut Connection) -> Result<Vec<(ArticleId, Sums)>> {
    let rows: Vec<(i32, Values)> =
        totals::table.select((totals::article_id, sums_in!(totals))).load(connection)?;
    Ok(rows.into_iter().map(|(id, values)| (ArticleId(id), sums(values))).collect())
}

pub fn total_of(connection: &mut Connection, article: ArticleId) -> Result<Sums> {
    let row =
        totals::table.find(article.0).select(sums_in!(totals)).first(connection).optional()?;
    Ok(row.map(sums).unwrap_or_default())
}
