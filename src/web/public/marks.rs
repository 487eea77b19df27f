//! The like and bookmark buttons, and a guest's bookmarks.

use std::sync::Arc;

use askama::Template;

use crate::blog::Activity;
use crate::domain::article::{Article, ArticleId};
use crate::domain::catalogue::Catalogue;
use crate::domain::ledger::Counts;
use crate::domain::mark::Mark;
use crate::domain::paging::Paging;
use crate::web::cookies::{Guest, Return};
use crate::web::frame::{Frame, Pager};
use crate::web::page::{Hole, Once};
use crate::web::visit::{PageQuery, Reply, Visit, see_other};

const BOOKMARKS_PER_PAGE: usize = 50;

#[derive(Template)]
#[template(path = "parts/reactions.html")]
pub struct Reactions {
    pub t: &'static Catalogue,
    pub id: ArticleId,
    pub counts: Counts,
    pub pressed: Pressed,
    pub once: Once,
}

/// What this reader has done to an article.
#[derive(Clone, Copy, Default)]
pub struct Pressed {
    like: bool,
    bookmark: bool,
    pub comment_waits: bool,
}

impl Pressed {
    /// SQL is asked only for a guest whose comment may be waiting, or who has more marks than their
    /// cookie holds.
    pub async fn of(visit: &Visit, id: ArticleId) -> Self {
        let Some(guest) = Guest::of(visit) else { return Self::default() };
        let comment_waits = guest.may_wait_on(id);
        if (comment_waits || !guest.is_complete())
            && visit.blog().can_read_sql()
            && let Some(token) = guest.token()
            && let Ok(activity) = Box::pin(visit.run(move |blog| blog.activity(&token))).await
        {
            return Self::within(&activity, id);
        }
        Self {
            like: guest.has(Mark::Like, id),
            bookmark: guest.has(Mark::Bookmark, id),
            comment_waits,
        }
    }

    fn within(activity: &Activity, id: ArticleId) -> Self {
        Self {
            like: activity.marks.contains(&(Mark::Like, id)),
            bookmark: activity.marks.contains(&(Mark::Bookmark, id)),
            comment_waits: activity.waiting.contains(&id),
        }
    }
}

pub async fn like(visit: Visit) -> Reply {
    set(visit, Mark::Like, true).await
}

pub async fn unlike(visit: Visit) -> Reply {
    set(visit, Mark::Like, false).await
}

pub async fn bookmark(visit: Visit) -> Reply {
    set(visit, Mark::Bookmark, true).await
}

pub async fn unbookmark(visit: Visit) -> Reply {
    set(visit, Mark::Bookmark, false).await
}

async fn set(visit: Visit, mark: Mark, wanted: bool) -> Reply {
    let (id, visitor) = (visit.article_id()?, visit.visitor());
    let token = visitor.guest.clone();
    let activity = visit
        .run(move |blog| {
            blog.set_mark(&visitor, id, mark, wanted).and_then(|()| blog.activity(&visitor.guest))
        })
        .await?;
    let mut response = if visit.wants_fragment() {
        let (counts, pressed) = (visit.blog().counts(id), Pressed::within(&activity, id));
        visit.show(Reactions {
            t: visit.catalogue(),
            id,
            counts,
            pressed,
            once: Once(rand::random()),
        })?
    } else if visit.request.query_string() == "from=bookmarks" {
        see_other("/bookmarks").finish()
    } else {
        let path = visit.blog().contents().article(id).map(|article| article.path() + "#reactions");
        see_other(path.unwrap_or("/bookmarks".into()))
            .cookie(Return { to: id, held: false }.cookie(&visit))
            .finish()
    };
    response.add_cookie(&Guest::cookie(&visit, &token, &activity)).map_err(anyhow::Error::from)?;
    Ok(response)
}

#[derive(Template)]
#[template(path = "bookmarks.html")]
struct BookmarksPage {
    frame: Frame,
    articles: Vec<Arc<Article>>,
    pager: Pager,
}

pub async fn bookmarks(visit: Visit, query: actix_web::web::Query<PageQuery>) -> Reply {
    let marks = match Guest::of(&visit).and_then(|guest| guest.token()) {
        Some(token) => visit.run(move |blog| blog.activity(&token)).await?.marks,
        None => Vec::new(),
    };
    let saved = marks.into_iter().filter(|(mark, _)| *mark == Mark::Bookmark);
    let all: Vec<_> =
        saved.filter_map(|(_, id)| visit.blog().contents().article(id).cloned()).collect();
    let paging = Paging::nearest(query.number()?, BOOKMARKS_PER_PAGE, all.len());
    let pager = Pager { paging, first: "/bookmarks".into() };
    visit.show(BookmarksPage {
        frame: visit.frame(),
        articles: all[paging.range()].to_vec(),
        pager,
    })
}
