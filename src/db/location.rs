//! Where the database is.

use std::fmt;
use std::net::IpAddr;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use url::Url;

#[derive(Clone)]
pub enum Location {
    Mysql(Url),
    Sqlite(PathBuf),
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
        // Otherwise the driver leaves the given port for whatever socket the server says it has.
        if !url.query_pairs().any(|(name, _)| name == "prefer_socket") {
            url.query_pairs_mut().append_pair("prefer_socket", "false");
        }
        Ok(Self::Mysql(url))
    }

    pub(super) fn is_on_this_machine(&self) -> bool {
        let Self::Mysql(url) = self else { return true };
        let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
        host.eq_ignore_ascii_case("localhost")
            || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Mysql(url) => {
                write!(f, "MySQL at {}", &url[url::Position::BeforeHost..url::Position::AfterPath])
            }
            Self::Sqlite(file) => write!(f, "SQLite at {}", file.display()),
        }
    }
}
