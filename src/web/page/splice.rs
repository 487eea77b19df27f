//! One gzip stream from parts compressed beforehand and text made just now.
//!
//! A deflate stream is a run of blocks. Each part ends in a full flush, so it stops on a byte boundary
//! and nothing later refers back into it; live text goes between parts as stored blocks. The
//! checksum at the end is joined from the parts' own, without reading their text again.

use std::path::Path;
use std::sync::Arc;

use actix_web::HttpRequest;
use actix_web::body::BoxBody;
use actix_web::http::header;
use crc32fast::Hasher;
use flate2::{Compress, Compression, FlushCompress};

use super::body::LongBody;
use crate::system::spool::Spool;

const GZIP_HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff];
/// An empty block of fixed codes, marked as the last.
const LAST_BLOCK: [u8; 2] = [3, 0];
/// CRC-32's polynomial and the number one, with the lowest power in the highest bit.
const POLYNOMIAL: u32 = 0xedb8_8320;
const ONE: u32 = 1 << 31;
/// Enough for the usual fillings.
const LIVE_ROOM: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encoding {
    Plain,
    Gzip,
}

impl Encoding {
    pub fn accepted_by(request: &HttpRequest) -> Self {
        let accepted = request
            .headers()
            .get(header::ACCEPT_ENCODING)
            .map_or(&[][..], |value| value.as_bytes());
        let is_gzip = |item: &[u8]| {
            let (name, weight) = item.trim_ascii().split_at_checked(4).unwrap_or_default();
            name.eq_ignore_ascii_case(b"gzip")
                && (weight.is_empty() || weight.iter().any(|digit| (b'1'..=b'9').contains(digit)))
        };
        if accepted.split(|&byte| byte == b',').any(is_gzip) { Self::Gzip } else { Self::Plain }
    }
}

#[derive(Clone, Copy)]
pub enum Effort {
    Quick = 2,
    Thorough = 6,
}

pub struct Part {
    bytes: Box<[u8]>,
    /// Where the bytes are instead, once it has been spilled.
    spool: Option<Arc<Spool>>,
    checksum: u32,
    /// What a checksum is multiplied by to pass over this part's text.
    shift: u32,
    text_length: usize,
}

impl Part {
    pub fn all(texts: &[&str], encoding: Encoding, effort: Effort) -> Vec<Self> {
        let mut deflater = (encoding == Encoding::Gzip)
            .then(|| Compress::new(Compression::new(effort as u32), false));
        let part = |text: &&str| {
            let mut shift = Hasher::new_with_initial(ONE);
            shift.combine(&Hasher::new_with_initial_len(0, text.len() as u64));
            let bytes = match &mut deflater {
                Some(deflater) if !text.is_empty() => deflate(deflater, text.as_bytes()),
                _ => text.as_bytes().into(),
            };
            Self {
                bytes,
                spool: None,
                checksum: crc32fast::hash(text.as_bytes()),
                shift: shift.finalize(),
                text_length: text.len(),
            }
        };
        texts.iter().map(part).collect()
    }

    pub fn size(&self) -> usize {
        self.spool.as_ref().map_or(self.bytes.len(), |spool| spool.length())
    }

    pub fn spill(&mut self, folder: &Path) {
        let mut spool = Spool::from(std::mem::take(&mut self.bytes).into_vec());
        spool.spill(folder);
        self.spool = Some(spool.into());
    }
}

fn deflate(deflater: &mut Compress, text: &[u8]) -> Box<[u8]> {
    // Deflate never adds more than an eighth, so one call takes all the text and finishes the flush.
    let mut bytes = Vec::with_capacity(text.len() + text.len() / 8 + 64);
    deflater.compress_vec(text, &mut bytes, FlushCompress::Full).expect("the stream is open");
    assert!(bytes.len() < bytes.capacity(), "the flush is unfinished");
    bytes.as_slice().into()
}

/// Multiplies modulo the polynomial. crc32fast's `combine` does this once for each bit of a length,
/// which is why a part keeps the product of those.
fn multiply(a: u32, b: u32) -> u32 {
    /// What each byte comes to when it is shifted out at the low end.
    const REMAINDERS: [u32; 256] = {
        let (mut table, mut step) = ([0; 256], 0);
        while step < 256 * 8 {
            let value = if step % 8 == 0 { step as u32 / 8 } else { table[step / 8] };
            table[step / 8] = (value >> 1) ^ ((value & 1) * POLYNOMIAL);
            step += 1;
        }
        table
    };
    let product = (0..32).fold(0, |product, bit| {
        product ^ ((u64::from(b) << (bit + 1)) & u64::from(a >> bit & 1).wrapping_neg())
    });
    let overflow =
        (0..4).fold(product as u32, |rest, _| (rest >> 8) ^ REMAINDERS[rest as usize & 0xff]);
    (product >> 32) as u32 ^ overflow
}

