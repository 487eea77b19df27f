//! The search page.

use actix_web::web::Query;
use askama::Template;
use serde::Deserialize;

use crate::blog::Match;
use crate::domain::paging::Paging;
use crate::domain::slug;
use crate::web::error::Problem;
use crate::web::frame::{Frame, Pager};
use crate::web::page::Hole;
use crate::web::visit::{PageQuery, Reply, Visit};

#[derive(Deserialize)]
pub struct SearchQuery {
    #[serde(default)]
    q: String,
}

#[derive(Template)]
#[template(path = "search.html")]
struct SearchPage {
    frame: Frame,
    typed: String,
    matches: Vec<Match>,
    pager: Pager,
    problem: Option<Problem>,
}

pub async fn results(visit: Visit, query: Query<SearchQuery>, page: Query<PageQuery>) -> Reply {
    let (typed, number) = (query.q.clone(), page.number()?);
    let page = |matches, paging, problem| {
        let pager = Pager { paging, first: format!("/search?q={}", slug::encode(&query.q)) };
        SearchPage { frame: visit.frame(), typed: query.q.clone(), matches, pager, problem }
    };
    match visit
        .run_within(visit.blog().memory_to_search(), move |blog| blog.search(&typed, number))
        .await
    {
        Ok(found) => visit.show(page(found.matches, found.paging, None)),
        Err(error) => {
            visit.refuse(&error, |problem| page(Vec::new(), Paging::nearest(1, 1, 0), problem))
        }
    }
}
