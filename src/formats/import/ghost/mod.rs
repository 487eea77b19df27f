//! Ghost's JSON exports, from 0.x on. The file is read twice, a row at a time: first for what posts
//! refer to, and then for the posts.

mod cards;
mod lexical;
mod mobiledoc;
mod rows;

use std::io::BufRead;

use foldhash::HashMap;
use jiff::tz::TimeZone;
use serde_json::Value;

use self::rows::each_row;
use super::{dates, html};
use crate::domain::arrival::Arrival;
use crate::domain::article::{Kind, Status};
use crate::domain::refusal::Refusal;
use crate::formats::pattern;

/// Stands for the site's own address in exports since 4.0.
const OWN_ADDRESS: &str = "__GHOST_URL__";

/// What the first reading learns.
#[derive(Default)]
pub struct Export {
    pub posts: usize,
    settings: HashMap<String, String>,
    /// By id: a tag's name and slug, and a user's name.
    tags: HashMap<String, (String, String)>,
    users: HashMap<String, String>,
    /// By post: the place and the id of each of its tags, and of its authors.
    posts_tags: Links,
    posts_authors: Links,
    /// By post.
    cover_captions: HashMap<String, String>,
}

type Links = HashMap<String, Vec<(Option<i64>, String)>>;

/// A field as text. Ids and dates were numbers in old versions.
fn text(row: &Value, name: &str) -> String {
    match &row[name] {
        Value::String(text) => text.replace(OWN_ADDRESS, ""),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn is_set(row: &Value, name: &str) -> bool {
    matches!(text(row, name).as_str(), "true" | "1")
}

impl Export {
    pub fn survey(file: impl BufRead) -> anyhow::Result<Self> {
        let mut export = Self::default();
        let has_posts = each_row(file, |table, row| {
            export.learn(table, &row);
            Ok(())
        })?;
        for links in export.posts_tags.values_mut().chain(export.posts_authors.values_mut()) {
            links.sort_by_key(|link| link.0);
        }
        if has_posts { Ok(export) } else { Err(Refusal::new(|t| t.import_unknown).into()) }
    }

    fn learn(&mut self, table: &str, row: &Value) {
        let field = |name| text(row, name);
        let link = |links: &mut Links, column| {
            links
                .entry(field("post_id"))
                .or_default()
                .push((row["sort_order"].as_i64(), field(column)))
        };
        match table {
            "posts" => self.posts += 1,
            "settings" => drop(self.settings.insert(field("key"), field("value"))),
            "tags" => drop(self.tags.insert(field("id"), (field("name"), field("slug")))),
            "users" => drop(self.users.insert(field("id"), field("name"))),
            "posts_tags" => link(&mut self.posts_tags, "tag_id"),
            "posts_authors" => link(&mut self.posts_authors, "author_id"),
            "posts_meta" => {
                drop(self.cover_captions.insert(field("post_id"), field("feature_image_caption")))
            }
            _ => {}
        }
    }

    pub fn read(
        &self,
        file: impl BufRead,
        mut take: impl FnMut(Arrival) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        each_row(
            file,
            |table, row| if table == "posts" { take(self.arrival(&row)) } else { Ok(()) },
        )
        .map(drop)
    }

    fn arrival(&self, post: &Value) -> Arrival {
        let (mut arrival, id) = (arrival(post), text(post, "id"));
        let linked = |links: &'_ Links| {
            links.get(&id).into_iter().flatten().map(|link| link.1.clone()).collect::<Vec<_>>()
        };
        // It is often the credit that the picture's licence asks for.
        if let Some(caption) = self.cover_captions.get(&id).filter(|caption| !caption.is_empty()) {
            arrival.body += &format!("\n<p><small>{}</small></p>\n", caption.replace('\n', " "));
        }
        let mut names: Vec<_> = linked(&self.posts_authors)
            .iter()
            .filter_map(|id| self.users.get(id).cloned())
            .collect();
        names
            .extend(self.users.get(&text(post, "author_id")).filter(|_| names.is_empty()).cloned());
        arrival.author = names.join(", ");
        // Tags that start with # are internal, and were never shown.
        let tags = linked(&self.posts_tags).into_iter().filter_map(|id| self.tags.get(&id));
        for (name, slug) in tags.filter(|(name, _)| !name.starts_with('#')) {
            arrival.tag_addresses.push((format!("/tag/{slug}"), name.clone()));
            arrival.tags.push(name.clone());
        }
        let zone = self.setting(&["timezone", "active_timezone", "activeTimezone"]);
        let zone = zone.and_then(|name| TimeZone::get(name).ok()).unwrap_or(TimeZone::UTC);
        let dated = arrival.date.map(|date| {
            format!("{}/{}", zone.to_datetime(date).strftime("/%Y/%m/%d"), arrival.slug)
        });
        arrival.addresses.extend(dated);
        if self.setting(&["is_private", "isPrivate"]) == Some("true")
            && arrival.status != Status::Draft
        {
            arrival.withhold("private site");
        }
        arrival
    }

    /// A setting, under any of the names that it has had.
    fn setting(&self, keys: &[&str]) -> Option<&str> {
        keys.iter().find_map(|key| self.settings.get(*key)).map(String::as_str)
    }
}

fn arrival(post: &Value) -> Arrival {
    let field = |name| text(post, name);
    let moment = |name| dates::parse(&field(name), &TimeZone::UTC);
    let mut arrival = Arrival {
        label: format!("{} (/{}/)", field("title"), field("slug")),
        origin: format!(
            "ghost {}",
            if post["uuid"].is_string() {
                field("uuid")
            } else {
                field("slug") + &field("created_at")
            }
        ),
        kind: if field("type") == "page" || is_set(post, "page") {
            Kind::Page
        } else {
            Kind::Article
        },
        title: field("title"),
        slug: field("slug"),
        summary: field("custom_excerpt"),
        cover: field("feature_image") + &field("image"),
        date: moment("published_at"),
        updated: moment("updated_at").or(moment("created_at")),
        addresses: vec![format!("/{}", field("slug"))],
        ..Arrival::default()
    };
    match (field("status").as_str(), field("visibility").as_str()) {
        ("draft" | "", _) => {}
        ("published", "public" | "") => arrival.status = Status::Published,
        ("scheduled", "public" | "") => arrival.status = Status::Scheduled,
        ("published" | "scheduled", audience) => arrival.withhold(audience),
        (status, _) => arrival.withhold(status),
    }
    convert_body(post, &mut arrival);
    arrival
}

/// Markdown that the author wrote is best, then the HTML that readers got, then the editor's document.
fn convert_body(post: &Value, arrival: &mut Arrival) {
    let document = |name| {
        if post[name].is_object() {
            Some(post[name].clone())
        } else {
            serde_json::from_str(&text(post, name)).ok()
        }
    };
    let (lexical, mobiledoc): (Option<Value>, Option<Value>) =
        (document("lexical"), document("mobiledoc"));
    let only_markdown =
        mobiledoc.as_ref().filter(|_| lexical.is_none()).and_then(mobiledoc::only_markdown);
    if let Some(markdown) = only_markdown
        .or(Some(text(post, "markdown")))
        .filter(|markdown| !markdown.trim().is_empty())
    {
        // Ghost's old editor wanted no space after a heading's marks.
        arrival.body = super::generators::with_spaced_headings(&markdown);
        return;
    }
    let html = match (text(post, "html"), lexical, mobiledoc) {
        (html, ..) if !html.trim().is_empty() => cards::simplify(&html),
        (_, Some(document), _) => lexical::to_html(&document["root"], arrival),
        (_, _, Some(document)) => mobiledoc::to_html(&document, arrival),
        _ => {
            if !(text(post, "lexical") + &text(post, "mobiledoc")).is_empty() {
                arrival.note_unconverted("lexical / mobiledoc");
            }
            arrival.body = ["plaintext", "lexical", "mobiledoc"]
                .map(|name| text(post, name))
                .into_iter()
                .find(|text| !text.is_empty())
                .unwrap_or_default();
            return;
        }
    };
    if pattern!(r"<!--kg-gated-block:begin[^>]*nonMember:\s*false").is_match(&html) {
        arrival.withhold("members");
    }
    html::to_body(&html, arrival);
}
