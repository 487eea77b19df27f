//! A setting as a field of a form.

use crate::blog::{Blog, Result};
use crate::domain::catalogue::Catalogue;
use crate::domain::comment::Moderation;
use crate::domain::day::Period;
use crate::domain::language::{Language, Phrase};
use crate::domain::settings::{Setting, Settings};
use crate::web::forms::changes::Fields;

/// What a form of settings sent.
#[derive(Clone, Default)]
pub struct Typed(pub Fields);

impl Typed {
    /// Those of `wanted` that were changed in the form.
    pub fn changes(&self, wanted: &[Setting]) -> Vec<(Setting, String)> {
        let change =
            |&setting: &Setting| Some((setting, self.0.changed(setting.name())?.to_owned()));
        wanted.iter().filter_map(change).collect()
    }

    /// The settings as those changes would leave them. A refusal calls a setting by its label.
    pub fn applied(&self, wanted: &[Setting], blog: &Blog) -> Result<Settings> {
        let mut settings = (*blog.settings()).clone();
        let t = settings.language.catalogue();
        for (setting, value) in self.changes(wanted) {
            settings.set_labelled(setting, label(setting, t).0, &value)?;
        }
        Ok(settings)
    }

    pub fn save(&self, wanted: &[Setting], blog: &Blog) -> Result<()> {
        self.applied(wanted, blog)?;
        blog.configure(&self.changes(wanted))
    }

    /// Each field has what was typed into it, or else what is set.
    pub fn fields(&self, wanted: &[Setting], settings: &Settings) -> Vec<Field> {
        let field = |&setting: &Setting| {
            let was = settings.get(setting);
            let value = self.0.changed(setting.name()).map_or_else(|| was.clone(), String::from);
            let (label, hint, control) = describe(setting, settings.language.catalogue());
            Field { setting, label, hint, control, value, was }
        };
        wanted.iter().map(field).collect()
    }
}

pub fn label(setting: Setting, t: &Catalogue) -> Phrase {
    describe(setting, t).0
}

pub struct Field {
    pub setting: Setting,
    pub label: Phrase,
    pub hint: Option<Phrase>,
    pub control: Control,
    pub value: String,
    pub was: String,
}

pub enum Control {
    Line,
    Number,
    Lines,
    Image,
    /// Values, with their labels.
    Choice(Vec<(&'static str, &'static str)>),
}

fn describe(setting: Setting, t: &Catalogue) -> (Phrase, Option<Phrase>, Control) {
    use Control::*;
    let languages =
        || Language::EVERY.iter().map(|language| (language.name(), language.own_name())).collect();
    let periods =
        || Period::EVERY.iter().map(|period| (period.name(), t.period(period).0)).collect();
    let moderations =
        || Moderation::EVERY.iter().map(|mode| (mode.name(), t.moderation_mode(mode).0)).collect();
    match setting {
        Setting::Title => (t.site_title, None, Line),
        Setting::Description => (t.site_description, None, Line),
        Setting::Url => (t.site_url, Some(t.site_url_hint), Line),
        Setting::Language => (t.language, None, Choice(languages())),
        Setting::Timezone => (t.timezone, Some(t.timezone_hint), Line),
        Setting::PageSize => (t.page_size, None, Number),
        Setting::Navigation => (t.navigation, Some(t.navigation_hint), Lines),
        Setting::Footer => (t.footer, Some(t.footer_hint), Lines),
        Setting::Icon => (t.icon, None, Image),
        Setting::Stylesheet => (t.stylesheet, Some(t.stylesheet_hint), Lines),
        Setting::HotPeriod => (t.hot_period, None, Choice(periods())),
        Setting::ClicksPerReader => (t.clicks_per_reader, Some(t.clicks_per_reader_hint), Number),
        Setting::Moderation => (t.moderation, None, Choice(moderations())),
        Setting::HeldWords => (t.held_words, Some(t.held_words_hint), Lines),
        Setting::MailFrom => (t.mail_from, Some(t.mail_from_hint), Line),
        Setting::Reader => (t.weight_reader, None, Number),
        Setting::Like => (t.weight_like, None, Number),
        Setting::Comment => (t.weight_comment, None, Number),
        Setting::Bookmark => (t.weight_bookmark, None, Number),
        Setting::Keep => (t.weight_keep, None, Number),
        Setting::Drop => (t.weight_drop, None, Number),
    }
}
