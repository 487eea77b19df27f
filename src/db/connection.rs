//! One synchronous connection type for both engines, and how the pool makes one.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use diesel::ConnectionError::BadConnection;
use diesel::connection::{SimpleConnection, TransactionManager};
use diesel::r2d2::ManageConnection;
use diesel::{ConnectionResult, SqliteConnection};
use diesel_async::async_connection_wrapper::AsyncConnectionWrapper;
use diesel_async::sync_connection_wrapper::SyncConnectionWrapper;
use diesel_async::{AsyncConnection, AsyncMysqlConnection};
use url::Url;

use super::deadline::Deadline;
use super::mysql_url::MysqlOptions;
use super::{Error, Location, Result};

const CONNECT_LIMIT: Duration = Duration::from_secs(5);
pub(super) const STATEMENT_LIMIT: Duration = Duration::from_secs(5);
pub(super) const PATIENT_LIMIT: Duration = Duration::from_secs(3600);
/// A node that vanishes in mid-write holds the others up until MySQL drops its idle connection.
const IDLE_LIMIT: Duration = Duration::from_secs(60);
/// A server that is well answers a ping at once, so a frozen one is found out before a statement waits for it.
const PING_LIMIT: Duration = Duration::from_secs(1);

/// Whatever the server's defaults: nothing is cut short or made up in silence, a transaction sees
/// one moment, and a write gives up waiting for a lock before its caller gives up on it.
const MYSQL_SETUP: &str = "SET SESSION sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION', \
    autocommit = 1, innodb_lock_wait_timeout = 4, group_concat_max_len = 1073741824; \
    SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ";
const SQLITE_SETUP: &str =
    "PRAGMA busy_timeout = 4000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL";

type AsyncSqliteConnection = SyncConnectionWrapper<SqliteConnection>;

/// The asynchronous MySQL driver is pure Rust, so the build needs no client library.
#[derive(diesel::MultiConnection)]
#[diesel_async]
pub enum Engine {
    Mysql(AsyncMysqlConnection),
    Sqlite(AsyncSqliteConnection),
}

pub type Connection = AsyncConnectionWrapper<Engine, Deadline>;

pub(super) fn is_mysql(connection: &Connection) -> bool {
    matches!(**connection, Engine::Mysql(_))
}

impl Location {
    /// Opens a connection on which each statement may take up to `limit`.
    pub(super) fn connect_with(&self, limit: Duration) -> Result<Connection> {
        let establish = async {
            match self {
                Self::Mysql(server) => connect_to_mysql(&server.driver).await.map(Engine::Mysql),
                Self::Sqlite(file) => open_sqlite(&file.to_string_lossy()).await,
                Self::SqliteAlone(file) => open_sqlite(&immutable(file)?).await,
            }
        };
        let mut connection = Deadline::wrap(establish, CONNECT_LIMIT, limit)?;
        if is_mysql(&connection) {
            // A restore's transaction stands idle while the media are unpacked.
            let idle = limit.max(IDLE_LIMIT).as_secs();
            connection
                .batch_execute(&format!("{MYSQL_SETUP}; SET SESSION wait_timeout = {idle}"))?;
        } else if let Self::Sqlite(_) = self {
            connection.batch_execute(SQLITE_SETUP).map_err(|error| self.explain(error.into()))?;
        }
        Ok(connection)
    }
}

async fn connect_to_mysql(driver: &MysqlOptions) -> ConnectionResult<AsyncMysqlConnection> {
    use mysql_async::{Conn, DriverError, Error, OptsBuilder};
    let connection = match Conn::new(driver.options.clone()).await {
        Err(Error::Driver(DriverError::NoClientSslFlagFromServer)) if driver.tls_is_optional => {
            Conn::new(OptsBuilder::from_opts(driver.options.clone()).ssl_opts(None)).await
        }
        Err(Error::Io(error)) if error.to_string().contains("not valid for name") => {
            match driver.under_any_name() {
                Some(options) => Conn::new(options).await,
                None => Err(error.into()),
            }
        }
        outcome => outcome,
    };
    AsyncMysqlConnection::try_from(connection.map_err(|error| BadConnection(error.to_string()))?)
        .await
}

async fn open_sqlite(name: &str) -> ConnectionResult<Engine> {
    AsyncSqliteConnection::establish(name).await.map(Engine::Sqlite)
}

/// The name under which SQLite reads a file with no lock and no log. A log that holds changes rules it out.
fn immutable(file: &Path) -> ConnectionResult<String> {
    let has_log = file.with_extension("sqlite-wal").metadata().is_ok_and(|log| log.len() > 0);
    let url = std::path::absolute(file).ok().and_then(|file| Url::from_file_path(file).ok());
    let name = url.filter(|_| !has_log).map(|url| format!("file:{}?immutable=1", url.path()));
    name.ok_or_else(|| BadConnection("the file is in use".into()))
}

pub(super) struct Connector {
    pub location: Location,
    pub limit: Duration,
    pub generation: Arc<AtomicU64>,
}

pub(super) struct Pooled {
    pub connection: Connection,
    generation: u64,
}

impl ManageConnection for Connector {
    type Connection = Pooled;
    type Error = Error;

    fn connect(&self) -> Result<Pooled> {
        let generation = self.generation.load(Ordering::Relaxed);
        // A panic here would cost the pool that connection's place for good.
        let connection = catch_unwind(AssertUnwindSafe(|| self.location.connect_with(self.limit)));
        let connection =
            connection.map_err(|_| Error::Unavailable("connecting panicked".into()))??;
        Ok(Pooled { connection, generation })
    }

    /// A statement that passes its limit ends its connection, on either engine.
    fn is_valid(&self, pooled: &mut Pooled) -> Result<()> {
        if pooled.generation != self.generation.load(Ordering::Relaxed) {
            return Err(Error::Unavailable("the connection is from before a failed write".into()));
        }
        Ok(Deadline::hurry(PING_LIMIT, || pooled.connection.batch_execute("SELECT 1"))?)
    }

    fn has_broken(&self, pooled: &mut Pooled) -> bool {
        type Transactions = <Connection as diesel::Connection>::TransactionManager;
        std::thread::panicking()
            || Transactions::is_broken_transaction_manager(&mut pooled.connection)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::db::Db;

    #[test]
    fn a_slow_statement_fails_none_after_it() {
        let folder = tempfile::tempdir().unwrap();
        let location = Location::new(None, folder.path()).unwrap();
        let db = Db::pooled(location, Duration::from_millis(250));
        let run = |sql| db.read(|connection| Result::<()>::Ok(connection.batch_execute(sql)?));
        drop(run(
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000000) \
            SELECT COUNT(*) FROM n",
        ));
        for _ in 0..3 {
            run("SELECT 1").unwrap();
        }
    }
}
