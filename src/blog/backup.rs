//! Everything in one file, and back again, into either database.

use std::fs::{self, File};
use std::io::{BufReader, BufWriter};
use std::path::Path;

use anyhow::{Context, ensure};

use super::{Blog, Stores};
use crate::db::{self, tables};
use crate::domain::day::Day;
use crate::formats::backup::{self, Manifest, Piece, Writer};
use crate::scoreboard::Redis;

impl Blog {
    /// The rows are those of one moment. The file is its owner's alone, and appears only when it is whole.
    pub fn back_up(&self, path: &Path) -> anyhow::Result<()> {
        let folder =
            path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let file = tempfile::NamedTempFile::new_in(folder)
            .with_context(|| format!("cannot write in {}", folder.display()))?;
        let mut writer = self.db.patient().snapshot(|connection| {
            let site = db::site::get(connection)?;
            let names = tables::all().map(|table| {
                (table.name.into(), table.columns.iter().map(|column| column.0.into()).collect())
            });
            let mut writer = Writer::new(
                BufWriter::new(file.as_file()),
                &Manifest::new(site.day().0, site.changes, names.collect()),
            )?;
            for table in tables::all() {
                tables::dump(connection, table, |rows| {
                    anyhow::Ok(writer.rows(table.name, &rows)?)
                })?;
            }
            anyhow::Ok(writer)
        })?;
        // A file is stored before any text names it, and never changes, so these cover that moment.
        for name in self.media.files()? {
            writer.media(&name, &mut File::open(self.media.folder().join(&name))?)?;
        }
        writer.finish()?.into_inner().map_err(|error| error.into_error())?.sync_all()?;
        file.persist(path).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(())
    }

    /// Reads the whole file before it changes anything, and then replaces every row in one transaction.
    pub fn restore(&self, stores: &Stores, path: &Path, force: bool) -> anyhow::Result<()> {
        let _no_server =
            super::opening::lock(&stores.data).context("stop the server before a restore")?;
        let open = || {
            File::open(path)
                .map(BufReader::new)
                .with_context(|| format!("cannot read {}", path.display()))
        };
        let manifest = backup::read(open()?, |_| Ok(()))?;
        for (table, columns) in &manifest.tables {
            ensure!(
                tables::knows(table, columns),
                "the backup's table {table} is from a newer hotpress than this one"
            );
        }
        let old = self.db.read(db::site::get)?;
        let redis =
            stores.redis_url.as_deref().map(|url| Redis::open(url, &old.code)).transpose()?;

        self.db.patient().write(|change| {
            let is_empty = db::users::all(change)?.is_empty()
                && db::articles::changed_since(change, 0)?.is_empty();
            ensure!(is_empty || force, "this blog is not empty; --force replaces it");
            tables::clear(change)?;
            backup::read(open()?, |piece| match piece {
                Piece::Rows { table, columns, rows } => {
                    Ok(tables::fill(change, table, columns, rows)?)
                }
                Piece::Media(name, content) => Ok(self.media.store(&name, content)?),
            })?;
            Ok(db::site::begin_anew(change, manifest.changes, Day(manifest.day))?)
        })?;

        // The site has a new code, so these could never be taken for its own. They only take up room.
        redis.inspect(Redis::forget);
        drop(fs::remove_dir_all(stores.search_folder()));
        Ok(())
    }
}
