//! Asking the database about itself.

use diesel::connection::SimpleConnection;
use diesel::dsl::sql;
use diesel::prelude::*;
use diesel::sql_types::{BigInt, Text};
use jiff::Timestamp;

use super::connection::is_mysql;
use super::schema::TABLES;
use super::{Connection, Result, moment};

/// A MySQL server that is read-only refuses even an update of no rows.
pub(super) fn not_read_only(connection: &mut Connection) -> Result<()> {
    if is_mysql(connection) {
        connection.batch_execute("UPDATE site SET day = day WHERE id = 0")?;
    }
    Ok(())
}

/// The time by the server's clock. SQLite has none of its own.
pub fn time(connection: &mut Connection) -> Result<Option<Timestamp>> {
    let query = sql::<BigInt>("SELECT CAST(UNIX_TIMESTAMP() AS SIGNED)");
    Ok(is_mysql(connection).then(|| query.get_result(connection)).transpose()?.map(moment))
}

/// Reads every page, and returns the first damage that the engine reports.
pub fn damage(connection: &mut Connection) -> Result<Option<String>> {
    if !is_mysql(connection) {
        let verdict: String = sql::<Text>("PRAGMA integrity_check(1)").get_result(connection)?;
        return Ok(Some(verdict).filter(|verdict| verdict != "ok"));
    }
    let tables: Vec<_> = TABLES.iter().map(|table| table.name).collect();
    let check = sql::<(Text, Text, Text, Text)>(&format!("CHECK TABLE {}", tables.join(", ")));
    let lines: Vec<(String, String, String, String)> = check.load(connection)?;
    let mut errors = lines.into_iter().filter(|(_, _, kind, _)| kind.eq_ignore_ascii_case("error"));
    Ok(errors.next().map(|(table, _, _, message)| format!("{table}: {message}")))
}
