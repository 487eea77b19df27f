//! Writing an image as it is read, with no metadata but its colour profile.

use std::cell::RefCell;
use std::io::{self, Write};

use jpeg_encoder::{ImageBuffer, JpegColorType, SamplingFactor};

use super::Error;
use super::rows::Rows;

const JPEG_QUALITY: u8 = 85;

pub fn png(mut rows: Rows, profile: Option<&[u8]>, file: impl Write) -> Result<(), Error> {
    use png::ColorType::{Grayscale, GrayscaleAlpha, Rgb, Rgba};
    let shape = rows.shape;
    let mut info = png::Info::with_size(shape.width as u32, shape.height as u32);
    info.color_type = [Grayscale, GrayscaleAlpha, Rgb, Rgba][shape.channels - 1];
    info.icc_profile = profile.map(Into::into);
    let mut encoder = png::Encoder::with_info(file, info).map_err(io::Error::from)?;
    encoder.set_compression(png::Compression::Balanced);
    let mut writer = encoder.write_header().map_err(io::Error::from)?;
    let mut stream = writer.stream_writer_with_size(64 << 10).map_err(io::Error::from)?;
    let mut row = vec![0; shape.row_bytes()];
    for _ in 0..shape.height {
        rows.read(&mut row)?;
        stream.write_all(&row)?;
    }
    Ok(stream.finish().and_then(|()| writer.finish()).map_err(io::Error::from)?)
}

/// The rows must have no alpha.
pub fn jpeg(rows: Rows, profile: Option<&[u8]>, file: impl Write) -> Result<(), Error> {
    let mut encoder = jpeg_encoder::Encoder::new(file, JPEG_QUALITY);
    // Colour at full resolution keeps coloured text sharp.
    encoder.set_sampling_factor(SamplingFactor::F_1_1);
    profile.map_or(Ok(()), |profile| encoder.add_icc_profile(profile)).map_err(io::Error::other)?;
    let row = vec![0; rows.shape.row_bytes()];
    let feed = RefCell::new(Feed { rows, row, number: None, outcome: Ok(()) });
    encoder.encode_image(Pulled(&feed)).map_err(io::Error::other)?;
    feed.into_inner().outcome
}

/// The JPEG encoder asks for rows in order, for the last one several times, and can be told of no error.
struct Feed<'a> {
    rows: Rows<'a>,
    row: Vec<u8>,
    number: Option<u16>,
    outcome: Result<(), Error>,
}

struct Pulled<'a, 'b>(&'a RefCell<Feed<'b>>);

impl ImageBuffer for Pulled<'_, '_> {
    fn get_jpeg_color_type(&self) -> JpegColorType {
        if self.0.borrow().rows.shape.channels == 1 {
            JpegColorType::Luma
        } else {
            JpegColorType::Ycbcr
        }
    }

    fn width(&self) -> u16 {
        self.0.borrow().rows.shape.width as u16
    }

    fn height(&self) -> u16 {
        self.0.borrow().rows.shape.height as u16
    }

    fn fill_buffers(&self, number: u16, [luma, blue, red, _]: &mut [Vec<u8>; 4]) {
        let feed = &mut *self.0.borrow_mut();
        if feed.number.replace(number) != Some(number) && feed.outcome.is_ok() {
            feed.outcome = feed.rows.read(&mut feed.row);
        }
        if feed.rows.shape.channels == 1 {
            return luma.extend_from_slice(&feed.row);
        }
        let converted =
            || feed.row.as_chunks().0.iter().map(|&[r, g, b]| jpeg_encoder::rgb_to_ycbcr(r, g, b));
        luma.extend(converted().map(|pixel| pixel.0));
        blue.extend(converted().map(|pixel| pixel.1));
        red.extend(converted().map(|pixel| pixel.2));
    }
}
