//! Opening the blog, for a command or to be served.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI64};

use anyhow::Context;
use parking_lot::{Mutex, RwLock};

use super::{Blog, Clock, Job, Node, Token, throttle};
use crate::db::{self, Db};
use crate::mail::Mailer;
use crate::media::Media;
use crate::scoreboard::{Redis, Scoreboard};
use crate::search::Search;
use crate::system::budget::Budget;
use crate::system::temporary;

/// Where the blog keeps things.
#[derive(Clone)]
pub struct Stores {
    pub database_url: Option<String>,
    pub redis_url: Option<String>,
    pub smtp_url: Option<String>,
    pub data: PathBuf,
    pub media: PathBuf,
}

impl Stores {
    pub(super) fn search_folder(&self) -> PathBuf {
        self.data.join("search")
    }
}

impl Blog {
    /// Opens the blog for a command.
    pub fn open(stores: &Stores, clock: Arc<dyn Clock>) -> anyhow::Result<Self> {
        let blog = Self::connect(stores, clock, Db::open)?;
        blog.catch_up()?;
        Ok(blog)
    }

    /// For a command that copies the blog, which must not copy a new and empty one by mistake.
    pub fn open_existing(stores: &Stores, clock: Arc<dyn Clock>) -> anyhow::Result<Self> {
        if let db::Location::Sqlite(file) =
            db::Location::new(stores.database_url.as_deref(), &stores.data)?
        {
            anyhow::ensure!(
                file.exists(),
                "there is no blog at {}; set HOTPRESS_DATA or DATABASE_URL",
                file.display()
            );
        }
        let blog = Self::connect(stores, clock, Db::open_to_copy)?;
        blog.catch_up()?;
        Ok(blog)
    }

    /// Opens the blog to be served at `listen_url`. [`Jobs`] must then keep it going.
    pub fn open_node(
        stores: &Stores,
        clock: Arc<dyn Clock>,
        listen_url: String,
    ) -> anyhow::Result<Self> {
        let data_lock = lock(&stores.data)?;
        let mut blog = Self::connect(stores, clock, Db::open)?;
        [&stores.data, &stores.media].into_iter().for_each(|folder| temporary::sweep(folder));
        let site = blog.db.read(db::site::get)?;
        blog.node = Some(Node {
            id: rand::random(),
            redis: stores
                .redis_url
                .as_deref()
                .map(|url| Redis::open(url, &site.code))
                .transpose()?,
            mailer: stores.smtp_url.as_deref().map(Mailer::open).transpose()?,
            search: Search::open(&stores.search_folder())
                .context("cannot open the search index")?,
            indexed: Mutex::new(0),
            index_in_doubt: AtomicBool::new(false),
            all_rendered: AtomicBool::new(false),
            committing: Mutex::default(),
            listen_url,
            setup_token: Token::random(),
            failures: Mutex::default(),
            data_lock,
        });
        blog.note_outcome(Job::Clock, blog.adjust_clock());
        blog.catch_up()?;
        blog.share();
        Ok(blog)
    }

    fn connect(
        stores: &Stores,
        clock: Arc<dyn Clock>,
        open: fn(db::Location) -> anyhow::Result<Db>,
    ) -> anyhow::Result<Self> {
        let location = db::Location::new(stores.database_url.as_deref(), &stores.data)?;
        create_private(&stores.data)?;
        let media = Media::open(stores.media.clone());
        let blog = Self {
            db: open(location.clone())?,
            location,
            data: stores.data.clone(),
            media: media.with_context(|| format!("cannot create {}", stores.media.display()))?,
            clock,
            node: None,
            seen: Mutex::default(),
            budget: Budget::default(),
            settings: RwLock::default(),
            footer: RwLock::default(),
            contents: RwLock::default(),
            edited: AtomicI64::new(0),
            scoreboard: Scoreboard::default(),
            throttles: throttle::Throttles::default(),
        };
        blog.adopt_machine_zone()?;
        Ok(blog)
    }
}

/// The data folder holds password hashes and drafts, so it is its owner's alone.
fn create_private(folder: &Path) -> anyhow::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder
        .recursive(true)
        .create(folder)
        .with_context(|| format!("cannot create {}", folder.display()))
}

/// Claims the data folder until the file is dropped or the process ends.
pub(super) fn lock(data: &Path) -> anyhow::Result<File> {
    create_private(data)?;
    let file = File::create(data.join("serve.lock"));
    let file = file.with_context(|| format!("cannot write in {}", data.display()))?;
    file.try_lock().ok().with_context(|| {
        format!(
            "another hotpress is serving from {}; each node needs its own HOTPRESS_DATA",
            data.display()
        )
    })?;
    Ok(file)
}
