//! Atom feeds.

use jiff::Timestamp;
use url::Url;

use super::escape;
use super::xml::Xml;
use crate::domain::article::Article;
use crate::domain::html::Html;
use crate::domain::settings::Settings;

pub const LENGTH: usize = 20;
/// The HTML of all of a feed's articles together. Feed readers refuse or cut much longer feeds.
pub const MAX_TEXT_BYTES: usize = 2 << 20;

pub struct Entry {
    pub article: Article,
    /// With none, the entry has only its summary.
    pub html: Option<Html>,
    /// The public address that the site had when the entry first appeared, which its id keeps.
    pub origin: String,
}

pub struct Feed<'a> {
    pub settings: &'a Settings,
    /// The site's public address.
    pub site: &'a str,
    /// The public address that the site had when it first had a feed, which the feed's id keeps.
    pub origin: &'a str,
    pub title: &'a str,
    /// The path of the page that the feed follows, with no slash at its end.
    pub path: &'a str,
    pub entries: &'a [Entry],
}

impl Feed<'_> {
    pub fn to_xml(&self) -> String {
        let page = format!("{}{}", self.site, self.path);
        let own = format!("{page}/feed.xml");
        let updated =
            self.entries.iter().map(|entry| updated(&entry.article)).max().unwrap_or_default();
        let root =
            [("xmlns", "http://www.w3.org/2005/Atom"), ("xml:lang", self.settings.language.name())];
        Xml::document("feed", &root, |feed| {
            feed.text("id", &[], format!("{}{}/feed.xml", self.origin, self.path));
            feed.text("title", &[], self.title);
            if !self.settings.description.is_empty() {
                feed.text("subtitle", &[], &self.settings.description);
            }
            feed.text("updated", &[], updated);
            feed.empty(
                "link",
                &[("rel", "self"), ("type", "application/atom+xml"), ("href", &own)],
            );
            feed.empty("link", &[("rel", "alternate"), ("type", "text/html"), ("href", &page)]);
            for entry in self.entries {
                feed.element("entry", &[], |xml| self.write_entry(xml, entry));
            }
        })
    }

    fn write_entry(&self, entry: &mut Xml, Entry { article, html, origin }: &Entry) {
        let link = format!("{}{}", self.site, article.path());
        // Without the slug, so that a renamed article is not announced again.
        entry.text("id", &[], format!("{origin}/article/{}", article.id));
        entry.text("title", &[], &article.title);
        entry.empty("link", &[("rel", "alternate"), ("type", "text/html"), ("href", &link)]);
        entry.text("published", &[], article.dated());
        entry.text("updated", &[], updated(article));
        entry.element("author", &[], |author| author.text("name", &[], &article.author_name));
        for tag in &article.tags {
            entry.empty("category", &[("term", tag.as_str())]);
        }
        entry.text("summary", &[], &article.summary);
        let Some((html, base)) = html.as_ref().zip(Url::parse(&link).ok()) else { return };
        let cover = match article.cover.as_str() {
            "" => Html::default(),
            cover => Html::sanitise(&format!(r#"<p><img src="{}" alt=""></p>"#, escape(cover))),
        };
        let content = format_args!("{}{}", cover.for_elsewhere(&base), html.for_elsewhere(&base));
        entry.text("content", &[("type", "html")], content);
    }
}

/// A scheduled article was last saved before it appeared.
pub(super) fn updated(article: &Article) -> Timestamp {
    article.updated_at.max(article.dated())
}
