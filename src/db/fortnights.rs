//! The ledger's days summed by the fortnight, so that a long range is a short read.
//!
//! Fortnights are summed once they are over, oldest first, so today's clicks cost nothing here. Up to
//! the latest that has a row, every one equals its days. Nothing is kept only here.

use std::collections::BTreeMap;

use diesel::prelude::*;

use super::literal::numbers;
use super::scan::{self, Table};
use super::schema::ledger_fortnights as fortnights;
use super::upsert::Upsert;
use super::{Change, Connection, Result};
use crate::domain::article::ArticleId;
use crate::domain::day::{Day, Days};
use crate::domain::ledger::{Figure, Sums};

/// The last day that has been summed.
fn reach(connection: &mut Connection) -> Result<Option<Day>> {
    let latest = fortnights::table.select(fortnights::day).order(fortnights::day.desc());
    Ok(latest.first(connection).optional()?.map(|day| Day(day).fortnight().last))
}

/// Visits rows that add up to what these articles, or all, got in `range`.
pub fn each_part(
    connection: &mut Connection,
    range: Days,
    articles: Option<&[ArticleId]>,
    figures: &[Figure],
    mut visit: impl FnMut(ArticleId, Sums),
) -> Result<()> {
    let summed = reach(connection)?
        .and_then(|reach| Days { last: range.last.min(reach), ..range }.whole_fortnights());
    let parts = match summed {
        Some(middle) => vec![
            (Table::Days, Days { last: middle.first - 1, ..range }),
            (Table::Fortnights, middle),
            (Table::Days, Days { first: middle.last + 1, ..range }),
        ],
        None => vec![(Table::Days, range)],
    };
    parts.into_iter().try_for_each(|(table, days)| {
        scan::each(connection, table, days, articles, figures, |id, _, sums| visit(id, sums))
    })
}

/// The oldest fortnight that is over, has rows, and is not summed yet.
pub fn due(connection: &mut Connection, today: Day) -> Result<Option<Days>> {
    let first = reach(connection)?.map_or(Days::EVER.first, |reach| reach + 1);
    let rest = Days { first, last: today.fortnight().first - 1 };
    Ok(scan::first_day(connection, Table::Days, rest)?.map(Day::fortnight))
}

pub fn sum_next(change: &mut Change) -> Result<()> {
    let today = change.site.day();
    let Some(fortnight) = due(change, today)? else { return Ok(()) };
    let sums = summed(change, Table::Days, fortnight)?;
    add(change, &sums.iter().map(|(&id, &sums)| (fortnight.first, id, sums)).collect::<Vec<_>>())
}

/// Passes on what was added to days that are summed already, as when an old like is undone.
pub(super) fn amend(change: &mut Change, days: &[(Day, ArticleId, Sums)]) -> Result<()> {
    let reach = reach(change)?;
    add(change, &days.iter().filter(|row| Some(row.0) <= reach).copied().collect::<Vec<_>>())
}

/// The first fortnight that differs from its days.
pub fn find_wrong(connection: &mut Connection) -> Result<Option<Days>> {
    let Some(last) = reach(connection)? else { return Ok(None) };
    let mut rest = Days { last, ..Days::EVER };
    while let Some(day) = scan::first_day(connection, Table::Days, rest)? {
        let stretch = Days { last: day.fortnight().last, ..rest };
        if summed(connection, Table::Days, stretch)?
            != summed(connection, Table::Fortnights, stretch)?
        {
            return Ok(Some(day.fortnight()));
        }
        rest.first = stretch.last + 1;
    }
    Ok(scan::first_day(connection, Table::Fortnights, rest)?.map(Day::fortnight))
}

/// A server will sum them all again.
pub(super) fn clear(change: &mut Change) -> Result<()> {
    diesel::delete(fortnights::table).execute(&mut **change)?;
    Ok(())
}

fn summed(
    connection: &mut Connection,
    table: Table,
    days: Days,
) -> Result<BTreeMap<ArticleId, Sums>> {
    let mut all: BTreeMap<_, Sums> = BTreeMap::new();
    scan::each(connection, table, days, None, Figure::EVERY, |id, _, sums| {
        *all.entry(id).or_default() += sums
    })?;
    Ok(all)
}

fn add(change: &mut Change, rows: &[(Day, ArticleId, Sums)]) -> Result<()> {
    let added: Vec<_> = Figure::EVERY.iter().map(|figure| figure.name()).collect();
    let key = &["day", "article_id"];
    Upsert { table: "ledger_fortnights", key, added: &added, raised: &[], kept: &[] }.run(
        change,
        rows,
        |(day, id, sums)| {
            let figures = Figure::EVERY.iter().map(|&figure| sums.figure(figure));
            numbers([day.fortnight().first.0.into(), id.0.into()].into_iter().chain(figures))
        },
    )
}
