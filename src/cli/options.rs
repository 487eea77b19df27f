//! What every command takes, as a flag or from the environment.

use std::path::PathBuf;
use std::sync::Arc;

use crate::blog::{Blog, Stores, SystemClock};
use crate::domain::address::Networks;

#[derive(Clone, clap::Args)]
pub struct Options {
    /// mysql://user:password@host:port/database [default: SQLite in the data folder]
    #[arg(long, global = true, env = "DATABASE_URL", hide_env_values = true, value_name = "URL")]
    pub database_url: Option<String>,

    /// redis://host:port/db [default: none]
    #[arg(long, global = true, env = "REDIS_URL", hide_env_values = true, value_name = "URL")]
    pub redis_url: Option<String>,

    /// smtps://user:password@host, for mail about new comments [default: none]
    #[arg(long, global = true, env = "SMTP_URL", hide_env_values = true, value_name = "URL")]
    pub smtp_url: Option<String>,

    /// The SQLite file and the search index; each node has its own
    #[arg(
        long,
        global = true,
        env = "HOTPRESS_DATA",
        default_value = "./data",
        value_name = "FOLDER"
    )]
    pub data: PathBuf,

    /// Uploads, which nodes share [default: media in the data folder]
    #[arg(long = "media-folder", global = true, env = "HOTPRESS_MEDIA", value_name = "FOLDER")]
    pub media_folder: Option<PathBuf>,

    /// The address and port to serve on
    #[arg(
        long,
        global = true,
        env = "HOTPRESS_LISTEN",
        default_value = "127.0.0.1:8080",
        value_name = "ADDRESS"
    )]
    pub listen: String,

    /// Networks whose X-Forwarded-For is believed; `private` and `cloudflare` stand for theirs
    #[arg(
        long,
        global = true,
        env = "HOTPRESS_TRUSTED_PROXIES",
        default_value = "private",
        value_name = "NETWORKS"
    )]
    pub trusted_proxies: Networks,

    /// The bearer token that opens /metrics [default: only admins may see it]
    #[arg(
        long,
        global = true,
        env = "HOTPRESS_METRICS_TOKEN",
        hide_env_values = true,
        value_name = "TOKEN"
    )]
    pub metrics_token: Option<String>,
}

impl Options {
    pub fn stores(&self) -> Stores {
        // A variable that is set but empty, as in a template of an environment file, is not set.
        let given = |url: &Option<String>| {
            url.as_deref().map(str::trim).filter(|url| !url.is_empty()).map(String::from)
        };
        Stores {
            database_url: given(&self.database_url),
            redis_url: given(&self.redis_url),
            smtp_url: given(&self.smtp_url),
            data: self.data.clone(),
            media: self.media_folder.clone().unwrap_or_else(|| self.data.join("media")),
        }
    }

    pub fn open(&self) -> anyhow::Result<Blog> {
        Blog::open(&self.stores(), Arc::new(SystemClock::default()))
    }

    pub fn open_existing(&self) -> anyhow::Result<Blog> {
        Blog::open_existing(&self.stores(), Arc::new(SystemClock::default()))
    }
}
