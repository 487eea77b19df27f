//! Comments, in every state.

use diesel::dsl::{InnerJoin, IntoBoxed};
use diesel::prelude::*;
use jiff::Timestamp;

use super::connection::MultiBackend;
use super::schema::{articles, comments};
use super::{Change, Connection, Result, choice, moment, site};
use crate::domain::article::ArticleId;
use crate::domain::comment::{Comment, CommentId, CommentState};
use crate::domain::day::Day;
use crate::domain::html::{Html, RENDERER_VERSION};
use crate::domain::mark::Source;
use crate::domain::paging::Paging;
use crate::domain::user::UserId;

const APPROVED: &str = CommentState::Approved.name();

#[derive(Queryable, Selectable, Insertable)]
#[diesel(table_name = comments, treat_none_as_default_value = false)]
struct Row {
    article_id: i32,
    parent_id: Option<i32>,
    user_id: Option<i32>,
    name: String,
    html: String,
    state: String,
    day: i32,
    source: Option<i64>,
    written_at: i64,
}

impl Row {
    fn parse((id, row): (i32, Self)) -> Result<Comment> {
        Ok(Comment {
            id,
            article: ArticleId(row.article_id),
            parent: row.parent_id,
            user: row.user_id.map(UserId),
            name: row.name,
            html: Html::stored(row.html),
            state: choice(&row.state)?,
            day: Day(row.day),
            source: row.source.map(Source),
            written_at: moment(row.written_at),
        })
    }
}

type Query = IntoBoxed<'static, InnerJoin<comments::table, articles::table>, MultiBackend>;

/// The comments on one author's articles, or on anyone's.
fn within(reach: Option<UserId>) -> Query {
    let all = comments::table.inner_join(articles::table).into_boxed();
    match reach {
        Some(author) => all.filter(articles::author_id.eq(author.0)),
        None => all,
    }
}

fn load(connection: &mut Connection, query: Query) -> Result<Vec<Comment>> {
    let rows = query.select((comments::id, Row::as_select())).load(connection)?;
    rows.into_iter().map(Row::parse).collect()
}

/// Oldest first.
pub fn among(
    connection: &mut Connection,
    reach: Option<UserId>,
    ids: &[CommentId],
) -> Result<Vec<Comment>> {
    load(connection, within(reach).filter(comments::id.eq_any(ids.to_vec())).order(comments::id))
}

/// Every comment on the article with its Markdown, oldest first.
pub fn with_bodies(
    connection: &mut Connection,
    article: ArticleId,
) -> Result<Vec<(Comment, String)>> {
    let own = comments::table.filter(comments::article_id.eq(article.0)).order(comments::id);
    let rows = own
        .select((comments::id, Row::as_select(), comments::body))
        .load::<(i32, Row, String)>(connection)?;
    rows.into_iter().map(|(id, row, body)| Ok((Row::parse((id, row))?, body))).collect()
}

/// The id and the parent of each approved comment on the article, oldest first.
pub fn approved_on(
    connection: &mut Connection,
    article: ArticleId,
) -> Result<Vec<(CommentId, Option<CommentId>)>> {
    Ok(comments::table
        .filter(comments::article_id.eq(article.0).and(comments::state.eq(APPROVED)))
        .order(comments::id)
        .select((comments::id, comments::parent_id))
        .load(connection)?)
}

pub fn count(
    connection: &mut Connection,
    reach: Option<UserId>,
    state: CommentState,
) -> Result<usize> {
    let query = within(reach).filter(comments::state.eq(state.name()));
    Ok(query.count().get_result::<i64>(connection)? as usize)
}

/// Newest first.
pub fn page(
    connection: &mut Connection,
    reach: Option<UserId>,
    state: CommentState,
    paging: Paging,
) -> Result<Vec<Comment>> {
    let query = within(reach).filter(comments::state.eq(state.name())).order(comments::id.desc());
    load(connection, query.offset(paging.range().start as i64).limit(paging.size as i64))
}

pub fn has_approved(connection: &mut Connection, guest: &str) -> Result<bool> {
    let theirs =
        comments::table.filter(comments::guest.eq(guest).and(comments::state.eq(APPROVED)));
    Ok(theirs.select(comments::id).first::<i32>(connection).optional()?.is_some())
}

