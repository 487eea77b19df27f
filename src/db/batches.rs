//! The last batch of clicks that each run of a server has committed.

use diesel::prelude::*;

use super::literal::numbers;
use super::schema::batches;
use super::upsert::Upsert;
use super::{Change, Connection, Result};

/// Zero before the first.
pub fn last(connection: &mut Connection, node: i64) -> Result<i64> {
    let number = batches::table.find(node).select(batches::number).first(connection).optional()?;
    Ok(number.unwrap_or(0))
}

pub fn record(change: &mut Change, node: i64, number: i64) -> Result<()> {
    Upsert { table: "batches", key: &["node"], added: &[], raised: &["number"], kept: &[] }.run(
        change,
        &[[node, number]],
        |&row| numbers(row),
    )
}
