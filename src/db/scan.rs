//! Reading many days of many articles, which is the largest job that a server has.
//!
//! Each day comes as one string of numbers. That is several times quicker than its rows one by one,
//! and however long the range, no statement is long and no result large.

use diesel::dsl::sql;
use diesel::prelude::*;
use diesel::sql_types::{BigInt, Integer, Nullable, Text};

use super::literal::numbers;
use super::{Connection, Error, Result};
use crate::domain::article::ArticleId;
use crate::domain::day::{Day, Days};
use crate::domain::ledger::{Figure, Sums};
use crate::domain::named::named;

named! {
    /// The two tables that have a row for an article and a day.
    pub enum Table {
        Days = "ledger_days",
        Fortnights = "ledger_fortnights",
    }
}

/// The first day in `range` that has a row.
pub fn first_day(connection: &mut Connection, table: Table, range: Days) -> Result<Option<Day>> {
    let (first, last) = (range.first.0, range.last.0);
    let query = format!(
        "SELECT day FROM {table} WHERE day BETWEEN {first} AND {last} ORDER BY day LIMIT 1"
    );
    Ok(sql::<Integer>(&query).get_result(connection).optional()?.map(Day))
}

/// Visits the rows of these articles, or of all, in order of day. Only the `figures` asked for are
/// filled in.
pub fn each(
    connection: &mut Connection,
    table: Table,
    mut range: Days,
    articles: Option<&[ArticleId]>,
    figures: &[Figure],
    mut visit: impl FnMut(ArticleId, Day, Sums),
) -> Result<()> {
    let columns = figures.iter().map(|figure| figure.name()).collect::<Vec<_>>().join(", ");
    let packed = format!("GROUP_CONCAT(CONCAT_WS(',', article_id, {columns}))");
    let among = match articles {
        Some([]) => return Ok(()),
        Some(ids) => format!("AND article_id IN ({})", numbers(ids.iter().map(|id| id.0.into()))),
        None => String::new(),
    };
    while let Some(day) = first_day(connection, table, range)? {
        let (rows, text): (i64, Option<String>) = sql::<(BigInt, Nullable<Text>)>(&format!(
            "SELECT COUNT(*), {packed} FROM {table} WHERE day = {} {among}",
            day.0
        ))
        .get_result(connection)?;
        let text = text.unwrap_or_default();
        let mut numbers = text.as_bytes().split(|&byte| byte == b',').map(number);
        // MySQL cuts a string that is too long, and only warns.
        let cut_short =
            || Error::Query("a day of the ledger is larger than max_allowed_packet".into());
        for _ in 0..rows {
            let (article, mut sums) =
                (ArticleId(numbers.next().ok_or_else(cut_short)? as i32), Sums::default());
            for &figure in figures {
                *sums.figure_mut(figure) = numbers.next().ok_or_else(cut_short)?;
            }
            visit(article, day, sums);
        }
        range.first = day + 1;
    }
    Ok(())
}

fn number(digits: &[u8]) -> i64 {
    match digits {
        [b'-', digits @ ..] => -number(digits),
        _ => digits.iter().fold(0, |number, digit| number * 10 + i64::from(digit - b'0')),
    }
}
