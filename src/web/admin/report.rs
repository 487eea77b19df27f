//! One article's figures, the sum behind its score, and the admin's say in its place.

use actix_web::web::{Form, Query};
use askama::Template;
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;

use super::chart::Chart;
use super::range::{self, Range, RangeQuery};
use super::rankings::CHART_BARS;
use crate::blog::{ArticleReport, Result};
use crate::domain::article::ArticleId;
use crate::domain::boost::MAX_POINTS;
use crate::domain::day::{self, Period};
use crate::domain::referrer;
use crate::domain::settings::whole_number;
use crate::web::error::Problem;
use crate::web::frame::Frame;
use crate::web::guards::Admin;
use crate::web::visit::{Reply, see_other};

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct BoostForm {
    points: String,
    until: String,
}

#[derive(Template)]
#[template(path = "admin/report.html")]
struct ReportPage {
    frame: Frame,
    range: Range,
    report: ArticleReport,
    chart: Chart,
    now: Timestamp,
    form: BoostForm,
    problem: Option<Problem>,
}

impl ReportPage {
    async fn load(admin: &Admin, range: &RangeQuery) -> Result<Self> {
        let (id, range) = (admin.article_id()?, range.resolve(admin.blog().today())?);
        let report = admin.run(move |blog| blog.article_report(id, range.days)).await?;
        let (frame, now) = (admin.frame(), admin.blog().now());
        let tomorrow = frame.local(now + SignedDuration::from_hours(24)).strftime("%Y-%m-%dT%H:%M");
        let form = BoostForm { points: "500".into(), until: tomorrow.to_string() };
        let chart = Chart::new(report.figures.span, &report.figures.daily, CHART_BARS);
        Ok(Self { frame, range, report, chart, now, form, problem: None })
    }
}

pub async fn show(admin: Admin, range: Query<RangeQuery>) -> Reply {
    admin.show(ReportPage::load(&admin, &range).await?)
}

pub async fn boost(admin: Admin, Form(form): Form<BoostForm>) -> Reply {
    let (id, typed, t) = (admin.article_id()?, form.clone(), admin.catalogue());
    let given = admin.act(move |blog, user| {
        let points = whole_number(t.points, &typed.points, 1..=MAX_POINTS)?;
        blog.boost(user, id, points, day::moment(&typed.until, &blog.settings().timezone)?)
    });
    let Err(error) = given.await else { return back(id) };
    let page = ReportPage::load(&admin, &RangeQuery::default()).await?;
    admin.refuse(&error, |problem| ReportPage { form, problem, ..page })
}

#[derive(Deserialize)]
pub struct EndForm {
    boost: i32,
}

pub async fn end_boost(admin: Admin, Form(form): Form<EndForm>) -> Reply {
    let id = admin.article_id()?;
    admin.run(move |blog| blog.end_boost(id, form.boost)).await?;
    back(id)
}

#[derive(Deserialize)]
pub struct BoardsForm {
    off: bool,
}

pub async fn set_off_boards(admin: Admin, Form(form): Form<BoardsForm>) -> Reply {
    let id = admin.article_id()?;
    admin.act(move |blog, user| blog.set_off_boards(user, id, form.off)).await?;
    back(id)
}

fn back(id: ArticleId) -> Reply {
    Ok(see_other(format!("/admin/rankings/{id}#score")).finish())
}
