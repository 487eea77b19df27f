//! An article's Markdown and its HTML. They stand apart from the article's row, so that lists read
//! neither, and from each other, so that no statement has to carry both.

use diesel::prelude::*;

use super::schema::{renderings, writings};
use super::{Change, Connection, Result};
use crate::domain::article::{ArticleId, Rendering, Writing};
use crate::domain::html::{Html, RENDERER_VERSION};

pub fn writing(connection: &mut Connection, id: ArticleId) -> Result<Writing> {
    let row = writings::table.find(id.0).select((writings::body, writings::summary));
    let (body, summary) = row.first(connection)?;
    Ok(Writing { body, summary })
}

pub fn rendering(connection: &mut Connection, id: ArticleId) -> Result<Rendering> {
    let row = renderings::table.find(id.0).select((renderings::html, renderings::outline));
    let (html, outline) = row.first(connection)?;
    Ok(Rendering { html: Html::stored(html), outline: Html::stored(outline) })
}

/// The articles up to the id `restored`, or with 0, those whose HTML is from an older renderer. Newest first.
pub fn outdated(
    connection: &mut Connection,
    restored: i32,
    at_most: i64,
) -> Result<Vec<ArticleId>> {
    let ids = renderings::table.select(renderings::article_id).limit(at_most).into_boxed();
    let ids = match restored {
        0 => ids
            .filter(renderings::renderer.lt(RENDERER_VERSION))
            .order((renderings::renderer.desc(), renderings::article_id.desc())),
        _ => ids.filter(renderings::article_id.le(restored)).order(renderings::article_id.desc()),
    };
    Ok(ids.load(connection)?.into_iter().map(ArticleId).collect())
}

/// For HTML that stays as it is under this renderer.
pub fn keep_rendering(change: &mut Change, id: ArticleId) -> Result<()> {
    let older = renderings::table.find(id.0).filter(renderings::renderer.lt(RENDERER_VERSION));
    diesel::update(older).set(renderings::renderer.eq(RENDERER_VERSION)).execute(&mut **change)?;
    Ok(())
}

/// Stores an article's texts, in place of any that it has.
pub fn store(
    change: &mut Change,
    id: ArticleId,
    writing: &Writing,
    rendering: &Rendering,
) -> Result<()> {
    diesel::delete(writings::table.find(id.0)).execute(&mut **change)?;
    let row = (
        writings::article_id.eq(id.0),
        writings::summary.eq(&writing.summary),
        writings::body.eq(&writing.body),
    );
    diesel::insert_into(writings::table).values(row).execute(&mut **change)?;
    set_rendering(change, id, rendering)
}

pub fn set_rendering(change: &mut Change, id: ArticleId, rendering: &Rendering) -> Result<()> {
    diesel::delete(renderings::table.find(id.0)).execute(&mut **change)?;
    let row = (
        renderings::article_id.eq(id.0),
        renderings::outline.eq(rendering.outline.as_str()),
        renderings::html.eq(rendering.html.as_str()),
        renderings::renderer.eq(RENDERER_VERSION),
    );
    diesel::insert_into(renderings::table).values(row).execute(&mut **change)?;
    Ok(())
}
