//! Articles and pages, without their text.

use diesel::dsl::IntoBoxed;
use diesel::prelude::*;
use foldhash::HashSet;
use jiff::Timestamp;

use super::connection::MultiBackend;
use super::schema::{self, articles};
use super::{Change, Connection, Result, choice, moment, site};
use crate::domain::article::{Article, ArticleId, Kind, Status, Title};
use crate::domain::line;
use crate::domain::paging::Paging;
use crate::domain::slug::Slug;
use crate::domain::tag::Tag;
use crate::domain::user::UserId;

#[derive(Queryable, Selectable, Insertable, AsChangeset)]
#[diesel(table_name = articles, treat_none_as_null = true, treat_none_as_default_value = false)]
struct Row {
    kind: String,
    status: String,
    author_id: i32,
    author_name: String,
    title: String,
    slug: String,
    tags: String,
    summary: String,
    cover: String,
    minutes: i64,
    published_at: Option<i64>,
    updated_at: i64,
    in_bin: bool,
    off_boards: bool,
    version: i32,
    editor: String,
    html_bytes: i32,
    slug_follows: bool,
}

impl Row {
    fn of(article: &Article) -> Self {
        Self {
            kind: article.kind.to_string(),
            status: article.status.to_string(),
            author_id: article.author.0,
            author_name: article.author_name.clone(),
            title: article.title.to_string(),
            slug: article.slug.as_str().into(),
            tags: Tag::list(&article.tags),
            summary: article.summary.clone(),
            cover: article.cover.clone(),
            minutes: article.minutes,
            published_at: article.published_at.map(Timestamp::as_second),
            updated_at: article.updated_at.as_second(),
            in_bin: article.in_bin,
            off_boards: article.off_boards,
            version: article.version,
            editor: article.editor.clone(),
            html_bytes: article.html_bytes as i32,
            slug_follows: article.slug_follows,
        }
    }

    fn parse((id, row): (i32, Self)) -> Result<Article> {
        Ok(Article {
            id: ArticleId(id),
            kind: choice(&row.kind)?,
            status: choice(&row.status)?,
            author: UserId(row.author_id),
            author_name: row.author_name,
            title: Title::stored(row.title),
            slug: Slug::stored(row.slug),
            tags: Tag::stored_list(&row.tags),
            summary: row.summary,
            cover: row.cover,
            minutes: row.minutes,
            published_at: row.published_at.map(moment),
            updated_at: moment(row.updated_at),
            in_bin: row.in_bin,
            off_boards: row.off_boards,
            version: row.version,
            editor: row.editor,
            html_bytes: row.html_bytes as usize,
            slug_follows: row.slug_follows,
        })
    }
}

type Query = IntoBoxed<'static, articles::table, MultiBackend>;

fn all() -> Query {
    articles::table.into_boxed()
}

fn load(connection: &mut Connection, query: Query) -> Result<Vec<Article>> {
    let rows = query.select((articles::id, Row::as_select())).load(connection)?;
    rows.into_iter().map(Row::parse).collect()
}

pub fn find(connection: &mut Connection, id: ArticleId) -> Result<Option<Article>> {
    let row = articles::table.find(id.0).select((articles::id, Row::as_select()));
    row.first(connection).optional()?.map(Row::parse).transpose()
}

pub fn among(connection: &mut Connection, ids: &[ArticleId]) -> Result<Vec<Article>> {
    let ids: Vec<_> = ids.iter().map(|id| id.0).collect();
    load(connection, all().filter(articles::id.eq_any(ids)))
}

/// The article that this editor saved last.
pub fn saved_from(connection: &mut Connection, editor: &str) -> Result<Option<Article>> {
    Ok(load(connection, all().filter(articles::editor.eq(editor.to_owned())))?.pop())
}

pub fn changed_since(connection: &mut Connection, stamp: i64) -> Result<Vec<Article>> {
    load(connection, all().filter(articles::changed.gt(stamp)))
}