/// Whether another approved comment came from the same source on the same day.
pub fn has_twin(connection: &mut Connection, comment: &Comment, source: Source) -> Result<bool> {
    let twins = comments::table
        .filter(comments::article_id.eq(comment.article.0).and(comments::day.eq(comment.day.0)))
        .filter(comments::source.eq(source.0).and(comments::state.eq(APPROVED)))
        .filter(comments::id.ne(comment.id));
    Ok(twins.select(comments::id).first::<i32>(connection).optional()?.is_some())
}

/// Adds the comment under a new id, whatever id it has.
pub fn insert(
    change: &mut Change,
    comment: &Comment,
    body: &str,
    guest: Option<&str>,
) -> Result<CommentId> {
    let row = Row {
        article_id: comment.article.0,
        parent_id: comment.parent,
        user_id: comment.user.map(|user| user.0),
        name: comment.name.clone(),
        html: comment.html.to_string(),
        state: comment.state.to_string(),
        day: comment.day.0,
        source: comment.source.map(|source| source.0),
        written_at: comment.written_at.as_second(),
    };
    let id = site::take_comment_id(change)?;
    let version = comments::renderer.eq(RENDERER_VERSION);
    let row =
        (row, comments::id.eq(id), comments::body.eq(body), comments::guest.eq(guest), version);
    diesel::insert_into(comments::table).values(row).execute(&mut **change)?;
    Ok(id)
}

/// The same words by the same person on the same article, written at `since` or later.
pub fn duplicate_of(
    connection: &mut Connection,
    comment: &Comment,
    body: &str,
    guest: &str,
    since: Timestamp,
) -> Result<Option<Comment>> {
    let same_words = comments::table
        .filter(
            comments::article_id
                .eq(comment.article.0)
                .and(comments::written_at.ge(since.as_second())),
        )
        .filter(comments::name.eq(&comment.name).and(comments::body.eq(body)))
        .select((comments::id, Row::as_select()))
        .into_boxed();
    let theirs = match comment.user {
        Some(user) => same_words.filter(comments::user_id.eq(user.0)),
        None => same_words.filter(comments::guest.eq(guest)),
    };
    let rows: Vec<(i32, Row)> = theirs.load(connection)?;
    rows.into_iter().find(|(_, row)| row.parent_id == comment.parent).map(Row::parse).transpose()
}

/// The articles on which a comment of this guest's waits for moderation, newest first.
pub fn waiting_from(connection: &mut Connection, guest: &str) -> Result<Vec<ArticleId>> {
    let waiting = comments::guest.eq(guest).and(comments::state.eq(CommentState::Waiting.name()));
    let ids =
        comments::table.filter(waiting).order(comments::id.desc()).select(comments::article_id);
    Ok(ids.load(connection)?.into_iter().map(ArticleId).collect())
}

/// The comments up to the id `restored`, or with 0, those whose HTML is from an older renderer. Newest
/// first, each with its Markdown.
pub fn outdated(
    connection: &mut Connection,
    restored: i32,
    at_most: i64,
) -> Result<Vec<(CommentId, String)>> {
    let rows = comments::table.select((comments::id, comments::body)).limit(at_most).into_boxed();
    let rows = match restored {
        0 => rows
            .filter(comments::renderer.lt(RENDERER_VERSION))
            .order((comments::renderer.desc(), comments::id.desc())),
        _ => rows.filter(comments::id.le(restored)).order(comments::id.desc()),
    };
    Ok(rows.load(connection)?)
}

pub fn set_html(change: &mut Change, id: CommentId, html: &Html) -> Result<()> {
    let version = comments::renderer.eq(RENDERER_VERSION);
    let values = (comments::html.eq(html.as_str()), version);
    diesel::update(comments::table.find(id)).set(values).execute(&mut **change)?;
    Ok(())
}

pub fn set_state(change: &mut Change, id: CommentId, state: CommentState) -> Result<()> {
    let comment = comments::table.find(id);
    diesel::update(comment).set(comments::state.eq(state.name())).execute(&mut **change)?;
    Ok(())
}

pub fn delete(change: &mut Change, id: CommentId) -> Result<()> {
    diesel::delete(comments::table.find(id)).execute(&mut **change)?;
    Ok(())
}
