//! What surrounds every page, and what every template may use.

use std::borrow::Borrow;
use std::sync::Arc;

use askama::filters::HtmlSafe;
use jiff::Timestamp;
use jiff::civil::DateTime;

use super::assets;
use super::page::Hole;
use crate::blog::Blog;
use crate::domain::article::{Article, ArticleId, Kind};
use crate::domain::catalogue::Catalogue;
use crate::domain::html::Html;
use crate::domain::language::Language;
use crate::domain::link::Link;
use crate::domain::paging::Paging;
use crate::domain::settings::Settings;
use crate::domain::user::User;

impl HtmlSafe for Html {}

pub struct Frame {
    pub t: &'static Catalogue,
    pub settings: Arc<Settings>,
    /// The site's public address.
    pub url: String,
    /// The standalone pages, and then the owner's own links.
    pub navigation: Vec<Link>,
    pub footer: Html,
    /// On staff pages only. Nothing that is cached has one.
    pub desk: Option<Desk>,
    /// What the form that led here did. Nothing that is cached has one.
    pub notice: Option<String>,
}

#[derive(Clone)]
pub struct Desk {
    pub user: User,
    /// How many comments wait for this user's ruling.
    pub waiting: usize,
    /// A proxy that is not trusted is making readers look like one.
    pub readers_hidden: bool,
    /// The path that was asked for.
    pub path: String,
}

impl Frame {
    pub fn new(blog: &Blog) -> Self {
        let settings = blog.settings();
        let link =
            |page: &Arc<Article>| Link { label: page.title.to_string(), address: page.path() };
        let mut navigation: Vec<_> =
            blog.contents().pages().filter(|page| page.kind == Kind::Page).map(link).collect();
        navigation.retain(|page| settings.navigation.iter().all(|own| own.address != page.address));
        navigation.extend(settings.navigation.iter().cloned());
        Self {
            t: settings.language.catalogue(),
            url: blog.public_url(),
            navigation,
            footer: blog.footer(),
            settings,
            desk: None,
            notice: None,
        }
    }

    pub fn in_language(self, language: Language) -> Self {
        let settings = Arc::new(Settings { language, ..(*self.settings).clone() });
        Self { t: language.catalogue(), settings, ..self }
    }

    /// The place for staff's links, one of which edits the page's own article.
    pub fn staff_links(&self, article: Option<&Article>) -> Hole {
        Hole::StaffLinks(article.map_or(ArticleId(0), |article| article.id))
    }

    /// The hidden field by which a form that is sent twice is known.
    pub fn once(&self) -> Hole {
        Hole::Once
    }

    pub fn is_under(&self, section: &str) -> bool {
        self.desk.as_ref().is_some_and(|desk| desk.path.starts_with(section))
    }

    pub fn asset(&self, name: &str) -> String {
        assets::address(name, &self.settings)
    }

    /// An address on this site made absolute; any other as it is.
    pub fn absolute(&self, address: &str) -> String {
        match address.starts_with('/') && !address.starts_with("//") {
            true => format!("{}{address}", self.url),
            false => address.to_owned(),
        }
    }

    pub fn local(&self, moment: impl Borrow<Timestamp>) -> DateTime {
        self.settings.timezone.to_datetime(*moment.borrow())
    }

    pub fn date(&self, moment: impl Borrow<Timestamp>) -> String {
        self.t.date_format.dating(self.local(moment).date())
    }

    pub fn time(&self, moment: impl Borrow<Timestamp>) -> String {
        format!("{} {}", self.date(moment.borrow()), self.local(moment).strftime("%H:%M"))
    }

    pub fn zone(&self) -> &str {
        self.settings.timezone.iana_name().unwrap_or("UTC")
    }
}

/// Links to the other pages of a list.
pub struct Pager {
    pub paging: Paging,
    /// The address of the first page.
    pub first: String,
}

impl Pager {
    pub fn address(&self, number: impl Borrow<usize>) -> String {
        match (*number.borrow(), self.first.contains('?')) {
            (1, _) => self.first.clone(),
            (number, true) => format!("{}&page={number}", self.first),
            (number, false) => format!("{}?page={number}", self.first),
        }
    }
}
