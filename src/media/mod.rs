//! Uploaded files, in a folder that nodes share. A file is named by its content and never changes.

mod decode;
mod encode;
mod jpeg;
mod metadata;
mod rows;
mod upload;

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};

pub use self::upload::Upload;
use crate::domain::image::Image;
use crate::domain::refusal::Refusal;
use crate::domain::slug::{self, Slug};
use crate::system::spool::Spool;
use crate::system::temporary;
use tempfile::NamedTempFile;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("cannot write to the media folder")]
    Disk(#[from] io::Error),
}

/// Whatever a decoder says, the person is told the same.
fn unreadable<Cause>(_: Cause) -> Error {
    Refusal::new(|t| t.not_an_image).into()
}

fn digest(content: impl Read) -> io::Result<[u8; 32]> {
    let (mut digest, mut reader) = (Sha256::new(), BufReader::with_capacity(64 << 10, content));
    while let piece @ [_, ..] = reader.fill_buf()? {
        digest.update(piece);
        let length = piece.len();
        reader.consume(length);
    }
    Ok(digest.finalize().into())
}

pub struct Media {
    folder: PathBuf,
}

impl Media {
    pub fn open(folder: PathBuf) -> io::Result<Self> {
        fs::create_dir_all(&folder)?;
        Ok(Self { folder })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Stores an image and its narrower copies.
    pub fn add_image(&self, upload: &Upload) -> Result<Image, Error> {
        let (image, files) = upload.prepare(&self.folder)?;
        for (name, file) in files {
            self.keep(file, Path::new(&name))?;
        }
        Ok(image)
    }

    /// Stores any file that an import brings, and returns its address. An image is treated as an
    /// upload is, and anything else is copied.
    pub fn add_file(&self, source: &Path) -> Result<String, Error> {
        let upload = Upload::inspect(Spool::try_from(File::open(source)?)?);
        match upload.and_then(|upload| self.add_image(&upload)) {
            Err(Error::Refused(_)) => {}
            stored => return Ok(stored?.path()),
        }
        let [stem, extension] = [source.file_stem(), source.extension()]
            .map(|part| Slug::of(&part.unwrap_or_default().to_string_lossy()));
        let name = format!(
            "{}-{}.{}",
            hex::encode(&digest(File::open(source)?)?[..8]),
            stem.as_str(),
            extension.as_str()
        );
        self.store(Path::new(&name), &mut File::open(source)?)?;
        Ok(format!("/media/{}", slug::encode(&name)))
    }

    /// The file appears whole or not at all.
    pub fn store(&self, name: &Path, content: &mut dyn Read) -> Result<(), Error> {
        let mut file = temporary::create_in(&self.folder, temporary::SHARED)?;
        io::copy(content, &mut file)?;
        Ok(self.keep(file, name)?)
    }

    fn keep(&self, file: NamedTempFile, name: &Path) -> io::Result<()> {
        let path = self.folder.join(name);
        file.as_file().sync_all()?;
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        Ok(file.persist(path).map(drop)?)
    }

    /// Every file's path within the folder.
    pub fn files(&self) -> io::Result<Vec<PathBuf>> {
        let visible = |entry: &DirEntry| {
            entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
        };
        let mut files = Vec::new();
        for entry in
            WalkDir::new(&self.folder).sort_by_file_name().into_iter().filter_entry(visible)
        {
            let entry = entry?;
            files.extend(
                entry
                    .path()
                    .strip_prefix(&self.folder)
                    .ok()
                    .filter(|_| entry.file_type().is_file())
                    .map(PathBuf::from),
            );
        }
        Ok(files)
    }
}
