//! An export is read an item at a time, so it is the item that must fit in memory.

use std::cell::Cell;
use std::io::{self, Read};

use crate::domain::refusal::Refusal;

/// Several forms of the longest article, with thousands of comments.
pub const MAX_ITEM_MIB: usize = 24;

/// Counts the bytes that are read between one item and the next.
#[derive(Default)]
pub struct Meter(Cell<usize>);

impl Meter {
    /// `file`, which fails once an item is too long.
    pub fn over(&self, file: impl Read) -> impl io::BufRead {
        io::BufReader::new(Metered { file, meter: self })
    }

    pub fn start_item(&self) {
        self.0.set(0);
    }

    /// Counts a part of an item that takes more memory than its bytes.
    pub fn add(&self, bytes: usize) {
        self.0.set(self.0.get() + bytes);
    }

    /// Why the reading failed.
    pub fn refusal(&self) -> Refusal {
        match self.is_exceeded() {
            true => Refusal::new(|t| t.import_item_too_large).with(MAX_ITEM_MIB),
            false => Refusal::new(|t| t.import_cut_short),
        }
    }

    fn is_exceeded(&self) -> bool {
        self.0.get() > MAX_ITEM_MIB << 20
    }
}

struct Metered<'a, R> {
    file: R,
    meter: &'a Meter,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.meter.is_exceeded() {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.file.read(buffer).inspect(|&read| self.meter.add(read))
    }
}
