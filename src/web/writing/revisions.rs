//! An article's revisions, any two of them compared.

use actix_web::web::Query;
use askama::Template;
use serde::Deserialize;

use crate::blog::{Blog, Result};
use crate::domain::article::{Article, ArticleId};
use crate::domain::revision::Revision;
use crate::domain::user::User;
use crate::formats::difference::{self, Line};
use crate::web::frame::Frame;
use crate::web::guards::Staff;
use crate::web::visit::Reply;

/// By default the newest is compared with the one before it.
#[derive(Deserialize)]
pub struct Pair {
    from: Option<i32>,
    to: Option<i32>,
}

#[derive(Template)]
#[template(path = "revisions.html")]
struct RevisionsPage {
    frame: Frame,
    article: Article,
    revisions: Vec<Revision>,
    pair: Pair,
    passages: Vec<Vec<Line>>,
}

pub async fn compare(staff: Staff, Query(pair): Query<Pair>) -> Reply {
    let (id, frame) = (staff.article_id()?, staff.frame());
    let page = move |blog: &Blog, user: &User| {
        let (article, revisions) = blog.revisions(user, id)?;
        let mut ids = revisions.iter().map(|revision| revision.id);
        let to = pair.to.or(ids.clone().next());
        let from = pair.from.or(ids.find(|&earlier| Some(earlier) < to));
        let passages =
            difference::between(&text(blog, user, id, from)?, &text(blog, user, id, to)?);
        Ok(RevisionsPage { frame, article, revisions, pair: Pair { from, to }, passages })
    };
    staff.show_with_text(id, page).await
}

fn text(blog: &Blog, user: &User, id: ArticleId, revision: Option<i32>) -> Result<String> {
    let Some(revision) = revision else { return Ok(String::new()) };
    let snapshot = blog.snapshot(user, id, revision)?;
    Ok(format!("{}\n{}\n\n{}\n", snapshot.title, snapshot.tags, snapshot.body.trim_end()))
}
