//! Makes an upload fit to publish: upright, without its metadata, and with narrower copies.

use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use image::ImageFormat;
use image::metadata::Orientation;
use tempfile::NamedTempFile;

use super::decode::{self, Header};
use super::rows::Rows;
use super::{Error, digest, encode, jpeg, metadata};
use crate::domain::image::{Image, MAX_DECODED_MIB, MAX_MEGAPIXELS, MAX_MIB};
use crate::domain::refusal::Refusal;
use crate::system::budget::{HEAVY_BYTES, LEAST_HEAVY_JOB};
use crate::system::spool::Spool;
use crate::system::temporary;

/// Room for the rows that the decoder, the scaler and the encoder are working on.
const ROWS_IN_HAND: usize = 256;
const LEAST_BYTES: usize = 4 << 20;
/// A 12-megapixel photo is turned in one pass.
const LARGEST_BAND_BYTES: usize = 48 << 20;
const SMALLEST_BAND_BYTES: usize = 8 << 20;

/// An image that is within the limits, as far as its header tells.
pub struct Upload {
    file: Spool,
    /// How much of `file` was sent.
    length: usize,
    header: Header,
}

impl Upload {
    pub fn inspect(mut file: Spool) -> Result<Self, Error> {
        let length = file.length();
        if length > MAX_MIB << 20 {
            return Err(Refusal::new(|t| t.upload_too_large).with(MAX_MIB).into());
        }
        jpeg::ensure_end(&mut file)?;
        let header = decode::open(&file)?.0;
        if header.shape.width as u64 * header.shape.height as u64 > MAX_MEGAPIXELS * 1_000_000 {
            return Err(Refusal::new(|t| t.too_many_pixels).with(MAX_MEGAPIXELS).into());
        }
        let upload = Self { file, length, header };
        if upload.decoding_bytes() > MAX_DECODED_MIB << 20 {
            return Err(Refusal::new(|t| t.too_large_to_decode).with(MAX_DECODED_MIB).into());
        }
        Ok(upload)
    }

    /// What to reserve for [`Self::prepare`], which takes seconds however little memory it needs.
    pub fn memory(&self) -> usize {
        (self.decoding_bytes() + self.band_bytes()).max(LEAST_HEAVY_JOB)
    }

    fn decoding_bytes(&self) -> usize {
        let Header { shape, format, orientation, decoder_bytes, .. } = self.header;
        let widest = shape.row_bytes().max(shape.turned(orientation).row_bytes());
        let held_file = if matches!(format, ImageFormat::Gif | ImageFormat::WebP) {
            self.file.length()
        } else {
            0
        };
        LEAST_BYTES + decoder_bytes + ROWS_IN_HAND * widest + 2 * held_file
    }

    fn band_bytes(&self) -> usize {
        let room =
            (HEAVY_BYTES - self.decoding_bytes()).clamp(SMALLEST_BAND_BYTES, LARGEST_BAND_BYTES);
        if self.is_upright() { 0 } else { room.min(self.header.shape.bytes()) }
    }

    fn is_upright(&self) -> bool {
        self.header.orientation == Orientation::NoTransforms
    }

    /// GIF and WebP stay as they are where JPEG or PNG would lose their motion or be far larger.
    fn extension(&self) -> &'static str {
        let has_alpha = self.header.shape.channels.is_multiple_of(2);
        match self.header.format {
            ImageFormat::Gif => "gif",
            ImageFormat::WebP if self.header.is_animated || (has_alpha && self.is_upright()) => {
                "webp"
            }
            format if format == ImageFormat::Png || has_alpha => "png",
            _ => "jpg",
        }
    }

    /// Writes the image and its copies into `folder`, and returns the name that each is to have.
    pub(super) fn prepare(
        &self,
        folder: &Path,
    ) -> Result<(Image, Vec<(String, NamedTempFile)>), Error> {
        let extension = self.extension();
        let is_kept = matches!(extension, "gif" | "webp");
        let Header { shape, orientation, .. } = self.header;
        let shown = if is_kept { shape } else { shape.turned(orientation) };
        let image = Image {
            digest: hex::encode(&digest(self.file.reader().take(self.length as u64))?[..12]),
            width: shown.width as u32,
            height: shown.height as u32,
            extension: extension.into(),
        };
        if is_kept {
            let file = self.without_metadata(folder)?;
            let name = image.to_string();
            return Ok((image, vec![(name, file)]));
        }

        let rows = Rows::upright(shape, orientation, self.band_bytes(), || {
            Ok(decode::open(&self.file)?.1)
        })?;
        let mut files = vec![(image.to_string(), self.encode(rows, folder)?)];
        // Each copy is made from the one before, so the large original is turned and scaled only once.
        for (width, name) in image.copies().rev() {
            let wider = Spool::try_from(files[files.len() - 1].1.reopen()?)?;
            let copy = self.encode(decode::open(&wider)?.1.scaled(width as usize), folder)?;
            files.push((name, copy));
        }
        Ok((image, files))
    }

    fn encode(&self, rows: Rows, folder: &Path) -> Result<NamedTempFile, Error> {
        let file = temporary::create_in(folder, temporary::SHARED)?;
        let mut writer = BufWriter::with_capacity(64 << 10, file);
        match self.extension() {
            "png" => encode::png(rows, self.header.profile.as_deref(), &mut writer)?,
            _ => encode::jpeg(rows, self.header.profile.as_deref(), &mut writer)?,
        }
        Ok(writer.into_inner().map_err(io::Error::from)?)
    }

    fn without_metadata(&self, folder: &Path) -> Result<NamedTempFile, Error> {
        // Its first frame shows that it is an image at all.
        decode::open(&self.file)?.1.read(&mut vec![0; self.header.shape.row_bytes()])?;
        let mut bytes = Vec::with_capacity(self.file.length());
        self.file.reader().read_to_end(&mut bytes)?;
        match self.header.format {
            ImageFormat::Gif => bytes = metadata::strip_from_gif(&bytes),
            _ => metadata::blank_in_webp(&mut bytes),
        }
        let mut file = temporary::create_in(folder, temporary::SHARED)?;
        file.write_all(&bytes)?;
        Ok(file)
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;
    use crate::system::budget::Budget;

    #[test]
    fn no_number_of_uploads_takes_the_share_that_pages_need() {
        let mut png = io::Cursor::new(Vec::new());
        image::RgbImage::new(8, 8).write_to(&mut png, ImageFormat::Png).unwrap();
        let (upload, budget) =
            (Upload::inspect(png.into_inner().into()).unwrap(), Budget::default());
        let _running: Vec<_> =
            (0..30).map(|_| budget.reserve(upload.memory()).now_or_never()).collect();
        assert!(budget.reserve(10 << 20).now_or_never().is_some());
    }
}
