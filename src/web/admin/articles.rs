//! The list of one's articles, and the bin.

use actix_web::web::{Form, Query};
use askama::Template;
use serde::Deserialize;

use crate::blog::Filter;
use crate::domain::article::{Article, Kind, Status};
use crate::domain::language::Phrase;
use crate::domain::named::named;
use crate::domain::refusal::Refusal;
use crate::domain::slug;
use crate::web::forms::notice::Notice;
use crate::web::frame::{Frame, Pager};
use crate::web::guards::Staff;
use crate::web::page::Hole;
use crate::web::signing_in::is_local;
use crate::web::visit::{PageQuery, Reply};

const MAX_QUERY_LENGTH: usize = 200;

named! {
    pub enum Show {
        All = "all",
        Published = "published",
        Drafts = "draft",
        Scheduled = "scheduled",
        Pages = "pages",
        Bin = "bin",
    }
}

impl Show {
    fn filter(self, words: String) -> Filter {
        let status = match self {
            Self::Published => Some(Status::Published),
            Self::Drafts => Some(Status::Draft),
            Self::Scheduled => Some(Status::Scheduled),
            Self::All | Self::Pages | Self::Bin => None,
        };
        let kinds: &[_] = if self == Self::Pages { &[Kind::Page, Kind::UnlistedPage] } else { &[] };
        Filter { status, kinds, in_bin: self == Self::Bin, words, author: None }
    }

    fn label(self, frame: &Frame) -> Phrase {
        match self {
            Self::All => frame.t.all,
            Self::Published => frame.t.published,
            Self::Drafts => frame.t.drafts,
            Self::Scheduled => frame.t.scheduled,
            Self::Pages => frame.t.pages,
            Self::Bin => frame.t.bin,
        }
    }
}

#[derive(Deserialize)]
pub struct ListQuery {
    show: Option<Show>,
    #[serde(default)]
    q: String,
}

#[derive(Template)]
#[template(path = "admin/articles.html")]
struct ArticlesPage {
    frame: Frame,
    show: Show,
    typed: String,
    articles: Vec<Article>,
    pager: Pager,
}

pub async fn list(staff: Staff, Query(query): Query<ListQuery>, page: Query<PageQuery>) -> Reply {
    Refusal::if_longer(&query.q, MAX_QUERY_LENGTH, |t| t.query_too_long)?;
    let (show, number) = (query.show.unwrap_or(Show::All), page.number()?);
    let filter = show.filter(query.q.clone());
    let (articles, paging) =
        staff.act(move |blog, user| blog.articles(user, filter, number)).await?;
    let pager = Pager {
        paging,
        first: format!("/admin/articles?show={show}&q={}", slug::encode(&query.q)),
    };
    staff.show(ArticlesPage { frame: staff.frame(), show, typed: query.q, articles, pager })
}

/// Where the form that was sent wants to lead.
#[derive(Deserialize)]
pub struct Onward {
    next: String,
}

pub async fn delete(staff: Staff, onward: Option<Form<Onward>>) -> Reply {
    let id = staff.article_id()?;
    staff.act(move |blog, user| blog.set_in_bin(user, id, true)).await?;
    staff.done(Notice::Binned, &location(onward, "/admin/articles"))
}

pub async fn restore(staff: Staff, onward: Option<Form<Onward>>) -> Reply {
    let id = staff.article_id()?;
    staff.act(move |blog, user| blog.set_in_bin(user, id, false)).await?;
    staff.done(Notice::Restored, &location(onward, "/admin/articles"))
}

pub async fn purge(staff: Staff, onward: Option<Form<Onward>>) -> Reply {
    let id = staff.article_id()?;
    staff.act(move |blog, user| blog.purge(user, id)).await?;
    staff.done(Notice::Purged, &location(onward, "/admin/articles?show=bin"))
}

fn location(onward: Option<Form<Onward>>, usual: &str) -> String {
    onward.map(|form| form.0.next).filter(|next| is_local(next)).unwrap_or(usual.into())
}
