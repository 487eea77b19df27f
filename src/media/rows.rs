//! An image as a stream of rows, so that its size costs time and not memory.

use fast_image_resize::images::{Image, ImageRef};
use fast_image_resize::{FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer};
use image::metadata::Orientation;

use super::{Error, unreadable};

/// How many rows are scaled together.
const BAND_ROWS: usize = 32;

#[derive(Clone, Copy)]
pub struct Shape {
    pub width: usize,
    pub height: usize,
    /// Bytes in a pixel: grey, grey with alpha, RGB or RGBA.
    pub channels: usize,
}

impl Shape {
    pub fn row_bytes(self) -> usize {
        self.width * self.channels
    }

    pub fn bytes(self) -> usize {
        self.row_bytes() * self.height
    }

    pub fn turned(self, orientation: Orientation) -> Self {
        match mirrors(orientation) {
            (true, ..) => Self { width: self.height, height: self.width, ..self },
            _ => self,
        }
    }

    fn pixel_type(self) -> PixelType {
        [PixelType::U8, PixelType::U8x2, PixelType::U8x3, PixelType::U8x4][self.channels - 1]
    }
}

type Fill<'a> = Box<dyn FnMut(&mut [u8]) -> Result<(), Error> + 'a>;

pub struct Rows<'a> {
    pub shape: Shape,
    fill: Fill<'a>,
}

impl<'a> Rows<'a> {
    /// `fill` writes the next row.
    pub fn new(shape: Shape, fill: impl FnMut(&mut [u8]) -> Result<(), Error> + 'a) -> Self {
        Self { shape, fill: Box::new(fill) }
    }

    /// `band` is given the number of the next row, and returns that row and any number after it.
    pub fn in_bands(
        shape: Shape,
        mut band: impl FnMut(usize) -> Result<Vec<u8>, Error> + 'a,
    ) -> Self {
        let mut pixels = Vec::new();
        let (mut used, mut number) = (0, 0);
        Self::new(shape, move |row| {
            if used == pixels.len() {
                pixels = Vec::new(); // Freed first, so that there are never two.
                pixels = band(number)?;
                used = 0;
            }
            row.copy_from_slice(&pixels[used..used + row.len()]);
            used += row.len();
            number += 1;
            Ok(())
        })
    }

    /// Fills `rows`, which has room for a whole number of them.
    pub fn read(&mut self, rows: &mut [u8]) -> Result<(), Error> {
        rows.chunks_exact_mut(self.shape.row_bytes()).try_for_each(&mut self.fill)
    }

    /// The image that `open` gives, turned upright. A turned row needs a pixel from every row of the
    /// source, so the source is decoded once for each `band_bytes` of the result.
    pub fn upright(
        source: Shape,
        orientation: Orientation,
        band_bytes: usize,
        open: impl Fn() -> Result<Self, Error> + 'a,
    ) -> Result<Self, Error> {
        if orientation == Orientation::NoTransforms {
            return open();
        }
        let shape = source.turned(orientation);
        let (transposed, mirror_x, mirror_y) = mirrors(orientation);
        let mirrored = |mirror, at: usize, length: usize| if mirror { length - 1 - at } else { at };
        Ok(Self::in_bands(shape, move |top| {
            let wanted = top..(top + (band_bytes / shape.row_bytes()).max(1)).min(shape.height);
            let mut band = vec![0; wanted.len() * shape.row_bytes()];
            let (mut rows, mut row) = (open()?, vec![0; source.row_bytes()]);
            for source_y in 0..source.height {
                rows.read(&mut row)?;
                let mut place = |source_x: usize, x: usize, y: usize| {
                    let at = ((y - top) * shape.width + mirrored(mirror_x, x, shape.width))
                        * shape.channels;
                    let pixel = &row[source_x * shape.channels..][..shape.channels];
                    band[at..at + shape.channels].copy_from_slice(pixel);
                };
                if transposed {
                    wanted
                        .clone()
                        .for_each(|y| place(mirrored(mirror_y, y, shape.height), source_y, y));
                } else if wanted.contains(&mirrored(mirror_y, source_y, shape.height)) {
                    (0..shape.width)
                        .for_each(|x| place(x, x, mirrored(mirror_y, source_y, shape.height)));
                }
            }
            Ok(band)
        }))
    }

    /// The same image, scaled down to `width`.
    pub fn scaled(self, width: usize) -> Self {
        let height = (self.shape.height * width + self.shape.width / 2) / self.shape.width;
        self.with_width(width).with_height(height.max(1))
    }

    fn with_width(mut self, width: usize) -> Self {
        let source = self.shape;
        Self::in_bands(Shape { width, ..source }, move |top| {
            let band = Shape { height: BAND_ROWS.min(source.height - top), ..source };
            let mut pixels = vec![0; band.bytes()];
            self.read(&mut pixels)?;
            resize(&pixels, band, 0.0..band.height as f64, Shape { width, ..band })
        })
    }

