//! Every article's figures for a range of dates, as a page and as a spreadsheet.

use actix_web::http::header::{self, HeaderValue};
use actix_web::web::Query;
use anyhow::Context;
use askama::Template;
use serde::Deserialize;

use super::chart::Chart;
use super::range::{self, Change, Range, RangeQuery};
use crate::blog::{Column, Figures, Overview, Ranked, Rankings};
use crate::domain::article::Article;
use crate::domain::boost::Boost;
use crate::domain::day::Period;
use crate::domain::language::Phrase;
use crate::formats::spreadsheet::{self, Cell};
use crate::web::frame::{Frame, Pager};
use crate::web::guards::Admin;
use crate::web::page::{Document, Policy};
use crate::web::visit::{PageQuery, Reply};

pub(super) const CHART_BARS: i32 = 120;
const SPARKLINE_POINTS: i32 = 30;

#[derive(Clone, Copy, Deserialize)]
pub struct Sorting {
    sort: Option<Column>,
    #[serde(default)]
    ascending: bool,
}

impl Sorting {
    fn column(&self) -> Column {
        self.sort.unwrap_or(Column::Clicks)
    }

    fn query(&self) -> String {
        format!("sort={}&ascending={}", self.column(), self.ascending)
    }

    /// The sorting that a press on this column's heading leads to.
    fn by(&self, column: &Column) -> Self {
        let ascending =
            if *column == self.column() { !self.ascending } else { *column == Column::Title };
        Self { sort: Some(*column), ascending }
    }
}

#[derive(Template)]
#[template(path = "admin/rankings.html")]
struct RankingsPage {
    frame: Frame,
    range: Range,
    sorting: Sorting,
    figures: Figures,
    chart: Chart,
    rows: Vec<(Ranked, Chart)>,
    pager: Pager,
    boosts: Vec<(Boost, Article)>,
}

impl RankingsPage {
    fn columns(&self) -> Vec<(Column, Phrase)> {
        let t = self.frame.t;
        let headings =
            [t.article, t.clicks, t.change, t.readers, t.likes, t.comments, t.bookmarks, t.score];
        let has_sense =
            |(column, _): &(Column, _)| *column != Column::Change || self.range.days.is_some();
        Column::EVERY.iter().copied().zip(headings).filter(has_sense).collect()
    }
}

/// Every article is ranked, whatever part is shown.
fn memory(admin: &Admin) -> usize {
    admin.blog().contents().newest().len() * 1000
}

pub async fn table(
    admin: Admin,
    range: Query<RangeQuery>,
    Query(sorting): Query<Sorting>,
    page: Query<PageQuery>,
) -> Reply {
    let (range, number, frame) =
        (range.resolve(admin.blog().today())?, page.number()?, admin.frame());
    let page = admin.run_within(memory(&admin), move |blog| {
        let Overview { rankings: Rankings { site: figures, rows, paging }, recent, daily, boosts } =
            blog.overview(range.days, sorting.column(), sorting.ascending, number)?;
        let with_sparkline = |row: Ranked| {
            let line = Chart::new(
                recent,
                daily.get(&row.article.id).map_or(&[], Vec::as_slice),
                SPARKLINE_POINTS,
            );
            (row, line)
        };
        Ok(RankingsPage {
            chart: Chart::new(figures.span, &figures.daily, CHART_BARS),
            rows: rows.into_iter().map(with_sparkline).collect(),
            pager: Pager {
                paging,
                first: format!("/admin/rankings?{}&{}", range.query(), sorting.query()),
            },
            boosts,
            frame,
            range,
            sorting,
            figures,
        })
    });
    admin.show(page.await?)
}

pub async fn export(
    admin: Admin,
    range: Query<RangeQuery>,
    Query(sorting): Query<Sorting>,
) -> Reply {
    let (range, Frame { t, url, .. }) = (range.resolve(admin.blog().today())?, admin.frame());
    let text = admin.run_within(memory(&admin), move |blog| {
        // The title comes first: only there do its quotes hold in an Excel that splits at semicolons.
        let headings = [
            t.title,
            t.id,
            t.address,
            t.clicks,
            t.clicks_before,
            t.readers,
            t.likes,
            t.comments,
            t.bookmarks,
            t.score,
        ];
        let headings = headings.map(|heading| Cell::Text(heading.to_string())).into();
        let row = |Ranked { article, sums, clicks_before, score }| {
            let address = url.clone() + &article.path();
            let named = [
                Cell::Text(article.title.to_string()),
                Cell::Number(article.id.0.into()),
                Cell::Text(address),
            ];
            let figures = [
                sums.clicks,
                clicks_before,
                sums.readers,
                sums.likes,
                sums.comments,
                sums.bookmarks,
                score,
            ];
            named.into_iter().chain(figures.map(Cell::Number)).collect()
        };
        let rankings = blog.rankings(range.days, sorting.column(), sorting.ascending, None)?;
        let rows = rankings.rows.into_iter().map(row);
        Ok(spreadsheet::write([headings].into_iter().chain(rows)).context("cannot write CSV")?)
    });
    let mut response =
        admin.send(Document::new(text.await?, "text/csv; charset=utf-8", Policy::Unkept))?;
    let dates = range.days.map_or("all".into(), |days| format!("{}-to-{}", days.first, days.last));
    let download = HeaderValue::try_from(format!("attachment; filename=\"rankings-{dates}.csv\""));
    response
        .headers_mut()
        .insert(header::CONTENT_DISPOSITION, download.context("cannot name the file")?);
    Ok(response)
}
