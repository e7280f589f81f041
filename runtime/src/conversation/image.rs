//! An image in a tool's result.

use std::fmt;

use base64::prelude::{BASE64_STANDARD, Engine};
use imagesize::ImageSize;

/// Anthropic takes 5 MB in base64, which is the lowest of the providers' limits.
const MAX_BYTES: usize = 3_750_000;
/// Anthropic refuses a longer side, and then every later request, since the image stays in the chat.
const MAX_SIDE: usize = 8000;
/// The same, once a chat has over 20 images.
pub(super) const SAFE_SIDE: usize = 2000;

/// A PNG, JPEG, GIF or WebP file that the model asked to read.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    media_type: &'static str,
    base64: String,
    caption: String,
    /// Whether a side is longer than [`SAFE_SIDE`].
    pub(super) is_large: bool,
}

/// The width and the height, if `bytes` are an image with a side of more than `pixels`.
pub(super) fn size_above(pixels: usize, bytes: &[u8]) -> Option<ImageSize> {
    imagesize::blob_size(bytes).ok().filter(|size| size.width.max(size.height) > pixels)
}

impl Image {
    /// It goes by the first bytes, because a provider refuses an image under the wrong type.
    pub(super) fn of(bytes: &[u8], caption: String) -> Option<Self> {
        if bytes.len() > MAX_BYTES || size_above(MAX_SIDE, bytes).is_some() {
            return None;
        }
        let media_type = match bytes {
            [0x89, b'P', b'N', b'G', ..] => "image/png",
            [0xff, 0xd8, 0xff, ..] => "image/jpeg",
            [b'G', b'I', b'F', b'8', ..] => "image/gif",
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => "image/webp",
            _ => return None,
        };
        let is_large = size_above(SAFE_SIDE, bytes).is_some();
        Some(Self { media_type, base64: BASE64_STANDARD.encode(bytes), caption, is_large })
    }

    /// Its type, such as `image/png`.
    #[must_use]
    pub fn media_type(&self) -> &'static str {
        self.media_type
    }

    /// Its bytes in base64.
    #[must_use]
    pub fn base64(&self) -> &str {
        &self.base64
    }

    /// The text to send with it, in place of the result's own.
    #[must_use]
    pub fn caption(&self) -> &str {
        &self.caption
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Image").field("caption", &self.caption).finish_non_exhaustive()
    }
}
