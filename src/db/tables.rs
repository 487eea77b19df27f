//! Whole tables as rows of text, for backups. It knows of no table but through the schema.

use diesel::deserialize::{self, QueryableByName};
use diesel::prelude::*;
use diesel::row::{Field, NamedRow};
use diesel::sql_types::Text;

use super::connection::MultiBackend;
use super::schema::{self, Table};
use super::{Change, Connection, Error, Result};

/// These describe a running site or are worked out from the rest, and a restored one starts them anew.
const NOT_KEPT: [&str; 3] = ["site", "batches", "ledger_fortnights"];
/// The column that can be megabytes long, in the tables that have one.
const LONG_COLUMNS: [(&str, &str); 4] =
    [("writings", "body"), ("renderings", "html"), ("revisions", "body"), ("comments", "html")];
/// A backup takes this many rows at a time, or fewer if they are long.
const ROWS_AT_A_TIME: usize = 5000;
const LONG_ROWS_AT_A_TIME: usize = 200;
const BYTES_AT_A_TIME: usize = 8 << 20;
/// Well under the engines' limits on a statement's parameters and size.
const MAX_VALUES: usize = 10_000;
const MAX_BYTES: usize = 1 << 20;

type Row = Vec<Option<String>>;

pub fn all() -> impl Iterator<Item = &'static Table> {
    schema::TABLES.iter().filter(|table| !NOT_KEPT.contains(&table.name))
}

struct Texts(Row);

impl QueryableByName<MultiBackend> for Texts {
    fn build<'a>(row: &impl NamedRow<'a, MultiBackend>) -> deserialize::Result<Self> {
        let text = |at: usize| {
            let field = diesel::row::Row::get(row, at).ok_or("a missing column")?;
            field
                .value()
                .map(<String as deserialize::FromSql<Text, MultiBackend>>::from_sql)
                .transpose()
        };
        Ok(Self((0..row.field_count()).map(text).collect::<deserialize::Result<_>>()?))
    }
}

/// Hands over a table's rows a few at a time, by ranges of its key's first column.
pub fn dump<E: From<Error>>(
    connection: &mut Connection,
    table: &Table,
    mut take: impl FnMut(Vec<Row>) -> Result<(), E>,
) -> Result<(), E> {
    let (name, key, order) = (table.name, table.key[0], table.key.join(", "));
    let long_column = LONG_COLUMNS.iter().find(|long| long.0 == name).map(|long| long.1);
    let as_text = |&(column, is_text): &(&str, bool)| {
        if is_text { column.to_owned() } else { format!("CAST({column} AS CHAR)") }
    };
    let columns = table.columns.iter().map(as_text).collect::<Vec<_>>().join(", ");
    let mut select = |what: &str, bounds: [(&str, &Option<String>); 2], tail: &str| {
        let mut query =
            diesel::sql_query(format!("SELECT {what} FROM {name} WHERE 1 = 1")).into_boxed();
        for (comparison, bound) in
            bounds.into_iter().filter_map(|(comparison, bound)| Some((comparison, bound.clone()?)))
        {
            query = query.sql(format!(" AND {key} {comparison} ?")).bind::<Text, _>(bound);
        }
        let rows = query
            .sql(format!(" ORDER BY {order}{tail}"))
            .load::<Texts>(connection)
            .map_err(Error::from)?;
        Ok::<Vec<Row>, Error>(rows.into_iter().map(|row| row.0).collect())
    };
    let mut after = None;
    loop {
        let rest = [(">", &after), ("<=", &None)];
        let step = match long_column {
            Some(column) => {
                let lengths = format!("CAST(OCTET_LENGTH({column}) AS CHAR)");
                rows_that_fit(select(&lengths, rest, &format!(" LIMIT {LONG_ROWS_AT_A_TIME}"))?)
            }
            None => ROWS_AT_A_TIME,
        };
        let boundary = select(
            &format!("CAST({key} AS CHAR)"),
            rest,
            &format!(" LIMIT 1 OFFSET {}", step - 1),
        )?;
        let until = boundary.concat().pop().flatten();
        take(select(&columns, [(">", &after), ("<=", &until)], "")?)?;
        if until.is_none() {
            return Ok(());
        }
        after = until;
    }
}

/// How many rows of these lengths to take: at least one.
fn rows_that_fit(lengths: Vec<Row>) -> usize {
    let mut bytes = 0;
    let fits = |length: &String| {
        bytes += length.parse().unwrap_or(0);
        bytes <= BYTES_AT_A_TIME
    };
    lengths.concat().into_iter().flatten().take_while(fits).count().max(1)
}

/// Whether these are a table and columns that this version has.
pub fn knows(name: &str, columns: &[String]) -> bool {
    let has = |table: &Table, column: &String| table.columns.iter().any(|known| known.0 == column);
    all().any(|table| {
        table.name == name && !columns.is_empty() && columns.iter().all(|column| has(table, column))
    })
}

pub fn clear(change: &mut Change) -> Result<()> {
    for name in schema::TABLES.iter().map(|table| table.name).filter(|&name| name != "site") {
        diesel::sql_query(format!("DELETE FROM {name}")).execute(&mut **change)?;
    }
    Ok(())
}

pub fn fill(change: &mut Change, table: &str, columns: &[String], rows: Vec<Row>) -> Result<()> {
    if !knows(table, columns) {
        return Err(Error::Query(format!("there is no table {table} with those columns")));
    }
    let mut rows = rows.into_iter().peekable();
    while rows.peek().is_some() {
        let (mut tuples, mut texts, mut bytes) = (Vec::new(), Vec::new(), 0);
        let size = |row: &Row| row.iter().flatten().map(String::len).sum::<usize>();
        while let Some(row) = rows.next_if(|row| {
            tuples.is_empty() || (texts.len() < MAX_VALUES && bytes + size(row) < MAX_BYTES)
        }) {
            bytes += size(&row) + row.len();
            let mut value = |value: Option<String>| match value {
                None => "NULL".to_owned(),
                // Most values are numbers, and statements are much quicker without parameters.
                Some(text)
                    if text.parse::<i64>().is_ok_and(|number| number.to_string() == text) =>
                {
                    text
                }
                Some(text) => {
                    texts.push(text);
                    "?".to_owned()
                }
            };
            tuples.push(format!(
                "({})",
                row.into_iter().map(&mut value).collect::<Vec<_>>().join(",")
            ));
        }
        let insert = diesel::sql_query(format!(
            "INSERT INTO {table} ({}) VALUES {}",
            columns.join(", "),
            tuples.join(",")
        ));
        texts
            .into_iter()
            .fold(insert.into_boxed(), |insert, text| insert.bind::<Text, _>(text))
            .execute(&mut **change)?;
    }
    Ok(())
}
