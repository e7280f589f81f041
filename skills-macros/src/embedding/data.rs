//! Everything that a macro's expansion is written from.

use std::ops::Range;

use skills_read::load::UsableSkill;

#[derive(Default)]
pub(crate) struct Embedding {
    /// If there are any, only `warnings`, `package_dir`, `sources`, `skills` and `rows` are filled in too.
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
    pub package_dir: String,
    /// The paths that were asked for, as they are written.
    pub sources: Vec<String>,
    /// The name and the value of each variable that the settings or the sources use.
    pub variables: Vec<(String, String)>,
    /// The variables that a default stands in for. Setting one must cause a rebuild too.
    pub unset_variables: Vec<String>,
    /// Sorted by name.
    pub skills: Vec<UsableSkill>,
    /// One for each of `skills`.
    pub rows: Vec<SkillRow>,
    /// The files of all the skills.
    pub files: Vec<FileRow>,
    pub blobs: Vec<Blob>,
    /// The files that are not included, and that rustc must still watch.
    pub watched: Vec<String>,
    /// In the formats XML, Markdown and list.
    pub catalogs: Vec<String>,
    pub checkout: Option<CheckoutPaths>,
}

/// How a skill's text and files get into the binary.
pub(crate) struct SkillRow {
    /// Where its `SKILL.md` is.
    pub path: String,
    /// That path from the package's folder, unless that would tell of the build machine.
    pub relative_path: Option<String>,
    /// Its text, unless that file can be included as it is.
    pub text: Option<String>,
    /// Its bytes, if they are not those of its text.
    pub original: Option<EmbeddedBytes>,
    /// Its rows in the table of files.
    pub own: Range<usize>,
    pub shared: Range<usize>,
}

pub(crate) struct FileRow {
    /// The way to it from the folder of its skill.
    pub path: String,
    pub storage: Storage,
    /// Zero unless it is compressed.
    pub unpacked_size: usize,
    pub is_executable: bool,
}

pub(crate) enum Storage {
    /// rustc includes the file at this path.
    File(String),
    /// It is the blob of this index.
    Blob(usize),
}

/// Bytes that several files have, or that are in no file.
pub(crate) struct Blob {
    pub length: usize,
    pub contents: EmbeddedBytes,
}

/// How some bytes get into the binary.
pub(crate) enum EmbeddedBytes {
    /// rustc includes the file at this path.
    File(String),
    /// They are written out in the expansion.
    Literal(Vec<u8>),
}

/// Where the sources are in the project.
pub(crate) struct CheckoutPaths {
    pub package: String,
    /// The way to the manifest and to each source, from the folder that has both.
    pub sources: Vec<(String, String)>,
}
