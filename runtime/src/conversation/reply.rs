//! What a tool call gives back: text, an image, or an error.

use std::fmt;

use base64::prelude::{BASE64_STANDARD, Engine};
use imagesize::ImageSize;
use serde_json::Value;
use skills_core::text::{head, shorten};
use skills_core::{escape, suggest};

/// The most names that an error offers, and the most bytes that they may take.
const MAX_SUGGESTIONS: usize = 10;
const MAX_SUGGESTION_BYTES: usize = 500;

/// Anthropic takes an image of 5 MB in base64, which is the lowest of the providers' limits.
const MAX_IMAGE_BYTES: usize = 3_750_000;
/// Anthropic refuses a longer side, and then every later request, since the image stays in the chat.
const MAX_SIDE: usize = 8000;
/// The same, once a chat has over 20 images.
pub(super) const SAFE_SIDE: usize = 2000;

/// The result of a tool call.
#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    pub(super) text: String,
    pub(super) data: Value,
    pub(super) image: Option<Image>,
}

impl Output {
    pub(super) fn new(text: String, data: Value) -> Self {
        Self { text, data, image: None }
    }

    /// The file that was read, if it is an image of at most 3.75 MB, and 8,000 pixels on a side.
    #[must_use]
    pub fn image(&self) -> Option<&Image> {
        self.image.as_ref()
    }

    /// What to send to the model.
    #[must_use]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The same as a JSON object, for the host. Fields may be added, but are never changed.
    ///
    /// | Tool | Fields |
    /// |---|---|
    /// | `load_skill` | `name`, `already_loaded`; unless that is true, also `description`, `origin`, `directory`, `allowed_tools`, `compatibility`, `resources`, `more_resources`, `content`, `next_offset` |
    /// | `read_skill_resource` | `name`, `path`, `size`, `binary`; for text, also `content`, `offset`, `next_offset` |
    /// | `list_skills` | `count`, `skills` (each `name`, `description`, `origin`), `next_offset` |
    /// | `search_skills` | `skills` (the same, and `score`) |
    /// | `run_skill_script` | `name`, `path`, `content`, `files` (the absolute path of each that the script wrote) |
    #[must_use]
    pub fn data(&self) -> &Value {
        &self.data
    }
}

/// Why a tool call failed. It displays as a `snake_case` word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// No such skill or resource is offered.
    NotFound,
    /// No skill is offered at all.
    SkillUnavailable,
    /// An argument is missing or of the wrong type.
    InvalidArguments,
    /// The tool is not one of the skill tools.
    UnknownTool,
    /// A resource is listed, but cannot be read.
    Unreadable,
    /// A user called for a skill that has `user-invocable: false`.
    NotUserInvocable,
    /// The host did not approve a script.
    Denied,
    /// A script could not start, failed, or ran out of time.
    ScriptFailed,
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::NotFound => "not_found",
            Self::SkillUnavailable => "skill_unavailable",
            Self::InvalidArguments => "invalid_arguments",
            Self::UnknownTool => "unknown_tool",
            Self::Unreadable => "unreadable",
            Self::NotUserInvocable => "not_user_invocable",
            Self::Denied => "denied",
            Self::ScriptFailed => "script_failed",
        })
    }
}

/// A failed tool call. It displays as a message written for the model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ToolError {
    kind: ErrorKind,
    message: String,
}

impl ToolError {
    pub(super) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// `statement`, and then the `candidates` that are nearest to what was asked for.
    pub(super) fn not_found<'a>(
        statement: &str,
        asked: &str,
        candidates: impl Iterator<Item = &'a str> + Clone,
    ) -> Self {
        let mut shown = Vec::new();
        let mut bytes = 0;
        for name in suggest::nearest(asked, candidates.clone(), MAX_SUGGESTIONS) {
            let name = escape::terminal_line(name);
            bytes += name.len() + ", ".len();
            if bytes > MAX_SUGGESTION_BYTES {
                break;
            }
            shown.push(name);
        }
        if shown.is_empty() {
            return Self::new(ErrorKind::NotFound, statement);
        }
        let names = shown.join(", ");
        let message = match candidates.count() - shown.len() {
            0 => format!("{statement} Available: {names}."),
            more => format!("{statement} The nearest are: {names}, and there are {more} more."),
        };
        Self::new(ErrorKind::NotFound, message)
    }

    /// The same error, followed by what the model should do next.
    pub(super) fn with_next_step(mut self, next_step: &str) -> Self {
        if !next_step.is_empty() && !self.message.ends_with('\n') {
            self.message.push(if self.message.contains('\n') { '\n' } else { ' ' });
        }
        self.message += next_step;
        self
    }

    /// The same error, in at most `bytes`.
    pub(super) fn within(mut self, bytes: usize) -> Self {
        if self.message.len() > bytes {
            self.message =
                format!("{}…", head(&self.message, bytes.saturating_sub('…'.len_utf8())));
        }
        self
    }

    /// What went wrong.
    #[must_use]
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Whether a corrected call can succeed.
    #[must_use]
    pub fn is_retryable(&self) -> bool {
        matches!(
            self.kind,
            ErrorKind::NotFound | ErrorKind::InvalidArguments | ErrorKind::UnknownTool
        )
    }
}

impl fmt::Display for ToolError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for ToolError {}

/// A name or a path inside a sentence: quoted, on one line, and short.
pub(super) fn quoted(text: &str) -> String {
    const MAX_BYTES: usize = 200;
    let line = escape::terminal_line(&shorten(text, MAX_BYTES)).into_owned();
    // Escaping may have made it too long again.
    let start = head(&line, MAX_BYTES);
    let ellipsis = if start.len() < line.len() { "…" } else { "" };
    format!("\"{start}{ellipsis}\"")
}

pub(super) fn invalid(message: String) -> ToolError {
    ToolError::new(ErrorKind::InvalidArguments, message)
}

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
        if bytes.len() > MAX_IMAGE_BYTES || size_above(MAX_SIDE, bytes).is_some() {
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
