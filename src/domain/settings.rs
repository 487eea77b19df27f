//! The site's settings, each read from and written as the text that people type.

use std::ops::RangeInclusive;

use jiff::tz::TimeZone;
use url::Url;

use super::comment::Moderation;
use super::day::Period;
use super::language::Language;
use super::link::{self, Link};
use super::named::named;
use super::refusal::Refusal;
use super::trending::Weights;
use super::{line, user};

const MAX_LENGTH: usize = 50_000;
const WEIGHT: RangeInclusive<i64> = 0..=1_000_000;

named! {
    pub enum Setting {
        Title = "title",
        Description = "description",
        Url = "url",
        Language = "language",
        Timezone = "timezone",
        PageSize = "page_size",
        Navigation = "navigation",
        Footer = "footer",
        Icon = "icon",
        Stylesheet = "stylesheet",
        HotPeriod = "hot.period",
        ClicksPerReader = "clicks_per_reader",
        Moderation = "moderation",
        HeldWords = "moderation.words",
        MailFrom = "mail.from",
        Reader = "trending.reader",
        Like = "trending.like",
        Comment = "trending.comment",
        Bookmark = "trending.bookmark",
        Keep = "trending.keep",
        Drop = "trending.drop",
    }
}

impl Setting {
    pub const WEIGHTS: [Self; 6] =
        [Self::Reader, Self::Like, Self::Comment, Self::Bookmark, Self::Keep, Self::Drop];
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub title: String,
    pub description: String,
    /// The public address, such as `https://example.org`; empty until it is set.
    pub url: String,
    pub language: Language,
    pub timezone: TimeZone,
    pub page_size: usize,
    pub navigation: Vec<Link>,
    /// Markdown.
    pub footer: String,
    pub icon: String,
    /// CSS that follows the built-in sheet.
    pub stylesheet: String,
    pub hot_period: Period,
    pub clicks_per_reader: u32,
    pub moderation: Moderation,
    pub held_words: Vec<String>,
    pub mail_from: String,
    pub weights: Weights,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            title: "hotpress".into(),
            description: String::new(),
            url: String::new(),
            language: Language::English,
            timezone: TimeZone::UTC,
            page_size: 10,
            navigation: Vec::new(),
            footer: String::new(),
            icon: String::new(),
            stylesheet: String::new(),
            hot_period: Period::All,
            clicks_per_reader: 20,
            moderation: Moderation::First,
            held_words: Vec::new(),
            mail_from: String::new(),
            weights: Weights::default(),
        }
    }
}

impl Settings {
    pub fn get(&self, setting: Setting) -> String {
        match setting {
            Setting::Title => self.title.clone(),
            Setting::Description => self.description.clone(),
            Setting::Url => self.url.clone(),
            Setting::Language => self.language.to_string(),
            Setting::Timezone => self.timezone.iana_name().unwrap_or("UTC").into(),
            Setting::PageSize => self.page_size.to_string(),
            Setting::Navigation => Link::list(&self.navigation),
            Setting::Footer => self.footer.clone(),
            Setting::Icon => self.icon.clone(),
            Setting::Stylesheet => self.stylesheet.clone(),
            Setting::HotPeriod => self.hot_period.to_string(),
            Setting::ClicksPerReader => self.clicks_per_reader.to_string(),
            Setting::Moderation => self.moderation.to_string(),
            Setting::HeldWords => self.held_words.join("\n"),
            Setting::MailFrom => self.mail_from.clone(),
            Setting::Reader => self.weights.reader.to_string(),
            Setting::Like => self.weights.like.to_string(),
            Setting::Comment => self.weights.comment.to_string(),
            Setting::Bookmark => self.weights.bookmark.to_string(),
            Setting::Keep => self.weights.keep.to_string(),
            Setting::Drop => self.weights.drop.to_string(),
        }
    }

    pub fn set(&mut self, setting: Setting, typed: &str) -> Result<(), Refusal> {
        self.set_labelled(setting, setting.name(), typed)
    }

    /// A refusal that names the setting calls it by `label`.
    pub fn set_labelled(
        &mut self,
        setting: Setting,
        label: &str,
        typed: &str,
    ) -> Result<(), Refusal> {
        Refusal::if_longer(typed, MAX_LENGTH, |t| t.setting_too_long)?;
        let typed = &line::with_plain_line_ends(typed.trim());
        let number = |range| whole_number(label, typed, range);
        match setting {
            Setting::Title => self.title = super::article::Title::parse(typed)?.to_string(),
            Setting::Description => self.description = line::tidy(typed),
            Setting::Url => self.url = public_address(typed)?,
            Setting::Language => self.language = typed.parse()?,
            Setting::Timezone => self.timezone = zone(typed)?,
            Setting::PageSize => self.page_size = number(1..=100)? as usize,
            Setting::Navigation => self.navigation = Link::parse_list(typed)?,
            Setting::Footer => self.footer = typed.clone(),
            Setting::Icon => self.icon = link::parse_image(typed)?,
            Setting::Stylesheet => self.stylesheet = typed.clone(),
            Setting::HotPeriod => self.hot_period = typed.parse()?,
            Setting::ClicksPerReader => self.clicks_per_reader = number(1..=10_000_000)? as u32,
            Setting::Moderation => self.moderation = typed.parse()?,
            Setting::HeldWords => self.held_words = line::items(typed).collect(),
            Setting::MailFrom => self.mail_from = user::parse_email(typed)?,
            Setting::Reader => self.weights.reader = number(WEIGHT)?,
            Setting::Like => self.weights.like = number(WEIGHT)?,
            Setting::Comment => self.weights.comment = number(WEIGHT)?,
            Setting::Bookmark => self.weights.bookmark = number(WEIGHT)?,
            Setting::Keep => self.weights.keep = number(0..=100)?,
            Setting::Drop => self.weights.drop = number(WEIGHT)?,
        }
        Ok(())
    }
}

/// The number typed into the field called `name`.
pub fn whole_number(
    name: impl std::fmt::Display,
    typed: &str,
    range: RangeInclusive<i64>,
) -> Result<i64, Refusal> {
    line::fold(typed).trim().parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
        Refusal::new(|t| t.not_in_range).with(name).with(range.start()).with(range.end())
    })
}

fn zone(typed: &str) -> Result<TimeZone, Refusal> {
    let zone = TimeZone::get(&typed.replace(' ', "_")).ok();
    zone.filter(|zone| zone.iana_name().is_some())
        .ok_or_else(|| Refusal::new(|t| t.not_a_time_zone).with(typed))
}

fn public_address(typed: &str) -> Result<String, Refusal> {
    match Url::parse(typed) {
        _ if typed.is_empty() => Ok(String::new()),
        Ok(url) if matches!(url.scheme(), "http" | "https") && url.path() == "/" => {
            Ok(url.origin().ascii_serialization())
        }
        _ => Err(Refusal::new(|t| t.not_a_site_address).with(typed)),
    }
}
