//! The sidebar with Hot and Trending, and the longer ranking.

use std::sync::Arc;

use actix_web::web::Query;
use askama::Template;
use serde::Deserialize;

use crate::blog::{Blog, Placed, Result};
use crate::domain::board::{HOT_LENGTH, RANKING_LENGTH};
use crate::domain::catalogue::Catalogue;
use crate::domain::day::Period;
use crate::web::frame::Frame;
use crate::web::page::{Document, Key, Page, Shown};
use crate::web::visit::{Reply, Visit};

#[derive(Template)]
#[template(path = "parts/sidebar.html")]
struct Sidebar {
    t: &'static Catalogue,
    period: Period,
    hot: Vec<Placed>,
    trending: Vec<Placed>,
}

pub(super) async fn cached_sidebar(visit: &Visit) -> Result<Arc<Page>> {
    let render = |blog: &Blog| {
        let (t, period) = (blog.settings().language.catalogue(), blog.settings().hot_period);
        let hot = blog.hot(period, HOT_LENGTH);
        let all_time = hot.iter().filter(|_| period == Period::All);
        let shown = Shown {
            clicks: all_time.map(|placed| (placed.article.id, placed.score)).collect(),
            ..Shown::default()
        };
        Ok(Document {
            shown,
            ..Document::html(Sidebar { t, period, hot, trending: blog.trending() })?
        })
    };
    visit.cached(Key::Sidebar, visit.blog().edition(), render).await
}

#[derive(Deserialize)]
pub struct RankingQuery {
    period: Option<Period>,
}

#[derive(Template)]
#[template(path = "hot.html")]
struct RankingPage {
    frame: Frame,
    period: Period,
    board: Vec<Placed>,
}

pub async fn ranking(visit: Visit, query: Query<RankingQuery>) -> Reply {
    let period = query.period.unwrap_or(visit.blog().settings().hot_period);
    let render = move |blog: &Blog| {
        Document::html(RankingPage {
            frame: Frame::new(blog),
            period,
            board: blog.hot(period, RANKING_LENGTH),
        })
    };
    visit.show_cached(Key::Ranking(period), visit.blog().edition(), render).await
}
