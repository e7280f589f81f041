//! A file's media type, and the form in which it travels.

use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::model::ResourceContents;

pub(crate) const UNKNOWN: &str = "application/octet-stream";

/// Text where that gives back the same bytes, and base64 otherwise.
pub(crate) fn contents(uri: &str, path: &str, bytes: &[u8]) -> ResourceContents {
    let (contents, fallback) = match str::from_utf8(bytes) {
        Ok(text) if !text.contains('\0') => (ResourceContents::text(text, uri), "text/plain"),
        _ => (ResourceContents::blob(BASE64_STANDARD.encode(bytes), uri), UNKNOWN),
    };
    contents.with_mime_type(by_extension(path).unwrap_or(fallback))
}

/// The types that skills commonly bundle. General tables take `.ts` for video.
pub(crate) fn by_extension(path: &str) -> Option<&'static str> {
    let (_, extension) = path.rsplit_once('.')?;
    Some(match extension.to_ascii_lowercase().as_str() {
        "md" | "markdown" => "text/markdown",
        "txt" => "text/plain",
        "css" => "text/css",
        "csv" => "text/csv",
        "htm" | "html" => "text/html",
        "cjs" | "js" | "mjs" => "text/javascript",
        "ts" | "tsx" => "text/x-typescript",
        "py" => "text/x-python",
        "rs" => "text/x-rust",
        "bash" | "sh" => "text/x-shellscript",
        "json" => "application/json",
        "toml" => "application/toml",
        "xml" | "xsd" => "application/xml",
        "yaml" | "yml" => "application/yaml",
        "gz" => "application/gzip",
        "pdf" => "application/pdf",
        "zip" => "application/zip",
        "gif" => "image/gif",
        "jpeg" | "jpg" => "image/jpeg",
        "png" => "image/png",
        "svg" => "image/svg+xml",
        "webp" => "image/webp",
        "otf" => "font/otf",
        "ttf" => "font/ttf",
        "woff2" => "font/woff2",
        _ => return None,
    })
}
