//! Files in memory, to be written somewhere.

use std::borrow::Cow;
use std::collections::BTreeMap;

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
