//! Telling an outage, which will pass, from a statement that would fail again.

use diesel::r2d2::PoolError;
use diesel::result::{DatabaseErrorInformation, DatabaseErrorKind};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// It may well work later.
    #[error("the database is unavailable: {0}")]
    Unavailable(String),
    #[error("a query failed: {0}")]
    Query(String),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The classes of SQLSTATE that blame the statement, its data or the schema.
const FAULTY_STATEMENT: [&str; 6] = ["21", "22", "23", "42", "44", "45"];
/// SQLite and the MySQL driver give no SQLSTATE, only words.
const OUTAGES: [&str; 10] = [
    "is locked",
    "locking protocol",
    "disk I/O error",
    "disk is full",
    "readonly database",
    "unable to open",
    "out of memory",
    "Input/output error",
    "Driver error",
    "Other error",
];

fn is_outage(kind: DatabaseErrorKind, about: &dyn DatabaseErrorInformation) -> bool {
    use DatabaseErrorKind::{ClosedConnection, UnableToSendCommand};
    match about.sqlstate() {
        Some(state) => !FAULTY_STATEMENT.iter().any(|class| state.to_string().starts_with(class)),
        None if matches!(kind, ClosedConnection | UnableToSendCommand) => true,
        None => OUTAGES.iter().any(|words| about.message().contains(words)),
    }
}

impl From<diesel::result::Error> for Error {
    fn from(error: diesel::result::Error) -> Self {
        use diesel::result::Error::*;
        let will_pass = match &error {
            DatabaseError(kind, about) => is_outage(*kind, about.as_ref()),
            RollbackErrorOnCommit { .. } | BrokenTransactionManager => true,
            _ => false,
        };
        if will_pass {
            Self::Unavailable(error.to_string())
        } else {
            Self::Query(error.to_string())
        }
    }
}

impl From<PoolError> for Error {
    fn from(error: PoolError) -> Self {
        Self::Unavailable(error.to_string())
    }
}
