//! Adding to many rows at once, creating those that are missing. It is the one statement that the
//! engines spell differently and that Diesel cannot write for both.

use diesel::connection::SimpleConnection;

use super::connection::is_mysql;
use super::{Change, Result};

pub(super) struct Upsert<'a> {
    pub table: &'a str,
    pub key: &'a [&'a str],
    /// Columns that the new values are added to.
    pub added: &'a [&'a str],
    /// Columns that keep the greater of the old value and the new.
    pub raised: &'a [&'a str],
    /// Columns that keep the old value.
    pub kept: &'a [&'a str],
}

impl Upsert<'_> {
    /// `values` writes a row as SQL, such as `1, 2`, in the order of the columns above.
    pub fn run<T>(
        &self,
        change: &mut Change,
        rows: &[T],
        values: impl Fn(&T) -> String,
    ) -> Result<()> {
        let mysql = is_mysql(change);
        let (on_conflict, greatest) = match mysql {
            true => ("ON DUPLICATE KEY UPDATE".to_owned(), "GREATEST"),
            false => (format!("ON CONFLICT ({}) DO UPDATE SET", self.key.join(", ")), "MAX"),
        };
        let new =
            |column| if mysql { format!("VALUES({column})") } else { format!("excluded.{column}") };
        let additions =
            self.added.iter().map(|column| format!("{column} = {column} + {}", new(column)));
        let raises = self.raised.iter().map(|c| format!("{c} = {greatest}({c}, {})", new(c)));
        let assignments = additions
            .chain(raises)
            .chain(self.kept.iter().map(|c| format!("{c} = {c}")))
            .collect::<Vec<_>>()
            .join(", ");
        let columns = [self.key, self.added, self.raised, self.kept].concat().join(", ");

        for rows in change.steps.through(rows) {
            let (table, values) =
                (self.table, rows.iter().map(&values).collect::<Vec<_>>().join("),("));
            change.batch_execute(&format!(
                "INSERT INTO {table} ({columns}) VALUES ({values}) {on_conflict} {assignments}"
            ))?;
        }
        Ok(())
    }
}
