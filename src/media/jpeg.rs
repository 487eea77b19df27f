//! Reading a JPEG a row at a time.

use std::sync::Arc;

use image::ImageFormat;
use moxcms::{ColorProfile, DataColorSpace, Layout, Transform8BitExecutor};
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;
use zune_jpeg::{JpegDecoder, PlaneInfo, RawImcuRowStatus, ScanlineReadStatus};

use super::decode::{Header, Source, orientation_in};
use super::rows::{Rows, Shape};
use super::{Error, unreadable};
use crate::system::spool::Spool;

/// Browsers show a JPEG that lacks its end marker, but the decoder would wait for more of it.
pub fn ensure_end(file: &mut Spool) -> Result<(), Error> {
    let mut start = [0; 2];
    file.read_at(&mut start, 0)?;
    if start == *b"\xff\xd8" {
        file.push(b"\xff\xd9");
    }
    Ok(())
}

pub fn open(source: Source<'_>) -> Result<(Header, Rows<'_>), Error> {
    let options = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
    let options = options.set_strict_mode(false);
    let mut decoder = JpegDecoder::new_with_options(source, options);
    decoder.decode_headers().map_err(unreadable)?;
    let profile = decoder.icc_profile();
    let from_ink = profile.as_deref().and_then(ink_to_srgb);
    let (output, from_ink) = match decoder.input_colorspace() {
        Some(ColorSpace::Luma) => (ColorSpace::Luma, None),
        Some(ColorSpace::CMYK | ColorSpace::YCCK) if from_ink.is_some() => {
            (ColorSpace::CMYK, from_ink)
        }
        _ => (ColorSpace::RGB, None),
    };
    decoder.set_options(options.jpeg_set_out_colorspace(output));

    let (width, height) = decoder.dimensions().ok_or_else(|| unreadable(()))?;
    let shape = Shape { width, height, channels: output.num_components().min(3) };
    let planes = decoder.raw_output().layout().ok_or_else(|| unreadable(()))?;
    let is_progressive = decoder.buffers_all_coefficients() == Some(true);
    // Asked for rows of pixels, the decoder keeps a second copy of a progressive file's samples.
    let is_read_raw = is_progressive && decoder.input_colorspace() == Some(ColorSpace::YCbCr);
    let copies = if is_read_raw { 1 } else { 2 * usize::from(is_progressive) };
    let samples: usize = planes.iter().map(|plane| plane.byte_size).sum();
    let header = Header {
        format: ImageFormat::Jpeg,
        shape,
        orientation: orientation_in(decoder.exif().map(Vec::as_slice)),
        profile,
        is_animated: false,
        // A progressive file is of no use until its last scan. Until then a sample takes 17 bits.
        decoder_bytes: copies * samples * 17 / 8,
    };
    if is_read_raw {
        return Ok((header, from_planes(decoder, [planes[0], planes[1], planes[2]], shape)));
    }
    let mut read =
        move |row: &mut [u8]| match decoder.scanline_output().read_scanlines(row, row.len()) {
            Ok(ScanlineReadStatus::RowsProcessed { rows: 1 }) => Ok(()),
            failure => Err(unreadable(failure)),
        };
    let fill = move |row: &mut [u8]| {
        let Some(from_ink) = &from_ink else { return read(row) };
        let mut inks = vec![0; width * 4];
        read(&mut inks)?;
        // Photoshop stores inks inverted, and every other program has followed it.
        inks.iter_mut().for_each(|ink| *ink = !*ink);
        from_ink.transform(&inks, row).map_err(unreadable)
    };
    Ok((header, Rows::new(shape, fill)))
}

/// The decoder gives Y, Cb and Cr a row of blocks at a time, each at its own resolution.
fn from_planes<'a>(
    mut decoder: JpegDecoder<Source<'a>>,
    planes: [PlaneInfo; 3],
    shape: Shape,
) -> Rows<'a> {
    let across = planes.iter().fold(1, |most, plane| most.max(plane.horizontal_sampling_factor));
    let down = planes.iter().fold(1, |most, plane| most.max(plane.vertical_sampling_factor));
    let mut samples = planes.map(|plane| vec![0; plane.width * plane.vertical_sampling_factor * 8]);
    Rows::in_bands(shape, move |_| {
        let mut targets = samples.each_mut().map(Vec::as_mut_slice);
        let strides = planes.map(|plane| plane.width);
        match decoder.raw_output().decode_next_imcu_row(&mut targets, &strides) {
            Ok(RawImcuRowStatus::RowReady { .. }) => {}
            failure => return Err(unreadable(failure)),
        }
        let mut band = Vec::with_capacity(8 * down * shape.row_bytes());
        for (y, x) in (0..8 * down).flat_map(|y| (0..shape.width).map(move |x| (y, x))) {
            band.extend(to_rgb(std::array::from_fn(|channel| {
                let plane = planes[channel];
                let row = y * plane.vertical_sampling_factor / down * plane.width;
                samples[channel][row + x * plane.horizontal_sampling_factor / across]
            })));
        }
        Ok(band)
    })
}

/// By the formulas of JFIF.
fn to_rgb(samples: [u8; 3]) -> [u8; 3] {
    let [y, cb, cr] = samples.map(f32::from);
    let (cb, cr) = (cb - 128.0, cr - 128.0);
    [y + 1.402 * cr, y - 0.344_136 * cb - 0.714_136 * cr, y + 1.772 * cb]
        .map(|level| (level + 0.5) as u8)
}

fn ink_to_srgb(profile: &[u8]) -> Option<Arc<Transform8BitExecutor>> {
    let profile = ColorProfile::new_from_slice(profile).ok();
    let profile = profile.filter(|profile| profile.color_space == DataColorSpace::Cmyk)?;
    // The library calls any four channels RGBA.
    profile
        .create_transform_8bit(
            Layout::Rgba,
            &ColorProfile::new_srgb(),
            Layout::Rgb,
            Default::default(),
        )
        .ok()
}
