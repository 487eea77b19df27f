//! Uploading images.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::{ImageEncoder, ImageFormat, Rgb, RgbImage};

use crate::harness::{Site, files_in};

/// Red on the left and blue on the right.
fn picture(width: u32, height: u32) -> RgbImage {
    RgbImage::from_fn(width, height, |x, _| {
        if x < width / 2 { Rgb([255, 0, 0]) } else { Rgb([0, 0, 255]) }
    })
}

pub fn encoded(format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture(40, 20).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

#[test]
fn a_photo_is_turned_upright_stripped_and_offered_in_several_widths() {
    let site = Site::new();
    let (author, reader) = (site.author("author"), site.reader());
    // One entry, which says to turn it a quarter clockwise, and then where it was taken.
    let exif = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0 GPS 31.2N 121.5E";
    let mut photo = Vec::new();
    let mut encoder = JpegEncoder::new(&mut photo);
    encoder.set_exif_metadata(exif.to_vec()).unwrap();
    picture(1200, 900).write_with_encoder(encoder).unwrap();

    let url = author.send("POST", "/upload", &photo).expect(200).json()["url"]
        .as_str()
        .unwrap()
        .to_owned();
    let page =
        reader.opens(author.writes(&[("title", "Photo"), ("body", &format!("![Harbour]({url})"))]));
    assert!(page.has(".prose img[width='900'][height='1200'][alt=Harbour][loading=lazy]"));
    let srcset = page.attributes(".prose img", "srcset").remove(0);
    let mut widths = Vec::new();
    for (address, width) in srcset.split(", ").map(|offer| offer.split_once(' ').unwrap()) {
        let file = reader.get(address).expect(200);
        assert_eq!(
            (file.header("content-type"), file.header("cache-control")),
            ("image/jpeg", "public, max-age=31536000, immutable")
        );
        assert!(!file.text.contains("GPS") && !file.text.contains("Exif"));
        let pixels = image::load_from_memory(&file.bytes).unwrap().to_rgb8();
        assert!(
            format!("{}w", pixels.width()) == width
                && pixels.get_pixel(pixels.width() - 5, 5).0[0] > 200
        );
        widths.push(pixels.width());
    }
    assert_eq!(widths, [480, 800, 900]);
}

#[test]
fn an_upload_is_known_by_its_content_and_nothing_else_is_kept() {
    let site = Site::new();
    let author = site.author("author");
    let mut huge = encoded(ImageFormat::Gif);
    huge[6..10].fill(0xff);
    let faults: [(&[u8], u16, &str); 5] = [
        (b"<svg xmlns='http://www.w3.org/2000/svg' onload='a()'/>", 422, "not a JPEG"),
        (b"GIF89a<script>a()</script>", 422, ""),
        (&encoded(ImageFormat::Png)[..60], 422, "damaged"),
        (&huge, 422, "100 megapixels"),
        (&vec![0; (25 << 20) + 1], 413, "25 MiB"),
    ];
    for (bytes, status, reason) in faults {
        let answer = author.with("x-fragment", "1").send("POST", "/upload", bytes).expect(status);
        assert!(answer.text.contains(reason), "{}", answer.text);
    }
    assert_eq!(files_in(&site.data().join("media")).len(), 0);
    for (format, ending) in [
        (ImageFormat::Png, "-40x20.png"),
        (ImageFormat::Gif, "-40x20.gif"),
        (ImageFormat::WebP, "-40x20.jpg"),
    ] {
        assert!(
            author.send("POST", "/upload", &encoded(format)).json()["url"]
                .as_str()
                .unwrap()
                .ends_with(ending)
        );
    }
}

#[test]
fn nothing_in_the_media_folder_can_run_as_script() {
    let site = Site::new();
    std::fs::write(site.data().join("media/page.html"), "<script>a()</script>").unwrap();
    let file = site.reader().get("/media/page.html").expect(200);
    assert!(file.header("content-security-policy").starts_with("sandbox;"));
    assert_eq!(file.header("x-content-type-options"), "nosniff");
    assert_eq!(
        site.reader().get("/media/absent.png").expect(404).header("cache-control"),
        "private, no-store"
    );
}

/// The file that an upload becomes.
fn stored(site: &Site, upload: &[u8]) -> (String, Vec<u8>) {
    let url =
        site.author("author").send("POST", "/upload", upload).expect(200).json()["url"].clone();
    (url.as_str().unwrap().into(), site.reader().get(url.as_str().unwrap()).bytes)
}

#[test]
fn a_gif_loses_its_comments_and_a_transparent_webp_stays_one() {
    let (site, gif) = (Site::new(), encoded(ImageFormat::Gif));
    let commented = [&gif[..gif.len() - 1], b"\x21\xfe\x06Secret\0\x3bAfter"].concat();
    assert_eq!(stored(&site, &commented).1, gif);

    let mut webp = Cursor::new(Vec::new());
    image::RgbaImage::from_pixel(900, 20, [9, 9, 9, 128].into())
        .write_to(&mut webp, ImageFormat::WebP)
        .unwrap();
    let (url, bytes) = stored(&site, webp.get_ref());
    assert!(url.ends_with("-900x20.webp") && bytes == webp.into_inner());
}

/// A CMYK profile under which cyan ink prints as black, and no other ink prints at all.
fn odd_ink_profile() -> Vec<u8> {
    let ramp: Vec<u8> = (0..=255).collect();
    let corners = (0..16).flat_map(|inks| [if inks < 8 { 255 } else { 0 }, 128, 128]);
    let identity = [1, 0, 0, 0, 1, 0, 0, 0, 1].map(|one: u32| (one << 16).to_be_bytes()).concat();
    let table = [
        b"mft1\0\0\0\0\x04\x03\x02\0".to_vec(),
        identity,
        ramp.repeat(4),
        corners.collect(),
        ramp.repeat(3),
    ]
    .concat();
    let mut header = [
        &(144 + table.len() as u32).to_be_bytes()[..],
        b"\0\0\0\0\x02\x10\0\0prtrCMYKLab ",
        &[0; 12],
        b"acsp",
    ]
    .concat();
    header.resize(128, 0);
    [&header[..], b"\0\0\0\x01A2B0\0\0\0\x90", &(table.len() as u32).to_be_bytes(), &table].concat()
}

#[test]
fn a_cmyk_photo_is_converted_by_its_profile() {
    let site = Site::new();
    for layout in [jpeg_encoder::ColorType::Cmyk, jpeg_encoder::ColorType::CmykAsYcck] {
        for (inks, grey) in [([255, 0, 0, 0], 0), ([0, 255, 0, 0], 255)] {
            let mut photo = Vec::new();
            let mut encoder = jpeg_encoder::Encoder::new(&mut photo, 95);
            encoder.add_icc_profile(&odd_ink_profile()).unwrap();
            encoder.encode(&inks.repeat(256), 16, 16, layout).unwrap();
            let pixel =
                image::load_from_memory(&stored(&site, &photo).1).unwrap().to_rgb8()[(8, 8)];
            assert!(
                pixel.0.iter().all(|channel| channel.abs_diff(grey) < 20),
                "{layout:?} {inks:?}: {pixel:?}"
            );
        }
    }
}

#[test]
fn an_image_that_must_be_decoded_whole_is_refused_by_its_decoded_size() {
    let site = Site::new();
    let mut gif = encoded(ImageFormat::Gif);
    gif[6..10].copy_from_slice(&[0x88, 0x13, 0x88, 0x13]); // 5,000 by 5,000
    assert!(
        site.author("author").send("POST", "/upload", &gif).expect(422).text.contains("168 MiB")
    );
}

#[test]
fn a_jpeg_comes_out_the_same_however_it_is_laid_out_and_without_its_end_marker() {
    use jpeg_encoder::SamplingFactor::{F_1_1, F_1_2, F_2_1, F_2_2};
    let site = Site::new();
    let author = site.author("author");
    let original = RgbImage::from_fn(83, 61, |x, y| Rgb([3 * x as u8, 4 * y as u8, 200 - x as u8]));
    for sampling in [F_1_1, F_2_1, F_1_2, F_2_2] {
        for (is_progressive, cut) in [(false, 0), (false, 2), (true, 0), (true, 2)] {
            let mut photo = Vec::new();
            let mut encoder = jpeg_encoder::Encoder::new(&mut photo, 95);
            encoder.set_sampling_factor(sampling);
            encoder.set_progressive(is_progressive);
            encoder.encode(&original, 83, 61, jpeg_encoder::ColorType::Rgb).unwrap();
            let answer = author.send("POST", "/upload", &photo[..photo.len() - cut]).expect(200);
            let served = site.reader().get(answer.json()["url"].as_str().unwrap()).bytes;
            let shown = image::load_from_memory(&served).unwrap().to_rgb8();
            let worst = shown.iter().zip(original.iter()).map(|(a, b)| a.abs_diff(*b)).max();
            assert!(worst < Some(16), "{sampling:?} {is_progressive} {cut}: {worst:?}");
        }
    }
}
