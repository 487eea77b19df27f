//! Finding, and mending, totals that disagree with the rows that they sum.

use diesel::dsl::sql;
use diesel::prelude::*;
use diesel::sql_types::Integer;

use super::schema::articles;
use super::{Change, Connection, Result, fortnights, site};

/// Each total, what it is held against, and how it may not compare. Clicks may exceed their days by
/// the views that were imported.
const RULES: [(&str, &str, &str); 4] = [
    ("clicks", "COALESCE(SUM(r.clicks), 0) FROM ledger_days r WHERE", "<"),
    ("likes", "COUNT(*) FROM marks r WHERE r.kind = 'like' AND", "<>"),
    ("bookmarks", "COUNT(*) FROM marks r WHERE r.kind = 'bookmark' AND", "<>"),
    ("comments", "COUNT(*) FROM comments r WHERE r.state = 'approved' AND", "<>"),
];

/// Each rule's column, the true value, and the condition under which a total is wrong.
fn rules() -> [(&'static str, String, String); 4] {
    RULES.map(|(column, rows, wrong)| {
        let truth = format!("(SELECT {rows} r.article_id = ledger_totals.article_id)");
        let condition = format!("article_id > 0 AND {column} {wrong} {truth}");
        (column, truth, condition)
    })
}

/// The name of each kind of total that is wrong somewhere, with the articles.
pub fn wrong_totals(connection: &mut Connection) -> Result<Vec<(&'static str, Vec<i32>)>> {
    let mut wrong = Vec::new();
    for (column, _, condition) in rules() {
        let ids: Vec<i32> =
            sql::<Integer>(&format!("SELECT article_id FROM ledger_totals WHERE {condition}"))
                .load(connection)?;
        wrong.extend((!ids.is_empty()).then_some((column, ids)));
    }
    Ok(wrong)
}

/// Also stamps every article as changed, so that each node reads and indexes it again.
pub fn mend(change: &mut Change) -> Result<()> {
    let stamp = change.stamp();
    for (column, truth, condition) in rules() {
        let mend = format!(
            "UPDATE ledger_totals SET {column} = {truth}, changed = {stamp} WHERE {condition}"
        );
        diesel::sql_query(mend).execute(&mut **change)?;
    }
    fortnights::clear(change)?;
    diesel::update(articles::table).set(articles::changed.eq(stamp)).execute(&mut **change)?;
    site::mark_edited(change)
}
