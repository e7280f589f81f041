//! The static data that the macros write. It may change in any release.
#![allow(missing_docs)]

use skills_core::spec::Irregularity;

pub struct Record {
    pub name: &'static str,
    pub description: &'static str,
    pub frontmatter: &'static str,
    pub allowed_tools: &'static str,
    /// The `SKILL.md` with LF line ends. It may start with a byte-order mark.
    pub text: &'static str,
    /// The bytes of the `SKILL.md`, where they are not those of `text`.
    pub original: Option<&'static [u8]>,
    /// Counted from after any byte-order mark.
    pub body_start: usize,
    pub model_invocable: bool,
    pub user_invocable: bool,
    pub irregularity: Option<Irregularity>,
    /// The files of the whole set, of which this skill's are `first_file..end_file`.
    pub files: &'static [File],
    pub first_file: usize,
    pub end_file: usize,
}

impl Record {
    #[inline]
    pub(crate) fn own_files(&self) -> &'static [File] {
        &self.files[self.first_file..self.end_file]
    }
}

pub struct File {
    pub path: &'static str,
    pub stored: &'static [u8],
    /// Zero if `stored` is not compressed.
    pub unpacked_size: usize,
    pub executable: bool,
}
