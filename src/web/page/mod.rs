//! Pages that are compressed once and still show live numbers.
//!
//! A template leaves a [`Hole`] wherever something is live or is one reader's own. The text between
//! the holes is compressed when the page is made, and each response splices the holes' fillings in.

mod body;
mod cache;
mod document;
mod hole;
mod splice;

use std::path::Path;
use std::time::{Duration, SystemTime};

use actix_web::HttpResponse;
use actix_web::body::MessageBody;
use actix_web::http::StatusCode;
use actix_web::http::header::{self, HeaderValue, HttpDate};
use actix_web::web::Bytes;

pub use self::cache::{Cache, Key};
pub use self::document::{Document, Policy, Shown};
pub use self::hole::{Fillings, Hole, Once};
pub use self::splice::Encoding;
use self::splice::{Effort, Part, Splicer};
use super::visit::{Reply, Visit};
use crate::blog::Blog;

/// A part longer than this is kept on disk, and sent from there a piece at a time.
const LONG_BYTES: usize = 128 << 10;
/// How far a page's date can run ahead of the clock, when edits come faster than one a second.
const LONGEST_LEAD: Duration = Duration::from_secs(600);

/// Now, as HTTP's dates need it.
pub fn http_time(blog: &Blog) -> SystemTime {
    SystemTime::UNIX_EPOCH + blog.now().as_duration().unsigned_abs()
}

pub struct Page {
    /// Each fixed part, and the hole after it.
    parts: Vec<(Part, Option<Hole>)>,
    /// The whole response, if there are no holes.
    whole: Option<Bytes>,
    encoding: Encoding,
    media_type: &'static str,
    policy: Policy,
    /// The `ETag` and `Last-Modified` of a page that clients revalidate.
    validators: Option<[HeaderValue; 2]>,
    /// How new it is, in the terms of whoever cached it.
    stamp: i64,
    /// Held by whoever is making its successor.
    renewing: tokio::sync::Mutex<()>,
    pub shown: Shown,
}

impl Page {
    pub fn to_keep(document: Document, encoding: Encoding, stamp: i64, made: SystemTime) -> Self {
        Self::new(document, encoding, Effort::Thorough, stamp, made)
    }

    pub fn to_send(document: Document, encoding: Encoding) -> Self {
        Self::new(document, encoding, Effort::Quick, 0, SystemTime::now())
    }

    fn new(
        Document { text, media_type, policy, shown }: Document,
        encoding: Encoding,
        effort: Effort,
        stamp: i64,
        made: SystemTime,
    ) -> Self {
        let (texts, holes): (Vec<_>, Vec<_>) = hole::split(&text).unzip();
        let validators = (policy == Policy::Revalidated).then(|| {
            let tag = format!("W/\"{:x}-{:x}\"", text.len(), crc32fast::hash(text.as_bytes()));
            [tag, HttpDate::from(made).to_string()]
                .map(|value| value.try_into().expect("plain ASCII"))
        });
        let parts: Vec<_> = Part::all(&texts, encoding, effort).into_iter().zip(holes).collect();
        let whole = match &parts[..] {
            [(part, None)] if part.size() <= LONG_BYTES => {
                let mut splicer = Splicer::new(encoding, part.size());
                splicer.push(part);
                splicer.finish().try_into_bytes().ok()
            }
            _ => None,
        };
        Self {
            parts,
            whole,
            encoding,
            media_type,
            policy,
            validators,
            stamp,
            renewing: Default::default(),
            shown,
        }
    }

    /// With its long parts moved into files in `folder`, so that slow readers of it hold no memory.
    pub fn spilled(mut self, folder: &Path) -> Self {
        let parts = self.parts.iter_mut().map(|(part, _)| part);
        parts.filter(|part| part.size() > LONG_BYTES).for_each(|part| part.spill(folder));
        self
    }

    pub fn answer(&self, visit: &Visit) -> Reply {
        self.answer_with(visit, &Fillings::default())
    }

    pub fn answer_with(&self, visit: &Visit, fillings: &Fillings) -> Reply {
        let mut response = if self.is_held_by(visit) {
            HttpResponse::new(StatusCode::NOT_MODIFIED)
        } else if let Some(whole) = &self.whole {
            HttpResponse::with_body(StatusCode::OK, whole.clone()).map_into_boxed_body()
        } else {
            let size = self.size() + fillings.sidebar.map_or(0, Self::size);
            let mut splicer = Splicer::new(self.encoding, size.min(LONG_BYTES));
            self.splice(&mut splicer, visit, fillings)?;
            HttpResponse::with_body(StatusCode::OK, splicer.finish())
        };
        let headers = response.headers_mut();
        headers.insert(header::CONTENT_TYPE, HeaderValue::from_static(self.media_type));
        headers.insert(header::CACHE_CONTROL, self.policy.header());
        headers.insert(header::VARY, HeaderValue::from_static("accept-encoding"));
        if self.encoding == Encoding::Gzip {
            headers.insert(header::CONTENT_ENCODING, HeaderValue::from_static("gzip"));
        }
        if let Some([tag, date]) = &self.validators {
            headers.insert(header::ETAG, tag.clone());
            headers.insert(header::LAST_MODIFIED, date.clone());
        }
        Ok(response)
    }

    fn splice(
        &self,
        splicer: &mut Splicer,
        visit: &Visit,
        fillings: &Fillings,
    ) -> crate::blog::Result<()> {
        let (t, once) = (visit.catalogue(), Once(rand::random()));
        for (part, hole) in &self.parts {
            splicer.push(part);
            match (hole, fillings.sidebar) {
                (Some(Hole::Sidebar), Some(sidebar)) => {
                    sidebar.splice(splicer, visit, &Fillings::default())?
                }
                (Some(hole), _) => {
                    splicer.push_live(|text| hole.fill(text, visit, t, fillings, once))?
                }
                (None, _) => {}
            }
        }
        Ok(())
    }

    /// Whether the client has this very page already.
    fn is_held_by(&self, visit: &Visit) -> bool {
        let Some([tag, date]) = &self.validators else { return false };
        match visit.header(header::IF_NONE_MATCH) {
            Some(held) => held.split(',').any(|held| {
                held.trim() == "*"
                    || held.trim().trim_start_matches("W/").as_bytes() == &tag.as_bytes()[2..]
            }),
            None => {
                let parse = |date: Option<&str>| date?.parse::<HttpDate>().ok();
                let held = parse(visit.header(header::IF_MODIFIED_SINCE));
                // A date from a clock that was wrong would otherwise hide every later edit.
                let latest = http_time(visit.blog()) + LONGEST_LEAD;
                held >= parse(date.to_str().ok()) && held <= Some(latest.into())
            }
        }
    }

    fn size(&self) -> usize {
        self.parts.iter().map(|(part, _)| part.size()).sum()
    }
}
