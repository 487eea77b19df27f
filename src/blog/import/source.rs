//! Recognising what is to be imported, by its content.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::Context;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{Run, folder};
use crate::blog::{Error, Result};
use crate::domain::arrival::MAX_GIB;
use crate::domain::refusal::Refusal;
use crate::formats::import::{ghost, wordpress};

const SNIFFED_BYTES: u64 = 64 << 10;

pub(super) fn read(run: &mut Run) -> Result<()> {
    let path = &run.import.path;
    let about = path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
    if about.len() > MAX_GIB << 30 {
        return Err(Error::TooLarge(Refusal::new(|t| t.import_too_large).with(MAX_GIB)));
    }
    let name = run.import.uploaded_as.as_deref().map_or(path.as_path(), Path::new);
    if about.is_dir() || folder::is_markdown(name) {
        return folder::read(run);
    }
    // A fault in the file is the file's, and one in storing is ours.
    read_export(run, path).map_err(|error| match error.downcast::<Error>() {
        Ok(error) => error,
        Err(error) => error.downcast::<Refusal>().map_or_else(Error::Broken, Error::Refused),
    })
}

fn read_export(run: &mut Run, path: &Path) -> anyhow::Result<()> {
    let start = String::from_utf8_lossy(&read_start(path)?).into_owned();
    if start.trim_start().starts_with('{') {
        let export = ghost::Export::survey(open(path)?)?;
        let mut done = 0;
        return export.read(open(path)?, |arrival| {
            done += 1;
            (run.progress)(done, export.posts);
            Ok(run.take(arrival, &[])?)
        });
    }
    if !start.contains("wordpress.org/export") && !start.contains("<wp:") {
        return Err(Refusal::new(|t| t.import_unknown).into());
    }
    let (export, zone) =
        (wordpress::Export::survey(open(path)?)?, run.blog.settings().timezone.clone());
    let mut done = 0;
    export.read(open(path)?, &zone, |arrival| {
        done += 1;
        (run.progress)(done, export.items);
        Ok(arrival.map_or(Ok(()), |arrival| run.take(arrival, &[]))?)
    })
}

fn read_start(path: &Path) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    open(path)?.take(SNIFFED_BYTES).read_to_end(&mut start)?;
    Ok(start)
}

/// Old databases leave stray bytes in exports. Each becomes U+FFFD, and its post is noted.
fn open(path: &Path) -> io::Result<impl BufRead + use<>> {
    let mut decoding = DecodeReaderBytesBuilder::new();
    Ok(BufReader::new(
        decoding.encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(File::open(path)?),
    ))
}
