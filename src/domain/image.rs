//! Uploaded images. A file's name holds its dimensions, so a page can offer its narrower copies
//! without looking anything up.

use std::fmt;

pub const MAX_MIB: usize = 25;
pub const MAX_MEGAPIXELS: u64 = 100;
/// For the kinds of file that cannot be decoded a row at a time.
pub const MAX_DECODED_MIB: usize = 168;

/// The widths of the copies: a phone, the text column, and the column on a dense screen.
const WIDTHS: [u32; 3] = [480, 800, 1600];
/// How wide the page shows an image, for `sizes`.
pub const SIZES: &str = "(max-width: 46rem) 100vw, 44rem";

/// Prints as its file name, `DIGEST-WIDTHxHEIGHT.EXTENSION`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    pub digest: String,
    pub width: u32,
    pub height: u32,
    pub extension: String,
}

impl Image {
    /// The uploaded image at this address, if it is one.
    pub fn at(address: &str) -> Option<Self> {
        let (stem, extension) = address.strip_prefix("/media/")?.split_once('.')?;
        let (digest, size) = stem.split_once('-')?;
        let (width, height) = size.split_once('x')?;
        let ours = digest.len() == 24 && digest.bytes().all(|byte| byte.is_ascii_hexdigit());
        (ours && extension.bytes().all(|byte| byte.is_ascii_lowercase())).then_some(Self {
            digest: digest.into(),
            width: width.parse().ok()?,
            height: height.parse().ok()?,
            extension: extension.into(),
        })
    }

    pub fn path(&self) -> String {
        format!("/media/{self}")
    }

    /// The widths and file names of the narrower copies. GIF and WebP may move, so they have none.
    pub fn copies(&self) -> impl DoubleEndedIterator<Item = (u32, String)> {
        let still = matches!(self.extension.as_str(), "jpg" | "png");
        let widths = WIDTHS.into_iter().filter(move |&width| still && width < self.width);
        widths.map(|width| (width, format!("{}-w{width}.{}", self.digest, self.extension)))
    }

    pub fn srcset(&self) -> String {
        let files = self.copies().chain([(self.width, self.to_string())]);
        files.map(|(width, file)| format!("/media/{file} {width}w")).collect::<Vec<_>>().join(", ")
    }
}

/// The address to give feed readers and link previews, which take no `srcset`: an upload's widest copy.
pub fn for_sharing(address: &str) -> String {
    let widest = WIDTHS[WIDTHS.len() - 1];
    let copy = Image::at(address).and_then(|image| image.copies().find(|copy| copy.0 == widest));
    copy.map_or(address.to_owned(), |(_, name)| format!("/media/{name}"))
}

impl fmt::Display for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}x{}.{}", self.digest, self.width, self.height, self.extension)
    }
}
