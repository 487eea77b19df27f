//! Trying other Trending weights beside today's, and saving them.

use actix_web::web::{Form, Query};
use askama::Template;

use super::field::{Control, Field, Typed};
use crate::blog::{Blog, Placed};
use crate::domain::settings::Setting;
use crate::web::error::Problem;
use crate::web::forms::changes::Fields;
use crate::web::forms::notice::Notice;
use crate::web::frame::Frame;
use crate::web::guards::Admin;
use crate::web::visit::Reply;

#[derive(Template)]
#[template(path = "admin/weights.html")]
struct WeightsPage {
    frame: Frame,
    fields: Vec<Field>,
    today: Vec<Placed>,
    tried: Option<Vec<Placed>>,
    problem: Option<Problem>,
}

impl WeightsPage {
    fn new(admin: &Admin, typed: &Typed, problem: Option<Problem>) -> Self {
        let frame = admin.frame();
        let fields = typed.fields(&Setting::WEIGHTS, &frame.settings);
        Self { frame, fields, today: admin.blog().trending(), tried: None, problem }
    }

    /// How an article's place under the tried weights differs from today's.
    fn movement(&self, placed: &Placed, place: &usize) -> String {
        match self.today.iter().position(|other| other.article.id == placed.article.id) {
            None => self.frame.t.new.to_string(),
            Some(today) if today > *place => format!("↑{}", today - place),
            Some(today) if today < *place => format!("↓{}", place - today),
            Some(_) => String::new(),
        }
    }
}

pub async fn preview(admin: Admin, Query(sent): Query<Fields>) -> Reply {
    let is_asked = Setting::WEIGHTS.iter().any(|weight| sent.get(weight.name()).is_some());
    let typed = Typed(sent);
    let to_try = typed.clone();
    let try_them = move |blog: &Blog| {
        let settings = to_try.applied(&Setting::WEIGHTS, blog)?;
        is_asked.then(|| blog.trending_under(&settings.weights)).transpose()
    };
    match admin.run(try_them).await {
        Ok(tried) => admin.show(WeightsPage { tried, ..WeightsPage::new(&admin, &typed, None) }),
        Err(error) => admin.refuse(&error, |problem| WeightsPage::new(&admin, &typed, problem)),
    }
}

pub async fn save(admin: Admin, Form(sent): Form<Fields>) -> Reply {
    let typed = Typed(sent);
    let to_save = typed.clone();
    match admin.run(move |blog| to_save.save(&Setting::WEIGHTS, blog)).await {
        Ok(()) => admin.done(Notice::Saved, "/admin/trending"),
        Err(error) => admin.refuse(&error, |problem| WeightsPage::new(&admin, &typed, problem)),
    }
}