    fn with_height(mut self, height: usize) -> Self {
        let source = self.shape;
        let scale = source.height as f64 / height as f64;
        // The filter reads this far above and below a row, so each window overlaps the one before.
        let reach = 2.0 * scale + 1.0;
        let (mut window, mut window_top) = (Vec::new(), 0);
        Self::in_bands(Shape { height, ..source }, move |top| {
            let band = Shape { height: BAND_ROWS.min(height - top), ..source };
            let start = top as f64 * scale;
            let end = ((top + band.height) as f64 * scale).min(source.height as f64);
            let needed =
                (start - reach) as usize..((end + reach).ceil() as usize).min(source.height);
            window.drain(..(needed.start - window_top) * source.row_bytes());
            window_top = needed.start;
            let kept = window.len();
            window.resize(needed.len() * source.row_bytes(), 0);
            self.read(&mut window[kept..])?;
            let within = start - window_top as f64..end - window_top as f64;
            resize(&window, Shape { height: needed.len(), ..source }, within, band)
        })
    }
}

/// Whether rows and columns change places, and whether the result is then mirrored across and down.
fn mirrors(orientation: Orientation) -> (bool, bool, bool) {
    match orientation {
        Orientation::NoTransforms => (false, false, false),
        Orientation::FlipHorizontal => (false, true, false),
        Orientation::FlipVertical => (false, false, true),
        Orientation::Rotate180 => (false, true, true),
        Orientation::Rotate90FlipH => (true, false, false),
        Orientation::Rotate90 => (true, true, false),
        Orientation::Rotate270 => (true, false, true),
        Orientation::Rotate270FlipH => (true, true, true),
    }
}

/// Scales the `rows` of an image, which may be fractions, to fill `target`.
fn resize(
    pixels: &[u8],
    source: Shape,
    rows: std::ops::Range<f64>,
    target: Shape,
) -> Result<Vec<u8>, Error> {
    let from =
        ImageRef::new(source.width as u32, source.height as u32, pixels, source.pixel_type());
    let mut to = Image::new(target.width as u32, target.height as u32, target.pixel_type());
    // Rounding must not take the box past the image.
    let height = (rows.end - rows.start).min((source.height as f64 - rows.start).next_down());
    let height = if rows == (0.0..source.height as f64) { rows.end } else { height };
    let options = ResizeOptions::new()
        .resize_alg(ResizeAlg::Convolution(FilterType::CatmullRom))
        .crop(0.0, rows.start, source.width as f64, height);
    Resizer::new().resize(&from.map_err(unreadable)?, &mut to, &options).map_err(unreadable)?;
    Ok(to.into_vec())
}

#[cfg(test)]
mod tests {
    use image::{DynamicImage, RgbImage};
    use rand::prelude::*;

    use super::*;

    fn noise(random: &mut StdRng) -> (RgbImage, Shape) {
        let (width, height) = (random.random_range(1..90), random.random_range(1..200));
        let image = RgbImage::from_fn(width, height, |_, _| image::Rgb(random.random()));
        (image, Shape { width: width as usize, height: height as usize, channels: 3 })
    }

    fn rows(image: &RgbImage, shape: Shape) -> Rows<'_> {
        Rows::in_bands(shape, |_| Ok(image.to_vec()))
    }

    fn all(mut rows: Rows) -> Vec<u8> {
        let mut pixels = vec![0; rows.shape.bytes()];
        rows.read(&mut pixels).unwrap();
        pixels
    }

    #[test]
    fn turning_in_bands_gives_what_turning_the_whole_image_does() {
        let random = &mut StdRng::seed_from_u64(3);
        for exif in (1..=8).cycle().take(32) {
            let ((image, shape), orientation) =
                (noise(random), Orientation::from_exif(exif).unwrap());
            let turned = Rows::upright(shape, orientation, 5000, || Ok(rows(&image, shape)));
            let mut whole = DynamicImage::from(image.clone());
            whole.apply_orientation(orientation);
            assert!(all(turned.unwrap()) == whole.as_bytes(), "orientation {exif}");
        }
    }

    #[test]
    fn scaling_in_bands_leaves_no_seams() {
        let random = &mut StdRng::seed_from_u64(4);
        for _ in 0..60 {
            let (image, shape) = noise(random);
            let scaled = rows(&image, shape).scaled(random.random_range(1..=shape.width));
            let (narrow, rows) =
                (Shape { width: scaled.shape.width, ..shape }, 0.0..shape.height as f64);
            let whole = resize(&image, shape, rows.clone(), narrow).unwrap();
            let whole = resize(&whole, narrow, rows, scaled.shape).unwrap();
            assert!(all(scaled).iter().zip(whole).all(|(ours, whole)| ours.abs_diff(whole) <= 1));
        }
    }
}
