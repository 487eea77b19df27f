//! The one row that says which site this is and how far it has changed.

use diesel::dsl::max;
use diesel::prelude::*;

use super::schema::{articles, comments, site};
use super::{Change, Connection, Result};
use crate::domain::day::Day;

#[derive(Clone, Debug, Default, PartialEq, Eq, Queryable, Selectable)]
#[diesel(table_name = site)]
pub struct Site {
    /// Names this site's keys in Redis. A new one tells every node to read everything again.
    pub code: String,
    /// How many changes have been made. The next three are values that it has had.
    pub changes: i64,
    /// The last change to the settings or to a public article.
    pub edited: i64,
    pub boosted: i64,
    /// The last change that removed rows, which leave no stamp to be found by.
    pub purged: i64,
    /// The latest day that any node has begun.
    day: i32,
    /// The highest ids ever given. None is given again, even after a purge and a restore.
    pub last_article: i32,
    pub last_comment: i32,
    /// Up to these ids, HTML came with a restore and has not been rendered again yet.
    pub restored_article: i32,
    pub restored_comment: i32,
}

/// How far a site's counters had got.
#[derive(Clone, Copy, Default)]
pub struct Counters {
    pub changes: i64,
    pub last_article: i32,
    pub last_comment: i32,
}

impl Site {
    pub fn day(&self) -> Day {
        Day(self.day)
    }

    pub fn counters(&self) -> Counters {
        let Self { changes, last_article, last_comment, .. } = *self;
        Counters { changes, last_article, last_comment }
    }
}

/// Gives a new database its row.
pub(super) fn found(connection: &mut Connection) -> Result<()> {
    if site::table.count().get_result::<i64>(connection)? == 0 {
        let code = site::code.eq(new_code());
        let stamps =
            (site::changes.eq(1), site::edited.eq(1), site::boosted.eq(1), site::purged.eq(1));
        let row = (site::id.eq(1), code, stamps, site::day.eq(0));
        diesel::insert_into(site::table).values(row).execute(connection)?;
    }
    Ok(())
}

fn new_code() -> String {
    hex::encode(rand::random::<[u8; 6]>())
}

/// Once older rows have replaced the site's own: a new code, and counters past both theirs and these.
pub fn begin_anew(change: &mut Change, reached: Counters) -> Result<()> {
    let article: Option<i32> = articles::table.select(max(articles::id)).first(&mut **change)?;
    let comment: Option<i32> = comments::table.select(max(comments::id)).first(&mut **change)?;
    let stamp = change.stamp().max(reached.changes) + 1;
    let own = &change.site;
    let values = (
        site::code.eq(new_code()),
        site::changes.eq(stamp),
        site::edited.eq(stamp),
        site::boosted.eq(stamp),
        site::purged.eq(stamp),
        site::restored_article.eq(article.unwrap_or(0)),
        site::restored_comment.eq(comment.unwrap_or(0)),
        site::last_article.eq(own.last_article.max(reached.last_article).max(article.unwrap_or(0))),
        site::last_comment.eq(own.last_comment.max(reached.last_comment).max(comment.unwrap_or(0))),
    );
    diesel::update(site::table).set(values).execute(&mut **change)?;
    change.site = get(change)?;
    Ok(())
}

/// Notes that restored articles with a higher id have been rendered again.
pub fn lower_restored_article(change: &mut Change, id: i32) -> Result<()> {
    let higher = site::table.filter(site::restored_article.gt(id));
    diesel::update(higher).set(site::restored_article.eq(id)).execute(&mut **change)?;
    Ok(())
}

pub fn lower_restored_comment(change: &mut Change, id: i32) -> Result<()> {
    let higher = site::table.filter(site::restored_comment.gt(id));
    diesel::update(higher).set(site::restored_comment.eq(id)).execute(&mut **change)?;
    Ok(())
}

/// The id for a new article: the one that is `wanted`, or with 0, the next.
pub(super) fn take_article_id(change: &mut Change, wanted: i32) -> Result<i32> {
    let id = if wanted == 0 { change.site.last_article + 1 } else { wanted };
    change.site.last_article = change.site.last_article.max(id);
    let last = site::last_article.eq(change.site.last_article);
    diesel::update(site::table).set(last).execute(&mut **change)?;
    Ok(id)
}

pub(super) fn take_comment_id(change: &mut Change) -> Result<i32> {
    change.site.last_comment += 1;
    let last = site::last_comment.eq(change.site.last_comment);
    diesel::update(site::table).set(last).execute(&mut **change)?;
    Ok(change.site.last_comment)
}

pub fn get(connection: &mut Connection) -> Result<Site> {
    Ok(site::table.select(Site::as_select()).first(connection)?)
}

pub(super) fn advance(connection: &mut Connection) -> Result<Site> {
    diesel::update(site::table).set(site::changes.eq(site::changes + 1)).execute(connection)?;
    get(connection)
}

pub fn begin_day(change: &mut Change, day: Day) -> Result<()> {
    change.site.day = day.0;
    diesel::update(site::table).set(site::day.eq(day.0)).execute(&mut **change)?;
    Ok(())
}

/// Tells every node that the pages it has cached are out of date.
pub fn mark_edited(change: &mut Change) -> Result<()> {
    if change.site.edited != change.stamp() {
        change.site.edited = change.stamp();
        diesel::update(site::table).set(site::edited.eq(site::changes)).execute(&mut **change)?;
    }
    Ok(())
}

pub(super) fn mark_boosted(change: &mut Change) -> Result<()> {
    diesel::update(site::table).set(site::boosted.eq(site::changes)).execute(&mut **change)?;
    Ok(())
}

pub(super) fn mark_purged(change: &mut Change) -> Result<()> {
    diesel::update(site::table).set(site::purged.eq(site::changes)).execute(&mut **change)?;
    mark_edited(change)
}
