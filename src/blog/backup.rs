//! Everything in one file, and back again, into either database.

use std::fs::{self, File};
use std::io::{BufReader, BufWriter};
use std::path::Path;

use anyhow::{Context, ensure};

use super::{Blog, Stores};
use crate::db::site::Counters;
use crate::db::{self, tables};
use crate::domain::day::Day;
use crate::domain::html::Html;
use crate::formats::backup::{self, Manifest, Piece, Row, Writer};
use crate::scoreboard::Redis;
use crate::system::temporary;

impl Blog {
    /// The rows are those of one moment. The file is its owner's alone, and appears only when it is whole.
    pub fn back_up(&self, path: &Path) -> anyhow::Result<()> {
        let folder =
            path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        temporary::sweep(folder);
        let file = temporary::create_in(folder, temporary::PRIVATE)
            .with_context(|| format!("cannot write in {}", folder.display()))?;
        let mut writer = self.db.patient().snapshot(|connection| {
            let site = db::site::get(connection)?;
            let names = tables::all().map(|table| {
                (table.name.into(), table.columns.iter().map(|column| column.0.into()).collect())
            });
            let manifest = Manifest {
                format: backup::FORMAT,
                day: site.day().0,
                changes: site.changes,
                last_article: site.last_article,
                last_comment: site.last_comment,
                tables: names.collect(),
            };
            let mut writer = Writer::new(BufWriter::new(file.as_file()), &manifest)?;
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
                Piece::Rows { table, columns, mut rows } => {
                    sanitise(table, columns, &mut rows);
                    Ok(tables::fill(change, table, columns, rows)?)
                }
                Piece::Media(name, content) => Ok(self.media.store(&name, content)?),
            })?;
            let Manifest { changes, last_article, last_comment, day, .. } = manifest;
            db::site::begin_anew(change, Counters { changes, last_article, last_comment })?;
            Ok(db::site::begin_day(change, Day(day))?)
        })?;

        // The site has a new code, so these could never be taken for its own. They only take up room.
        redis.inspect(Redis::forget);
        drop(fs::remove_dir_all(stores.search_folder()));
        Ok(())
    }
}

/// A backup's HTML is shown until a server has rendered the texts again, and anyone can have made it.
fn sanitise(table: &str, columns: &[String], rows: &mut [Row]) {
    for (at, column) in columns.iter().enumerate() {
        let sanitise = match (table, column.as_str()) {
            ("renderings", "html" | "outline") => Html::sanitise,
            ("comments", "html") => Html::sanitise_comment,
            _ => continue,
        };
        for html in rows.iter_mut().filter_map(|row| row[at].as_mut()) {
            *html = sanitise(html).to_string();
        }
    }
}
