//! Bringing the schema up to date, safely even when several processes start at once.

use std::fs::File;

use anyhow::{Context, anyhow, bail, ensure};
use diesel::dsl::sql;
use diesel::migration::{Migration, MigrationSource};
use diesel::prelude::*;
use diesel::sql_types::BigInt;
use diesel_migrations::{EmbeddedMigrations, MigrationHarness, embed_migrations};

use super::connection::{MultiBackend, PATIENT_LIMIT};
use super::{Location, site};

const MYSQL: EmbeddedMigrations = embed_migrations!("migrations/mysql");
const SQLITE: EmbeddedMigrations = embed_migrations!("migrations/sqlite");

pub(super) fn run(location: &Location) -> anyhow::Result<()> {
    // Either lock ends with the process, however that ends.
    let _file_lock = match location {
        Location::Sqlite(file) => {
            let lock = File::create(file.with_extension("lock")).and_then(|f| f.lock().map(|()| f));
            Some(lock.with_context(|| format!("cannot write beside {}", file.display()))?)
        }
        Location::Mysql(_) | Location::SqliteAlone(_) => None,
    };
    let connection = location.connect_with(PATIENT_LIMIT);
    let connection = &mut connection.with_context(|| format!("cannot open {location}"))?;
    let source = match location {
        Location::Sqlite(_) | Location::SqliteAlone(_) => SQLITE,
        Location::Mysql(_) => {
            let lock = sql::<BigInt>("GET_LOCK(LEFT(CONCAT('hotpress.', DATABASE()), 64), 3000)");
            let locked: i64 = diesel::select(lock).get_result(connection)?;
            ensure!(locked == 1, "another process is still migrating {location}");
            MYSQL
        }
    };

    let failed = |error| anyhow!("cannot migrate {location}: {error}");
    let known: Vec<Box<dyn Migration<MultiBackend>>> = source.migrations().map_err(failed)?;
    for version in connection.applied_migrations().map_err(failed)? {
        if !known.iter().any(|migration| migration.name().version() == version) {
            bail!("{location} has schema {version}, from a newer hotpress than this one");
        }
    }
    connection.run_pending_migrations(source).map_err(failed)?;
    Ok(site::found(connection)?)
}
