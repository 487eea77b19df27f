//! Bytes that wait on disk and not in memory: a long request, or a long page.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::os::unix::fs::FileExt;
use std::path::Path;

/// Its start is in a file that has no name, and its end in memory. On a full disk all of it stays in
/// memory, so that a text can still be given back.
#[derive(Default)]
pub struct Spool {
    file: Option<File>,
    in_file: usize,
    in_memory: Vec<u8>,
}

impl Spool {
    pub fn length(&self) -> usize {
        self.in_file + self.in_memory.len()
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.in_memory.extend_from_slice(bytes);
    }

    /// Moves what is in memory to the disk, if there is room.
    pub fn spill(&mut self, folder: &Path) {
        if self.file.is_none() {
            self.file = tempfile::tempfile_in(folder).ok();
        }
        if let Some(file) = &self.file
            && file.write_all_at(&self.in_memory, self.in_file as u64).is_ok()
        {
            self.in_file += std::mem::take(&mut self.in_memory).len();
        }
    }

    /// Reads some bytes from `offset`, and none at the end.
    pub fn read_at(&self, buffer: &mut [u8], offset: usize) -> io::Result<usize> {
        match &self.file {
            Some(file) if offset < self.in_file => {
                let wanted = buffer.len().min(self.in_file - offset);
                file.read_at(&mut buffer[..wanted], offset as u64)
            }
            _ => self.in_memory.get(offset - self.in_file..).unwrap_or_default().read(buffer),
        }
    }

    pub fn reader(&self) -> Reader<'_> {
        Reader { spool: self, offset: 0 }
    }
}

impl From<Vec<u8>> for Spool {
    fn from(in_memory: Vec<u8>) -> Self {
        Self { in_memory, ..Self::default() }
    }
}

impl TryFrom<File> for Spool {
    type Error = io::Error;

    fn try_from(file: File) -> io::Result<Self> {
        Ok(Self {
            in_file: file.metadata()?.len() as usize,
            file: Some(file),
            in_memory: Vec::new(),
        })
    }
}

pub struct Reader<'a> {
    spool: &'a Spool,
    offset: usize,
}

impl Read for Reader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.spool.read_at(buffer, self.offset)?;
        self.offset += read;
        Ok(read)
    }
}

impl Seek for Reader<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let offset = match to {
            SeekFrom::Start(offset) => Some(offset as usize),
            SeekFrom::Current(step) => self.offset.checked_add_signed(step as isize),
            SeekFrom::End(step) => self.spool.length().checked_add_signed(step as isize),
        };
        self.offset = offset.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.offset as u64)
    }
}
