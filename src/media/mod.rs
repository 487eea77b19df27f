//! Uploaded files, in a folder that nodes share. A file is named by its content and never changes.

mod picture;

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};

use crate::domain::image::{Image, MAX_MIB};
use crate::domain::refusal::Refusal;
use crate::domain::slug::{self, Slug};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("cannot write to the media folder")]
    Disk(#[from] io::Error),
}

pub struct Media {
    folder: PathBuf,
    /// A decoded image can take hundreds of megabytes, so there is one at a time.
    turn: Mutex<()>,
}

impl Media {
    pub fn open(folder: PathBuf) -> io::Result<Self> {
        fs::create_dir_all(&folder)?;
        Ok(Self { folder, turn: Mutex::new(()) })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Stores an image and its narrower copies.
    pub fn add_image(&self, bytes: &[u8]) -> Result<Image, Error> {
        let _turn = self.turn.lock();
        let (image, files) = picture::prepare(bytes)?;
        for (name, bytes) in files {
            self.store(Path::new(&name), &mut &bytes[..])?;
        }
        Ok(image)
    }

    /// Stores any file that an import brings, and returns its address. An image is treated as an
    /// upload is, and anything else is copied.
    pub fn add_file(&self, source: &Path) -> Result<String, Error> {
        if source.metadata()?.len() <= (MAX_MIB as u64) << 20 {
            match self.add_image(&fs::read(source)?) {
                Err(Error::Refused(_)) => {}
                stored => return Ok(stored?.path()),
            }
        }
        let (mut digest, mut reader) = (Sha256::new(), BufReader::new(File::open(source)?));
        while let piece @ [_, ..] = reader.fill_buf()? {
            digest.update(piece);
            let length = piece.len();
            reader.consume(length);
        }
        let [stem, extension] = [source.file_stem(), source.extension()]
            .map(|part| Slug::of(&part.unwrap_or_default().to_string_lossy()));
        let name = format!(
            "{}-{}.{}",
            hex::encode(&digest.finalize()[..8]),
            stem.as_str(),
            extension.as_str()
        );
        self.store(Path::new(&name), &mut File::open(source)?)?;
        Ok(format!("/media/{}", slug::encode(&name)))
    }

    /// The file appears whole or not at all.
    pub fn store(&self, name: &Path, content: &mut dyn Read) -> Result<(), Error> {
        let (hidden, path) =
            (self.folder.join(format!(".{:x}", rand::random::<u64>())), self.folder.join(name));
        let mut write = || {
            let mut file = File::create(&hidden)?;
            io::copy(content, &mut file)?;
            file.sync_all()?;
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::rename(&hidden, &path)
        };
        Ok(write().inspect_err(|_| drop(fs::remove_file(&hidden)))?)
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
