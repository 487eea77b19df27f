//! Where the database is.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use url::Url;

use super::Error;
use super::mysql_url::{self, MysqlOptions};
use crate::domain::address::is_loopback;
use crate::system::disk;

#[derive(Clone)]
pub enum Location {
    Mysql(Box<Server>),
    Sqlite(PathBuf),
    /// A file that no other process has open, to be read without writing anything beside it.
    SqliteAlone(PathBuf),
}

#[derive(Clone)]
pub struct Server {
    url: Url,
    pub(super) driver: MysqlOptions,
}

impl Location {
    /// The server at `url`, or with none, a file in the data folder. No error repeats the URL, which
    /// holds a password.
    pub fn new(url: Option<&str>, data: &Path) -> anyhow::Result<Self> {
        const FORM: &str = "DATABASE_URL must look like mysql://user:password@host:port/database, \
            with any # / ? or % in the password percent-encoded";
        let Some(url) = url else { return Ok(Self::Sqlite(data.join("hotpress.sqlite"))) };
        let mut url = Url::parse(url).context(FORM)?;
        // An @ after the host means that the password was cut short, and parts of it look like a host.
        let misread = url[url::Position::BeforePath..].contains('@');
        if !matches!(url.scheme(), "mysql" | "mariadb") || url.path().len() < 2 || misread {
            bail!(FORM);
        }
        url.set_scheme("mysql").ok().context(FORM)?;
        Ok(Self::Mysql(Box::new(Server { driver: mysql_url::parse(&url)?, url })))
    }

    /// SQLite reports a full disk as any other failure to write.
    pub(super) fn explain(&self, error: Error) -> Error {
        match (self, error) {
            (Self::Sqlite(file), Error::Unavailable(_))
                if file.parent().is_some_and(disk::is_full) =>
            {
                Error::Unavailable(format!("the disk that holds {} is full", file.display()))
            }
            (_, error) => error,
        }
    }

    pub(super) fn is_on_this_machine(&self) -> bool {
        let Self::Mysql(server) = self else { return true };
        is_loopback(server.url.host_str().unwrap_or_default())
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Mysql(server) => {
                write!(
                    f,
                    "MySQL at {}",
                    &server.url[url::Position::BeforeHost..url::Position::AfterPath]
                )
            }
            Self::Sqlite(file) | Self::SqliteAlone(file) => {
                write!(f, "SQLite at {}", file.display())
            }
        }
    }
}
