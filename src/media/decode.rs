//! Reading an image, which is known by its content. JPEG and PNG are read a row at a time where
//! their layout allows.

use std::io::BufReader;

use image::codecs::gif::GifDecoder;
use image::codecs::webp::WebPDecoder;
use image::metadata::Orientation;
use image::{ImageDecoder, ImageFormat};

use super::rows::{Rows, Shape};
use super::{Error, jpeg, unreadable};
use crate::system::spool::{Reader, Spool};

pub type Source<'a> = BufReader<Reader<'a>>;

/// What a file says of itself before its pixels.
pub struct Header {
    pub format: ImageFormat,
    pub shape: Shape,
    pub orientation: Orientation,
    /// Its colour profile, unless that is for colours which decoding converts.
    pub profile: Option<Vec<u8>>,
    pub is_animated: bool,
    /// The bytes that its decoder holds, beyond a few rows.
    pub decoder_bytes: usize,
}

/// Reads the header. No pixel is decoded, and no room for any is taken, until a row is asked for.
pub fn open(file: &Spool) -> Result<(Header, Rows<'_>), Error> {
    let mut start = [0; 16];
    file.read_at(&mut start, 0)?;
    let source = BufReader::with_capacity(64 << 10, file.reader());
    let (mut header, rows) = match image::guess_format(&start).map_err(unreadable)? {
        ImageFormat::Jpeg => jpeg::open(source)?,
        ImageFormat::Png => png(source)?,
        ImageFormat::Gif => {
            whole(ImageFormat::Gif, GifDecoder::new(source).map_err(unreadable)?, true)?
        }
        ImageFormat::WebP => {
            let decoder = WebPDecoder::new(source).map_err(unreadable)?;
            let is_animated = decoder.has_animation();
            whole(ImageFormat::WebP, decoder, is_animated)?
        }
        _ => return Err(unreadable(())),
    };
    header.profile.take_if(|profile| profile.get(16..20) != Some(b"RGB "));
    if header.shape.width == 0 || header.shape.height == 0 {
        return Err(unreadable(()));
    }
    Ok((header, rows))
}

pub fn orientation_in(exif: Option<&[u8]>) -> Orientation {
    exif.and_then(Orientation::from_exif_chunk).unwrap_or(Orientation::NoTransforms)
}

fn png(source: Source<'_>) -> Result<(Header, Rows<'_>), Error> {
    let mut decoder = png::Decoder::new_with_limits(source, png::Limits { bytes: 8 << 20 });
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    let mut reader = decoder.read_info().map_err(unreadable)?;
    let (info, channels) = (reader.info(), reader.output_color_type().0.samples());
    let shape = Shape { width: info.width as usize, height: info.height as usize, channels };
    let header = Header {
        format: ImageFormat::Png,
        shape,
        orientation: orientation_in(info.exif_metadata.as_deref()),
        profile: info.icc_profile.as_deref().map(Vec::from),
        is_animated: false,
        decoder_bytes: if info.interlaced {
            shape.row_bytes().saturating_mul(shape.height)
        } else {
            0
        },
    };
    let rows = match info.interlaced {
        false => Rows::new(shape, move |row| {
            reader.read_row(row).map_err(unreadable)?.map(drop).ok_or_else(|| unreadable(()))
        }),
        true => Rows::in_bands(shape, move |_| {
            let mut pixels = vec![0; shape.bytes()];
            reader.next_frame(&mut pixels).map_err(unreadable)?;
            Ok(pixels)
        }),
    };
    Ok((header, rows))
}

/// For a format whose decoder gives a whole frame at once.
fn whole<'a>(
    format: ImageFormat,
    mut decoder: impl ImageDecoder + 'a,
    is_animated: bool,
) -> Result<(Header, Rows<'a>), Error> {
    let ((width, height), channels) =
        (decoder.dimensions(), decoder.color_type().channel_count().into());
    let shape = Shape { width: width as usize, height: height as usize, channels };
    // Beside the frame, the decoder has one of its own, and for an animation also a canvas.
    let bytes_per_pixel = channels + if is_animated { 8 } else { 4 };
    let header = Header {
        format,
        shape,
        orientation: decoder.orientation().map_err(unreadable)?,
        profile: decoder.icc_profile().map_err(unreadable)?,
        is_animated,
        decoder_bytes: shape.width * shape.height * bytes_per_pixel,
    };
    let mut decoder = Some(decoder);
    let frame = move |_| {
        let mut pixels = vec![0; shape.bytes()];
        decoder.take().expect("one band is all").read_image(&mut pixels).map_err(unreadable)?;
        Ok(pixels)
    };
    Ok((header, Rows::in_bands(shape, frame)))
}
