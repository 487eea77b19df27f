//! The settings form.

use actix_web::web::Form;
use askama::Template;

use super::field::{Control, Field, Typed};
use crate::domain::language::Phrase;
use crate::domain::settings::Setting;
use crate::web::error::Problem;
use crate::web::forms::changes::Fields;
use crate::web::forms::notice::Notice;
use crate::web::frame::Frame;
use crate::web::guards::Admin;
use crate::web::visit::Reply;

#[derive(Template)]
#[template(path = "admin/settings.html")]
struct SettingsPage {
    frame: Frame,
    groups: Vec<(Phrase, Vec<Field>)>,
    problem: Option<Problem>,
}

impl SettingsPage {
    fn new(frame: Frame, typed: &Typed, problem: Option<Problem>) -> Self {
        use Setting::*;
        let groups: [(_, &[_]); 5] = [
            (frame.t.site, &[Title, Description, Url, Language, Timezone]),
            (frame.t.appearance, &[PageSize, Navigation, Footer, Icon, Stylesheet]),
            (frame.t.comments, &[Moderation, HeldWords, MailFrom]),
            (frame.t.counting, &[HotPeriod, ClicksPerReader]),
            (frame.t.trending, &Setting::WEIGHTS),
        ];
        let groups = groups
            .map(|(heading, settings)| (heading, typed.fields(settings, &frame.settings)))
            .into();
        Self { frame, groups, problem }
    }
}

pub async fn form(admin: Admin) -> Reply {
    admin.show(SettingsPage::new(admin.frame(), &Typed::default(), None))
}

pub async fn save(admin: Admin, Form(sent): Form<Fields>) -> Reply {
    let typed = Typed(sent);
    let to_save = typed.clone();
    match admin.run(move |blog| to_save.save(Setting::EVERY, blog)).await {
        Ok(()) => admin.done(Notice::Saved, "/admin/settings"),
        Err(error) => {
            admin.refuse(&error, |problem| SettingsPage::new(admin.frame(), &typed, problem))
        }
    }
}
