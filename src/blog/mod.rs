//! The use cases, with their permissions and transactions, and the jobs that run by the clock.
//!
//! A method that reaches SQL blocks. Those that the reading path calls say that they do not.

mod articles;
mod backup;
mod boards;
mod boosts;
mod clicks;
mod clock;
mod comments;
mod doctor;
mod error;
mod export;
mod feeds;
mod health;
mod import;
mod jobs;
mod marks;
mod moderation;
mod news;
mod old_addresses;
mod opening;
mod rankings;
mod reading;
mod rendering;
mod reports;
mod revisions;
mod search;
mod settings;
mod sign_ins;
mod standings;
mod throttle;
mod token;
mod users;
mod visitor;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI64};

use foldhash::HashMap;
use jiff::Timestamp;
use parking_lot::{Mutex, RwLock};

pub use self::articles::{Editing, Filter, Save, Saved};
pub use self::boards::Placed;
pub use self::clock::{Clock, SystemClock};
pub use self::comments::Discussion;
pub use self::error::{Error, Result};
pub use self::health::{Health, Job};
pub use self::import::Import;
pub use self::jobs::Jobs;
pub use self::marks::Activity;
pub use self::moderation::Ruling;
pub use self::opening::Stores;
pub use self::rankings::{Column, Overview, Ranked, Rankings};
pub use self::reading::Reading;
pub use self::reports::{ArticleReport, Figures};
pub use self::search::{Match, Matches};
pub use self::sign_ins::{SIGN_IN_DAYS, SignIn};
pub use self::token::Token;
pub use self::visitor::Visitor;
use crate::db::{self, Db};
use crate::domain::contents::Contents;
use crate::domain::html::Html;
use crate::domain::image::Image;
use crate::domain::settings::Settings;
use crate::mail::Mailer;
use crate::media::Media;
pub use crate::media::Upload;
use crate::scoreboard::{Redis, Scoreboard};
use crate::search::Search;
use crate::system::budget::Budget;

pub struct Blog {
    db: Db,
    location: db::Location,
    data: PathBuf,
    media: Media,
    clock: Arc<dyn Clock>,
    node: Option<Node>,
    budget: Budget,
    /// How far the five fields after it have followed SQL.
    seen: Mutex<news::Seen>,
    settings: RwLock<Arc<Settings>>,
    footer: RwLock<Html>,
    contents: RwLock<Contents>,
    edited: AtomicI64,
    scoreboard: Scoreboard,
    throttles: throttle::Throttles,
}

/// What only a server has. A command runs beside it, and reaches it through SQL alone.
struct Node {
    /// Tells this run's batches from any other's.
    id: i64,
    redis: Option<Redis>,
    mailer: Option<Mailer>,
    search: Search,
    /// The edit that the index has followed to.
    indexed: Mutex<i64>,
    /// Set when the index fails, until it has been checked and is whole again.
    index_in_doubt: AtomicBool,
    /// Set once SQL has no HTML from an older renderer.
    all_rendered: AtomicBool,
    committing: Mutex<()>,
    /// Stands in for the public address until that is set.
    listen_url: String,
    setup_token: Token,
    failures: Mutex<HashMap<Job, health::Failure>>,
    data_lock: File,
}

impl Blog {
    pub fn now(&self) -> Timestamp {
        self.clock.now()
    }

    /// The stores in use, for people to read. No password is among it.
    pub fn stores(&self) -> Vec<String> {
        let redis = self.redis().map(ToString::to_string);
        [self.location.to_string()].into_iter().chain(redis).collect()
    }

    pub fn data_folder(&self) -> &Path {
        &self.data
    }

    pub fn media_folder(&self) -> &Path {
        self.media.folder()
    }

    /// Use cases that render, or handle an image or a long text, do not reserve for themselves unless
    /// they say so. Their callers do, and wait without holding a thread.
    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    pub fn upload(&self, upload: &Upload) -> Result<Image> {
        Ok(self.media.add_image(upload)?)
    }

    /// Makes a change, and shows it on this node at once.
    fn change<T>(&self, queries: impl FnOnce(&mut db::Change) -> Result<T>) -> Result<T> {
        let outcome = self.db.write(queries)?;
        // The change stands whatever happens here, and the jobs will try again.
        if let Err(error) = self.catch_up() {
            tracing::warn!(%error, "a change was saved but cannot be shown yet");
        }
        Ok(outcome)
    }

    fn redis(&self) -> Option<&Redis> {
        self.node.as_ref()?.redis.as_ref()
    }
}
