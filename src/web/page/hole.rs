//! The places in a cached page that are filled for each response.

use std::fmt;
use std::sync::LazyLock;

use anyhow::Context;
use askama::Template;

use super::Page;
use crate::blog::{Result, Token};
use crate::domain::article::ArticleId;
use crate::domain::catalogue::Catalogue;
use crate::domain::ledger::Counts;
use crate::web::cookies;
use crate::web::public::marks::{Pressed, Reactions};
use crate::web::visit::Visit;

/// Stands on both sides of a hole. It is random and is never sent, so no one's text can make a hole.
static FENCE: LazyLock<Token> = LazyLock::new(Token::random);

#[derive(Clone, Copy)]
pub enum Hole {
    Clicks(ArticleId),
    /// The like and bookmark buttons.
    Reactions(ArticleId),
    /// Links for staff; one edits this article, unless the id is 0.
    StaffLinks(ArticleId),
    Sidebar,
    /// The hidden field by which a form that is sent twice is known.
    Once,
}

/// The value of a page's `once` fields, which no other response has.
#[derive(Clone, Copy)]
pub struct Once(pub u64);

impl fmt::Display for Once {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<input type=hidden name=once value={:016x}>", self.0)
    }
}

impl askama::filters::HtmlSafe for Once {}

/// What a handler knows that the holes need.
#[derive(Default)]
pub struct Fillings<'a> {
    pub sidebar: Option<&'a Page>,
    /// The counts of the page's own article, as they were when the click was counted.
    pub counts: Option<Counts>,
    pub pressed: Pressed,
}

#[derive(Template)]
#[template(path = "parts/staff_links.html")]
struct StaffLinks {
    t: &'static Catalogue,
    id: ArticleId,
}

#[derive(Template)]
#[template(source = "{{ before }}<b>{{ clicks }}</b>{{ after }}", ext = "txt")]
struct Clicks {
    before: &'static str,
    clicks: i64,
    after: &'static str,
}

impl Hole {
    pub(super) fn fill(
        self,
        text: &mut String,
        visit: &Visit,
        t: &'static Catalogue,
        fillings: &Fillings,
        once: Once,
    ) -> Result<()> {
        let counts = |id| fillings.counts.unwrap_or_else(|| visit.blog().counts(id));
        let filled = match self {
            Self::Clicks(id) => {
                // Under load the sidebar is a moment old, and one page must not have two numbers.
                let on_board = fillings
                    .sidebar
                    .and_then(|sidebar| sidebar.shown.clicks.iter().find(|hot| hot.0 == id));
                let clicks = on_board.map_or_else(|| counts(id).clicks, |hot| hot.1);
                let phrase = t.clicks_count.suiting(clicks).0;
                let (before, after) = phrase.split_once('{').unwrap_or_default();
                let after = after.trim_start_matches('}');
                Clicks { before, clicks, after }.render_into(text)
            }
            Self::Reactions(id) => {
                Reactions { t, id, counts: counts(id), pressed: fillings.pressed, once }
                    .render_into(text)
            }
            Self::Once => fmt::Write::write_fmt(text, format_args!("{once}")).map_err(Into::into),
            // They are only links, so having the cookie is enough and SQL is not asked.
            Self::StaffLinks(id) if cookies::SIGN_IN.value(visit).is_some() => {
                StaffLinks { t, id }.render_into(text)
            }
            Self::StaffLinks(_) | Self::Sidebar => Ok(()),
        };
        Ok(filled.context("cannot fill a page")?)
    }

    fn parse(code: &str) -> Option<Self> {
        let (kind, id) = code.split_at_checked(1)?;
        let id = id.parse().ok()?;
        match kind {
            "c" => Some(Self::Clicks(id)),
            "r" => Some(Self::Reactions(id)),
            "l" => Some(Self::StaffLinks(id)),
            "s" => Some(Self::Sidebar),
            "o" => Some(Self::Once),
            _ => None,
        }
    }
}

/// A template prints a hole where it wants one.
impl fmt::Display for Hole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kind, id) = match *self {
            Self::Clicks(id) => ('c', id),
            Self::Reactions(id) => ('r', id),
            Self::StaffLinks(id) => ('l', id),
            Self::Sidebar => ('s', ArticleId(0)),
            Self::Once => ('o', ArticleId(0)),
        };
        write!(f, "{0}{kind}{id}{0}", FENCE.reveal())
    }
}

/// The fixed parts of a rendered template, each with the hole after it.
pub(super) fn split(text: &str) -> impl Iterator<Item = (&str, Option<Hole>)> {
    let mut pieces = text.split(FENCE.reveal());
    std::iter::from_fn(move || Some((pieces.next()?, pieces.next().and_then(Hole::parse))))
}
