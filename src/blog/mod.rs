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
use std::sync::atomic::AtomicI64;

use jiff::Timestamp;
use parking_lot::{Mutex, RwLock};

pub use self::articles::{Editing, Filter, Save};
pub use self::boards::Placed;
pub use self::clock::{Clock, SystemClock};
pub use self::comments::Discussion;
pub use self::error::{Error, Result};
pub use self::health::Health;
pub use self::import::Import;
pub use self::jobs::Jobs;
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
use crate::domain::image::Image;
use crate::domain::settings::Settings;
use crate::mail::Mailer;
use crate::media::Media;
use crate::scoreboard::{Redis, Scoreboard};
use crate::search::Search;

pub struct Blog {
    db: Db,
    location: db::Location,
    data: PathBuf,
    media: Media,
    clock: Arc<dyn Clock>,
    node: Option<Node>,
    /// How far the four fields after it have followed SQL.
    seen: Mutex<news::Seen>,
    settings: RwLock<Arc<Settings>>,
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
    /// Stands in for the public address until that is set.
    listen_url: String,
    setup_token: Token,
    /// Why the last attempt to reach SQL failed, if it did.
    sql_trouble: Mutex<Option<String>>,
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

    pub fn upload(&self, bytes: &[u8]) -> Result<Image> {
        Ok(self.media.add_image(bytes)?)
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
