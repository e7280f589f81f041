//! The files that are to be written, and the digests that tell later whether they were edited.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

/// What a file is to contain.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WantedFile<'a> {
    /// Its exact bytes.
    pub bytes: Cow<'a, [u8]>,
    /// Whether it is a script that needs an execute bit.
    pub is_executable: bool,
}

/// Files by their paths in a folder. Each path is [writable](skills_core::path::is_writable).
pub type WantedFiles<'a> = BTreeMap<String, WantedFile<'a>>;

impl<'a> WantedFile<'a> {
    /// A file that is not executable.
    pub fn plain(bytes: impl Into<Cow<'a, [u8]>>) -> Self {
        Self { bytes: bytes.into(), is_executable: false }
    }

    /// The same file, with bytes of its own.
    pub fn into_owned(self) -> WantedFile<'static> {
        WantedFile { bytes: self.bytes.into_owned().into(), is_executable: self.is_executable }
    }
}

const LABEL: &str = "sha256:";

/// A SHA-256, in hexadecimal. It is read with or without its [label](Self::labelled).
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(from = "String")]
pub struct Digest(pub(crate) String);

impl From<String> for Digest {
    fn from(text: String) -> Self {
        Self(text.strip_prefix(LABEL).unwrap_or(&text).into())
    }
}

impl Digest {
    /// The digest of `bytes`.
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self::of_parts([bytes])
    }

    /// The digest of `parts`, one after another.
    pub fn of_parts(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let mut hasher = Sha256::new();
        for part in parts {
            hasher.update(part);
        }
        Self(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
    }

    /// As in `sha256:0123…`.
    pub fn labelled(&self) -> String {
        format!("{LABEL}{}", self.0)
    }

    /// The digits alone.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Whether `bytes` have one of the `known` digests, or had before git converted their line ends.
pub(crate) fn is_among(bytes: &[u8], known: &[&Digest]) -> bool {
    let is_known = |bytes: &[u8]| known.contains(&&Digest::of(bytes));
    let is_known_with = |line_end: &[u8]| is_known(&with_line_ends(bytes, line_end));
    if is_known(bytes) {
        return true;
    }
    is_text(bytes) && (is_known_with(b"\n") || is_known_with(b"\r\n"))
}

/// Whether two files differ in nothing, or only in their line ends.
pub(crate) fn is_same_text(a: &[u8], b: &[u8]) -> bool {
    a == b || (is_text(a) && with_line_ends(a, b"\n") == with_line_ends(b, b"\n"))
}

/// Git converts no file that has a NUL.
fn is_text(bytes: &[u8]) -> bool {
    !bytes.contains(&0)
}

fn with_line_ends(bytes: &[u8], line_end: &[u8]) -> Vec<u8> {
    let mut converted = Vec::with_capacity(bytes.len());
    for line in bytes.split_inclusive(|&byte| byte == b'\n') {
        match line.strip_suffix(b"\n") {
            Some(line) => {
                converted.extend(line.strip_suffix(b"\r").unwrap_or(line));
                converted.extend(line_end);
            }
            None => converted.extend(line),
        }
    }
    converted
}