/// Every article there is, in the bin or out of it.
pub fn ids(connection: &mut Connection) -> Result<HashSet<ArticleId>> {
    let ids: Vec<i32> = articles::table.select(articles::id).load(connection)?;
    Ok(ids.into_iter().map(ArticleId).collect())
}

/// The scheduled articles that are not in the bin, soonest first.
pub fn scheduled(connection: &mut Connection, at_most: i64) -> Result<Vec<Article>> {
    let waiting = articles::status.eq(Status::Scheduled.name()).and(articles::in_bin.eq(false));
    load(connection, all().filter(waiting).order(articles::published_at).limit(at_most))
}

pub fn pages_called(connection: &mut Connection, slug: &Slug) -> Result<Vec<Article>> {
    let pages = all().filter(articles::kind.eq_any([Kind::Page.name(), Kind::UnlistedPage.name()]));
    load(connection, pages.filter(articles::slug.eq(slug.as_str().to_owned())))
}

/// Which articles the staff's list shows.
#[derive(Default)]
pub struct Filter {
    pub author: Option<UserId>,
    pub status: Option<Status>,
    pub kinds: &'static [Kind],
    pub in_bin: bool,
    /// Each must be in the title or the tags.
    pub words: String,
}

impl Filter {
    fn query(&self) -> Query {
        let mut query = all().filter(articles::in_bin.eq(self.in_bin));
        if let Some(author) = self.author {
            query = query.filter(articles::author_id.eq(author.0));
        }
        if let Some(status) = self.status {
            query = query.filter(articles::status.eq(status.name()));
        }
        if !self.kinds.is_empty() {
            query = query.filter(articles::kind.eq_any(self.kinds.iter().map(|kind| kind.name())));
        }
        for word in line::fold(&self.words).split_whitespace() {
            let literal = word.replace('!', "!!").replace('%', "!%").replace('_', "!_");
            query = query.filter(articles::folded.like(format!("%{literal}%")).escape('!'));
        }
        query
    }
}

pub fn count(connection: &mut Connection, filter: &Filter) -> Result<usize> {
    Ok(filter.query().count().get_result::<i64>(connection)? as usize)
}

/// The last changed first.
pub fn page(connection: &mut Connection, filter: &Filter, paging: Paging) -> Result<Vec<Article>> {
    let ordered = filter.query().order((articles::updated_at.desc(), articles::id.desc()));
    load(connection, ordered.offset(paging.range().start as i64).limit(paging.size as i64))
}

/// The title and tags in the form that [`Filter::words`] searches.
fn folded(article: &Article) -> String {
    line::fold(&format!("{} {}", article.title, Tag::list(&article.tags)))
}

/// An article whose id is 0 gets a new one.
pub fn insert(change: &mut Change, article: &Article) -> Result<ArticleId> {
    let id = site::take_article_id(change, article.id.0)?;
    let stamp = articles::changed.eq(change.stamp());
    let row = (Row::of(article), articles::folded.eq(folded(article)), stamp, articles::id.eq(id));
    diesel::insert_into(articles::table).values(row).execute(&mut **change)?;
    Ok(ArticleId(id))
}

pub fn update(change: &mut Change, article: &Article) -> Result<()> {
    let stamp = articles::changed.eq(change.stamp());
    let row = (Row::of(article), articles::folded.eq(folded(article)), stamp);
    diesel::update(articles::table.find(article.id.0)).set(row).execute(&mut **change)?;
    Ok(())
}

/// Removes the article and all that belongs to it, for good.
pub fn purge(change: &mut Change, id: ArticleId) -> Result<()> {
    macro_rules! delete_from {
        ($($table:ident),+) => {$(
            let rows = schema::$table::table.filter(schema::$table::article_id.eq(id.0));
            diesel::delete(rows).execute(&mut **change)?;
        )+};
    }
    delete_from!(writings, renderings, revisions, comments, marks, boosts);
    delete_from!(old_addresses, referrers, ledger_days, ledger_fortnights, ledger_totals);
    diesel::delete(articles::table.find(id.0)).execute(&mut **change)?;
    site::mark_purged(change)
}
