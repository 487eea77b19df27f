//! The schema and every query, each written once for MySQL and SQLite.

pub mod articles;
pub mod audit;
pub mod batches;
pub mod boosts;
pub mod comments;
mod connection;
mod deadline;
pub mod fortnights;
pub mod ledger;
mod literal;
mod location;
pub mod marks;
mod migrations;
pub mod old_addresses;
pub mod referrers;
pub mod revisions;
pub mod scan;
mod schema;
pub mod settings;
pub mod sign_ins;
pub mod site;
mod steps;
pub mod tables;
pub mod texts;
mod upsert;
pub mod users;

use std::ops::{Deref, DerefMut};
use std::str::FromStr;
use std::time::Duration;

use diesel::Connection as _;
use diesel::r2d2::{NopErrorHandler, Pool, PoolError};
use diesel::result::DatabaseErrorKind;
use jiff::Timestamp;
use parking_lot::Mutex;

pub use connection::Connection;
use connection::{Connector, PATIENT_LIMIT, STATEMENT_LIMIT};
pub use location::Location;
use steps::Steps;

const POOL_SIZE: u32 = 8;
const POOL_WAIT: Duration = Duration::from_secs(2);
const TURN_WAIT: Duration = Duration::from_secs(5);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// It may well work later.
    #[error("the database is unavailable: {0}")]
    Unavailable(String),
    #[error("a query failed: {0}")]
    Query(String),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

pub struct Db {
    location: Location,
    pool: Pool<Connector>,
    /// This process's writers queue here, so that they hold no connection while they wait.
    turn: Mutex<()>,
}

impl Db {
    /// Connects and migrates. The first connection is made directly, because the pool would retry a
    /// wrong password in silence.
    pub fn open(location: Location) -> anyhow::Result<Self> {
        migrations::run(&location)?;
        Ok(Self::pooled(location, STATEMENT_LIMIT))
    }

    /// The same database, for work on whole tables, where a statement may take minutes.
    pub fn patient(&self) -> Self {
        Self::pooled(self.location.clone(), PATIENT_LIMIT)
    }

    fn pooled(location: Location, limit: Duration) -> Self {
        let pool = Pool::builder()
            .max_size(POOL_SIZE)
            .min_idle(Some(1))
            .connection_timeout(POOL_WAIT)
            .error_handler(Box::new(NopErrorHandler))
            .build_unchecked(Connector { location: location.clone(), limit });
        Self { location, pool, turn: Mutex::new(()) }
    }

    /// For queries that need not agree with each other.
    pub fn read<T, E: From<Error>>(
        &self,
        queries: impl FnOnce(&mut Connection) -> Result<T, E>,
    ) -> Result<T, E> {
        queries(&mut *self.pool.get().map_err(Error::from)?)
    }

    /// For queries that must all see the same moment.
    pub fn snapshot<T, E: From<Error>>(
        &self,
        queries: impl FnOnce(&mut Connection) -> Result<T, E>,
    ) -> Result<T, E> {
        self.read(|connection| {
            let outcome = connection.transaction(|inner| queries(inner).map_err(Abort::Asked));
            outcome.map_err(|abort| match abort {
                Abort::Asked(error) => error,
                Abort::Failed(error) => Error::from(error).into(),
            })
        })
    }

    /// Makes one change, wholly or not at all.
    ///
    /// Every change starts by advancing the site's change counter, which locks its row. So changes
    /// happen one at a time and in the counter's order, on either engine and across nodes: none can
    /// deadlock, and what one reads stays true until it commits.
    pub fn write<T, E: From<Error>>(
        &self,
        queries: impl FnOnce(&mut Change) -> Result<T, E>,
    ) -> Result<T, E> {
        let steps = Steps::from_now(&self.location);
        let busy = || Error::Unavailable("other writes are taking too long".into());
        let _turn = self.turn.try_lock_for(TURN_WAIT).ok_or_else(busy)?;
        self.snapshot(|connection| {
            let site = site::advance(connection)?;
            queries(&mut Change { connection, site, steps })
        })
    }
}

/// A write in progress.
pub struct Change<'a> {
    connection: &'a mut Connection,
    site: site::Site,
    steps: Steps,
}

impl Change<'_> {
    /// Rows are stamped with this, and other nodes ask for those with a stamp they have not seen.
    fn stamp(&self) -> i64 {
        self.site.changes
    }
}

impl Deref for Change<'_> {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        self.connection
    }
}

impl DerefMut for Change<'_> {
    fn deref_mut(&mut self) -> &mut Connection {
        self.connection
    }
}

/// Why a transaction was rolled back, which keeps Diesel's error type out of callers' sight.
enum Abort<E> {
    Asked(E),
    Failed(diesel::result::Error),
}

impl<E> From<diesel::result::Error> for Abort<E> {
    fn from(error: diesel::result::Error) -> Self {
        Self::Failed(error)
    }
}

impl From<diesel::result::Error> for Error {
    fn from(error: diesel::result::Error) -> Self {
        use DatabaseErrorKind::{NotNullViolation, UniqueViolation};
        use diesel::result::Error::*;
        match error {
            DatabaseError(UniqueViolation | NotNullViolation, _) => Self::Query(error.to_string()),
            DatabaseError(..) | RollbackErrorOnCommit { .. } | BrokenTransactionManager => {
                Self::Unavailable(error.to_string())
            }
            _ => Self::Query(error.to_string()),
        }
    }
}

impl From<PoolError> for Error {
    fn from(error: PoolError) -> Self {
        Self::Unavailable(error.to_string())
    }
}

fn moment(seconds: i64) -> Timestamp {
    Timestamp::from_second(seconds).unwrap_or_default()
}

/// A stored name of one of the domain's choices.
fn choice<T: FromStr<Err: std::fmt::Display>>(name: &str) -> Result<T> {
    name.parse().map_err(|error: T::Err| Error::Query(error.to_string()))
}

/// The id that the row just inserted into `$table` was given. No other write can have come between.
macro_rules! newest_id {
    ($table:ident, $change:expr) => {
        $table::table.select($table::id).order($table::id.desc()).first::<i32>(&mut **$change)
    };
}
use newest_id;
