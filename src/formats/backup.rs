//! The backup file: a gzipped tar of a manifest, the tables' rows as lines of JSON, and the media.
//! `docs/moving.md` describes it.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, bail, ensure};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};

pub const FORMAT: u32 = 1;
const MANIFEST: &str = "hotpress.json";
/// Comes last, so a file that has it is whole.
const END: &str = "end";
const MAX_ROWS_BYTES: u64 = 2 << 30;

/// Every value is text or null, and each engine turns it back into its column's type.
pub type Row = Vec<Option<String>>;

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    /// The latest day that the site had begun.
    pub day: i32,
    /// The site's change counter, which the rows' stamps come from.
    pub changes: i64,
    /// The highest ids ever given. Backups from before schema 0003 have none.
    #[serde(default)]
    pub last_article: i32,
    #[serde(default)]
    pub last_comment: i32,
    /// Each table's columns, in the order of its rows' values.
    pub tables: BTreeMap<String, Vec<String>>,
}

pub struct Writer<W: Write> {
    archive: tar::Builder<GzEncoder<W>>,
    pieces: usize,
}

impl<W: Write> Writer<W> {
    pub fn new(file: W, manifest: &Manifest) -> io::Result<Self> {
        let mut writer = Self {
            archive: tar::Builder::new(GzEncoder::new(file, Compression::new(2))),
            pieces: 0,
        };
        writer.add(MANIFEST, &serde_json::to_vec(manifest)?)?;
        Ok(writer)
    }

    pub fn rows(&mut self, table: &str, rows: &[Row]) -> io::Result<()> {
        let mut lines = Vec::new();
        for row in rows {
            serde_json::to_writer(&mut lines, row)?;
            lines.push(b'\n');
        }
        self.pieces += 1;
        self.add(&format!("rows/{table}/{}.jsonl", self.pieces), &lines)
    }

    pub fn media(&mut self, name: &Path, file: &mut std::fs::File) -> io::Result<()> {
        self.archive.append_file(Path::new("media").join(name), file)
    }

    pub fn finish(mut self) -> io::Result<W> {
        self.add(END, &[])?;
        self.archive.into_inner()?.finish()
    }

    fn add(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        header.set_mode(0o600);
        self.archive.append_data(&mut header, path, bytes)
    }
}

pub enum Piece<'a> {
    Rows {
        table: &'a str,
        columns: &'a [String],
        rows: Vec<Row>,
    },
    /// The path stays inside the media folder.
    Media(PathBuf, &'a mut dyn Read),
}

/// Hands over each piece. Only a return without error says that the file was whole and undamaged.
pub fn read(
    file: impl Read,
    mut take: impl FnMut(Piece) -> anyhow::Result<()>,
) -> anyhow::Result<Manifest> {
    const DAMAGED: &str = "the backup is damaged or cut short";
    let mut archive = tar::Archive::new(GzDecoder::new(file));
    let mut entries = archive.entries()?;
    let first = entries
        .next()
        .and_then(Result::ok)
        .filter(|entry| entry.path_bytes() == MANIFEST.as_bytes());
    let manifest: serde_json::Value =
        serde_json::from_reader(first.context("this is not a hotpress backup")?)
            .context(DAMAGED)?;
    ensure!(
        manifest["format"] == FORMAT,
        "the backup has format {}, from a newer hotpress than this one",
        manifest["format"]
    );
    let manifest: Manifest = serde_json::from_value(manifest).context(DAMAGED)?;

    let mut ended = false;
    for entry in entries {
        let mut entry = entry.context(DAMAGED)?;
        let path = entry.path().context(DAMAGED)?.into_owned();
        let is_plain = path.components().all(|part| matches!(part, Component::Normal(_)))
            && entry.header().entry_type().is_file();
        match path.iter().map(|part| part.to_str().unwrap_or_default()).collect::<Vec<_>>()[..] {
            [END] => ended = true,
            ["rows", table, _] if is_plain && entry.size() < MAX_ROWS_BYTES => {
                let columns = manifest.tables.get(table).context(DAMAGED)?;
                let rows = serde_json::Deserializer::from_reader(io::BufReader::new(&mut entry))
                    .into_iter();
                let rows: Vec<Row> = rows.collect::<Result<_, _>>().context(DAMAGED)?;
                ensure!(rows.iter().all(|row| row.len() == columns.len()), DAMAGED);
                take(Piece::Rows { table, columns, rows })?;
            }
            ["media", _, ..] if is_plain => {
                take(Piece::Media(path.iter().skip(1).collect(), &mut entry))?
            }
            _ => bail!("the backup holds {path:?}, which no backup should"),
        }
    }
    // The checksum comes after the archive.
    io::copy(&mut archive.into_inner(), &mut io::sink()).context(DAMAGED)?;
    ensure!(ended, DAMAGED);
    Ok(manifest)
}
