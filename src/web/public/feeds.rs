//! What programs read: the feeds, the sitemap and robots.txt.

use actix_web::web::{Path, Query};

use crate::blog::{Blog, Error, Result};
use crate::domain::line;
use crate::domain::tag::Tag;
use crate::formats::feed::{self, Feed};
use crate::formats::sitemap;
use crate::web::page::{Document, Key, Policy, Shown};
use crate::web::visit::{PageQuery, Reply, Visit};

/// A rule matches every path that starts with it, so each ends where our own route does (RFC 9309).
const NOT_FOR_ROBOTS: [&str; 6] =
    ["/admin", "/create", "/login", "/setup", "/search", "/bookmarks"];
const FOLDERS_NOT_FOR_ROBOTS: [&str; 2] = ["/admin/", "/edit/"];

pub async fn latest(visit: Visit) -> Reply {
    visit.show_cached(Key::Feed(None), visit.blog().edited(), |blog| atom(blog, None)).await
}

pub async fn tagged(visit: Visit, name: Path<String>) -> Reply {
    let key = line::fold(&name);
    visit
        .show_cached(Key::Feed(Some(key.clone())), visit.blog().edited(), move |blog| {
            atom(blog, Some(&key))
        })
        .await
}

fn atom(blog: &Blog, tag: Option<&str>) -> Result<Document> {
    let (tag, ids) = {
        let contents = blog.contents();
        let (tag, articles) = contents.shelf(tag).ok_or(Error::NotFound)?;
        (
            tag.cloned(),
            articles.iter().take(feed::LENGTH).map(|article| article.id).collect::<Vec<_>>(),
        )
    };
    let settings = &blog.settings();
    let (origin, entries) = &blog.feed(&ids)?;
    let feed = Feed {
        settings,
        site: &blog.public_url(),
        title: &tag
            .as_ref()
            .map_or(settings.title.clone(), |tag| format!("{tag} · {}", settings.title)),
        path: &tag.as_ref().map(Tag::path).unwrap_or_default(),
        origin,
        entries,
    };
    let shown = Shown { articles: ids, ..Shown::default() };
    Ok(Document { shown, ..revalidated(feed.to_xml(), "application/atom+xml; charset=utf-8") })
}

pub async fn sitemap(visit: Visit, query: Query<PageQuery>) -> Reply {
    let number = query.given()?;
    let render = move |blog: &Blog| {
        let text =
            sitemap::write(&blog.public_url(), &blog.contents(), number).ok_or(Error::NotFound)?;
        Ok(revalidated(text, "application/xml; charset=utf-8"))
    };
    visit.show_cached(Key::Sitemap(number), visit.blog().edited(), render).await
}

pub async fn robots(visit: Visit) -> Reply {
    let closed =
        NOT_FOR_ROBOTS.map(|path| format!("Disallow: {path}$\nDisallow: {path}?\n")).concat()
            + &FOLDERS_NOT_FOR_ROBOTS.map(|path| format!("Disallow: {path}\n")).concat();
    let text =
        format!("User-agent: *\n{closed}\nSitemap: {}/sitemap.xml\n", visit.blog().public_url());
    visit.send(revalidated(text, "text/plain; charset=utf-8"))
}

fn revalidated(text: String, media_type: &'static str) -> Document {
    Document::new(text, media_type, Policy::Revalidated)
}
