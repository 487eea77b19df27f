//! Taking the metadata out of a file that cannot be encoded again without loss.

/// Blanks the chunks that hold EXIF and XMP.
pub fn blank_in_webp(bytes: &mut [u8]) {
    // After its 12-byte header, a WebP file is chunks of a name, a length and evenly padded data.
    let mut at = 12;
    while let Some(&[a, b, c, d, e, f, g, h]) = bytes.get(at..at + 8) {
        let length = u32::from_le_bytes([e, f, g, h]) as usize;
        let data = at + 8..(at + 8 + length).min(bytes.len());
        at = data.end + length % 2;
        match &[a, b, c, d] {
            b"EXIF" => bytes[data].fill(0),
            b"XMP " => bytes[data].fill(b' '),
            _ => {}
        }
    }
}

/// Keeps the frames, their timing, how often they loop and the colour profile. Comments, other
/// programs' data and whatever follows the last whole block go.
pub fn strip_from_gif(bytes: &[u8]) -> Vec<u8> {
    const TRAILER: u8 = 0x3b;
    const KEPT: [&[u8]; 4] =
        [b"\x2c", b"\x21\xf9", b"\x21\xff\x0bNETSCAPE", b"\x21\xff\x0bICCRGBG1"];
    let header = 13 + palette_length(bytes.get(10).copied().unwrap_or(0));
    let (header, mut rest) = bytes.split_at(header.min(bytes.len()));
    let mut clean = header.to_vec();
    while let Some(block) = block_length(rest).and_then(|length| rest.split_off(..length)) {
        if KEPT.iter().any(|start| block.starts_with(start)) {
            clean.extend(block);
        }
    }
    clean.push(TRAILER);
    clean
}

fn palette_length(flags: u8) -> usize {
    if flags & 0x80 == 0 { 0 } else { 6 << (flags & 7) }
}

/// A frame or an extension has a fixed start, and then pieces that each begin with their length.
fn block_length(block: &[u8]) -> Option<usize> {
    let mut length = match block.first()? {
        0x2c => 11 + palette_length(*block.get(9)?),
        0x21 => 2,
        _ => return None,
    };
    loop {
        let piece = usize::from(*block.get(length)?);
        length += 1 + piece;
        if piece == 0 {
            return Some(length);
        }
    }
}