pub struct Splicer {
    encoding: Encoding,
    /// What comes before `output`. There is none until a part that has been spilled.
    earlier: Vec<Arc<Spool>>,
    output: Vec<u8>,
    live: String,
    checksum: u32,
    text_length: usize,
}

impl Splicer {
    pub fn new(encoding: Encoding, size_of_parts: usize) -> Self {
        let mut output = Vec::with_capacity(size_of_parts + LIVE_ROOM);
        if encoding == Encoding::Gzip {
            output.extend(GZIP_HEADER);
        }
        Self {
            encoding,
            earlier: Vec::new(),
            output,
            live: String::with_capacity(LIVE_ROOM / 2),
            checksum: 0,
            text_length: 0,
        }
    }

    /// The part must have been made for the same encoding.
    pub fn push(&mut self, part: &Part) {
        self.output.extend_from_slice(&part.bytes);
        if let Some(spool) = &part.spool {
            let so_far = Spool::from(std::mem::take(&mut self.output).as_slice().to_vec());
            self.earlier.extend([so_far.into(), spool.clone()]);
        }
        if self.encoding == Encoding::Gzip {
            self.checksum = multiply(self.checksum, part.shift) ^ part.checksum;
            self.text_length += part.text_length;
        }
    }

    pub fn push_live<T>(&mut self, write: impl FnOnce(&mut String) -> T) -> T {
        self.live.clear();
        let outcome = write(&mut self.live);
        for block in self.live.as_bytes().chunks(u16::MAX.into()) {
            if self.encoding == Encoding::Gzip {
                let length = block.len() as u16;
                self.output.push(0);
                self.output.extend(length.to_le_bytes().into_iter().chain((!length).to_le_bytes()));
                let mut checksum = Hasher::new_with_initial(self.checksum);
                checksum.update(block);
                self.checksum = checksum.finalize();
                self.text_length += block.len();
            }
            self.output.extend_from_slice(block);
        }
        outcome
    }

    pub fn finish(mut self) -> BoxBody {
        if self.encoding == Encoding::Gzip {
            self.output.extend(LAST_BLOCK);
            self.output.extend(self.checksum.to_le_bytes());
            self.output.extend((self.text_length as u32).to_le_bytes());
        }
        if self.earlier.is_empty() {
            return BoxBody::new(self.output);
        }
        self.earlier.push(Spool::from(self.output).into());
        BoxBody::new(LongBody::new(self.earlier))
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use rand::prelude::*;

    use super::*;

    fn text(random: &mut StdRng) -> String {
        let length = *[0, 1, 7, 300, 5000, 40_000].choose(random).unwrap();
        match random.random() {
            true => (0..length).map(|_| random.random::<char>()).collect(),
            false => {
                (0..length).map(|_| *["<p>", "热榜", " the "].choose(random).unwrap()).collect()
            }
        }
    }

    #[test]
    fn any_splice_of_parts_and_live_text_reads_back_as_that_text() {
        let random = &mut StdRng::seed_from_u64(7);
        for round in 0..150 {
            let encoding = if round % 5 == 0 { Encoding::Plain } else { Encoding::Gzip };
            let effort = *[Effort::Quick, Effort::Thorough].choose(random).unwrap();
            let texts: Vec<_> = (0..random.random_range(1..5)).map(|_| text(random)).collect();
            let mut parts =
                Part::all(&texts.iter().map(String::as_str).collect::<Vec<_>>(), encoding, effort);
            parts
                .iter_mut()
                .filter(|_| random.random_ratio(1, 4))
                .for_each(|part| part.spill(&std::env::temp_dir()));
            let (mut splicer, mut expected) = (Splicer::new(encoding, 0), String::new());
            for _ in 0..random.random_range(0..6) {
                let (index, live) = (random.random_range(0..parts.len()), text(random));
                splicer.push(&parts[index]);
                splicer.push_live(|text| text.push_str(&live));
                expected += &(texts[index].clone() + &live);
            }
            let bytes =
                futures_executor::block_on(actix_web::body::to_bytes(splicer.finish())).unwrap();
            let mut read = String::new();
            match encoding {
                Encoding::Gzip => {
                    flate2::read::GzDecoder::new(&bytes[..]).read_to_string(&mut read)
                }
                Encoding::Plain => (&bytes[..]).read_to_string(&mut read),
            }
            .unwrap();
            assert!(read == expected, "round {round}");
        }
    }
}
