//! The schema and every query, each written once for MySQL and SQLite.

pub mod articles;
pub mod audit;
pub mod batches;
pub mod boosts;
pub mod checks;
pub mod comments;
mod connection;
mod deadline;
mod error;
pub mod feed_origins;
pub mod fortnights;
pub mod ledger;
mod literal;
mod location;
pub mod marks;
mod migrations;
mod mysql_url;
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
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use diesel::Connection as _;
use diesel::r2d2::{NopErrorHandler, Pool};
use jiff::Timestamp;
use parking_lot::Mutex;

pub use connection::Connection;
use connection::{Connector, PATIENT_LIMIT, STATEMENT_LIMIT};
pub use error::{Error, Result};
pub use location::Location;
use site::Counters;
use steps::Steps;

const POOL_SIZE: u32 = 8;
const POOL_WAIT: Duration = Duration::from_secs(2);
const TURN_WAIT: Duration = Duration::from_secs(5);

pub struct Db {
    location: Location,
    pool: Pool<Connector>,
    /// This process's writers queue here, so that they hold no connection while they wait.
    turn: Mutex<()>,
    /// Raising it retires every connection that is open.
    generation: Arc<AtomicU64>,
    last_write_failed: AtomicBool,
    /// The furthest that this process has seen the site get.
    reached: Mutex<Counters>,
}

impl Db {
    /// Connects and migrates. The first connection is made directly, because the pool would retry a
    /// wrong password in silence.
    pub fn open(location: Location) -> anyhow::Result<Self> {
        migrations::run(&location)?;
        Ok(Self::pooled(location, STATEMENT_LIMIT))
    }

    /// Opens a database that is only to be copied. SQLite needs room to share a file, so on a full disk
    /// it is read without that.
    pub fn open_to_copy(location: Location) -> anyhow::Result<Self> {
        Self::open(location.clone()).or_else(|error| match location {
            Location::Sqlite(file) => Self::open(Location::SqliteAlone(file)).map_err(|_| error),
            _ => Err(error),
        })
    }

    /// The same database, for work on whole tables, where a statement may take minutes.
    pub fn patient(&self) -> Self {
        Self::pooled(self.location.clone(), PATIENT_LIMIT)
    }

    fn pooled(location: Location, limit: Duration) -> Self {
        let generation = Arc::<AtomicU64>::default();
        let connector =
            Connector { location: location.clone(), limit, generation: generation.clone() };
        let pool = Pool::builder()
            .max_size(POOL_SIZE)
            .min_idle(Some(1))
            .connection_timeout(POOL_WAIT)
            .error_handler(Box::new(NopErrorHandler))
            .build_unchecked(connector);
        Self {
            location,
            pool,
            turn: Mutex::new(()),
            generation,
            last_write_failed: AtomicBool::new(false),
            reached: Mutex::default(),
        }
    }

    /// For queries that need not agree with each other.
    pub fn read<T, E: From<Error>>(
        &self,
        queries: impl FnOnce(&mut Connection) -> Result<T, E>,
    ) -> Result<T, E> {
        queries(&mut self.pool.get().map_err(Error::from)?.connection)
    }

    /// For queries that must all see the same moment.
    pub fn snapshot<T, E: From<Error>>(
        &self,
        queries: impl FnOnce(&mut Connection) -> Result<T, E>,
    ) -> Result<T, E> {
        self.transaction(|connection| queries(connection).map_err(Abort::Asked))
            .map_err(Abort::into_error)
    }

    fn transaction<T, E>(
        &self,
        queries: impl FnOnce(&mut Connection) -> Result<T, Abort<E>>,
    ) -> Result<T, Abort<E>> {
        self.read(|connection| connection.transaction(queries))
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
        let reached = *self.reached.lock();
        let outcome = self.transaction(|connection| {
            let site = site::advance(connection)?;
            let change = &mut Change { connection, site, steps };
            if change.stamp() <= reached.changes {
                tracing::warn!("{} has gone back to an earlier state", self.location);
                site::begin_anew(change, reached)?;
            }
            Ok((queries(change).map_err(Abort::Asked)?, change.site.counters()))
        });
        match outcome {
            Ok((value, counters)) => {
                self.last_write_failed.store(false, Ordering::Relaxed);
                self.note_reached(counters);
                Ok(value)
            }
            Err(Abort::Failed(error)) => Err(self.note_failed_write(error).into()),
            Err(Abort::Asked(error)) => Err(error),
        }
    }

    /// The site's row. If the counter has gone back, as when an older dump is loaded, the site first
    /// gets a new code.
    pub fn site(&self) -> Result<site::Site> {
        let reached = self.reached.lock().changes;
        let mut site = self.read(site::get)?;
        if site.changes < reached {
            site = self.write(|change| site::get(change))?;
        }
        self.note_reached(site.counters());
        Ok(site)
    }

    /// Fails unless the database takes writes. While all is well it changes nothing.
    pub fn check_writable(&self) -> Result<()> {
        if self.last_write_failed.load(Ordering::Relaxed) {
            return self.write(|_| Ok(()));
        }
        self.read(checks::not_read_only).map_err(|error| self.note_failed_write(error))
    }

    fn note_reached(&self, counters: Counters) {
        let mut reached = self.reached.lock();
        if counters.changes > reached.changes {
            *reached = counters;
        }
    }

    /// After a failover the open connections lead to a server that is now read-only, and new ones to
    /// its successor.
    fn note_failed_write(&self, error: Error) -> Error {
        self.last_write_failed.store(true, Ordering::Relaxed);
        if matches!((&self.location, &error), (Location::Mysql(_), Error::Unavailable(_))) {
            self.generation.fetch_add(1, Ordering::Relaxed);
        }
        self.location.explain(error)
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
    Failed(Error),
}

impl<E: From<Error>> Abort<E> {
    fn into_error(self) -> E {
        match self {
            Self::Asked(error) => error,
            Self::Failed(error) => error.into(),
        }
    }
}

impl<E> From<Error> for Abort<E> {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl<E> From<diesel::result::Error> for Abort<E> {
    fn from(error: diesel::result::Error) -> Self {
        Self::Failed(error.into())
    }
}

fn moment(seconds: i64) -> Timestamp {
    Timestamp::from_second(seconds).unwrap_or_default()
}

/// A stored name of one of the domain's choices.
fn choice<T: FromStr<Err: std::fmt::Display>>(name: &str) -> Result<T> {
    name.parse().map_err(|error: T::Err| Error::Query(error.to_string()))
}
