//! The moderation queue.

use actix_web::web::{Form, Query};
use askama::Template;
use serde::Deserialize;

use crate::blog::{Blog, Ruling};
use crate::domain::article::Article;
use crate::domain::comment::{self, Comment, CommentState};
use crate::web::error::malformed;
use crate::web::forms::notice::Notice;
use crate::web::frame::{Frame, Pager};
use crate::web::guards::Staff;
use crate::web::visit::{PageQuery, Reply, see_other};

const MAX_AT_ONCE: usize = 500;
/// A few copies of a page of the longest comments.
const PAGE_BYTES: usize = 200 * comment::MAX_HTML_BYTES;

#[derive(Deserialize)]
pub struct ListQuery {
    show: Option<CommentState>,
}

impl ListQuery {
    fn state(&self) -> CommentState {
        self.show.unwrap_or(CommentState::Waiting)
    }

    fn address(&self) -> String {
        format!("/admin/comments?show={}", self.state())
    }
}

#[derive(Template)]
#[template(path = "admin/comments.html")]
struct CommentsPage {
    frame: Frame,
    show: CommentState,
    comments: Vec<(Comment, Article)>,
    pager: Pager,
}

pub async fn list(staff: Staff, query: Query<ListQuery>, page: Query<PageQuery>) -> Reply {
    let (show, number, first) = (query.state(), page.number()?, query.address());
    let (frame, user) = (staff.frame(), staff.desk.user.clone());
    let page = move |blog: &Blog| {
        let (comments, paging) = blog.comments(&user, show, number)?;
        Ok(CommentsPage { frame, show, comments, pager: Pager { paging, first } })
    };
    staff.show_within(PAGE_BYTES, page).await
}

/// The form has one `action`, and an `id` for each comment that is ticked.
pub async fn moderate(
    staff: Staff,
    query: Query<ListQuery>,
    page: Query<PageQuery>,
    Form(fields): Form<Vec<(String, String)>>,
) -> Reply {
    let values = |name: &'static str| {
        fields.iter().filter(move |field| field.0 == name).map(|field| field.1.as_str())
    };
    let ruling: Ruling = values("action").next().unwrap_or_default().parse()?;
    let ids = values("id").map(str::parse).collect::<Result<Vec<_>, _>>().map_err(malformed)?;
    let mut count = 0;
    for ids in ids.chunks(MAX_AT_ONCE).map(<[_]>::to_vec) {
        count += staff.act(move |blog, user| blog.moderate(user, &ids, ruling)).await?;
    }
    let notice = match ruling {
        _ if ids.is_empty() => Notice::NoneTicked,
        Ruling::Approve => Notice::Approved,
        Ruling::Reject => Notice::Rejected,
        Ruling::Delete => Notice::Deleted,
    };
    let page = page.given()?.map_or(String::new(), |number| format!("&page={number}"));
    Ok(see_other(query.address() + &page).cookie(staff.notice_cookie(notice, count)).finish())
}
