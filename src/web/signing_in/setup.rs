//! The first run: the owner makes their account, and confirms what their browser suggests.

use actix_web::http::header;
use actix_web::web::{Form, Query};
use askama::Template;
use serde::Deserialize;

use crate::domain::language::Language;
use crate::domain::settings::Setting;
use crate::web::error::Problem;
use crate::web::frame::Frame;
use crate::web::visit::{Reply, Visit};

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct SetupForm {
    token: String,
    name: String,
    password: String,
    title: String,
    url: String,
    timezone: String,
    language: String,
}

#[derive(Template)]
#[template(path = "setup.html")]
struct SetupPage {
    frame: Frame,
    form: SetupForm,
    problem: Option<Problem>,
}

impl SetupPage {
    /// The site has no language yet, so the page is in the form's.
    fn new(visit: &Visit, form: SetupForm, error: Option<&crate::blog::Error>) -> Self {
        let frame = visit.frame().in_language(form.language.parse().unwrap_or(Language::English));
        Self { problem: error.map(|error| Problem::of(error, frame.t)), frame, form }
    }
}

pub async fn form(visit: Visit, query: Query<SetupForm>) -> Reply {
    let token = query.token.clone();
    visit.run(move |blog| blog.check_setup_token(&token)).await?;
    let settings = visit.blog().settings();
    let host = visit.header(header::HOST).map(|host| format!("http://{host}"));
    let form = SetupForm {
        token: query.into_inner().token,
        title: settings.title.clone(),
        url: Some(settings.url.clone()).filter(|url| !url.is_empty()).or(host).unwrap_or_default(),
        timezone: settings.get(Setting::Timezone),
        language: visit
            .header(header::ACCEPT_LANGUAGE)
            .map_or(settings.language, Language::preferred)
            .to_string(),
        ..SetupForm::default()
    };
    visit.show(SetupPage::new(&visit, form, None))
}

pub async fn finish(
    visit: Visit,
    query: Query<SetupForm>,
    Form(mut form): Form<SetupForm>,
) -> Reply {
    if form.token.is_empty() {
        form.token = query.into_inner().token;
    }
    let SetupForm { token, name, password, title, url, timezone, language } = form.clone();
    let mut chosen = vec![
        (Setting::Title, title),
        (Setting::Url, url),
        (Setting::Timezone, timezone),
        (Setting::Language, language),
    ];
    chosen.retain(|(_, value)| !value.is_empty());
    match visit.run_hashing(move |blog| blog.set_up(&token, &name, &password, &chosen)).await {
        Ok(user) => {
            Ok(visit.admit(&visit.sign_in(&user.name, &form.password).await?, "/create").finish())
        }
        Err(error) => visit.refuse(&error, |_| SetupPage::new(&visit, form, Some(&error))),
    }
}
