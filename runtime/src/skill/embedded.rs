//! The static data that the macros write. It may change in any release.
#![allow(missing_docs)]

use skills_core::spec::Irregularity;

pub struct EmbeddedSkill {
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
    /// The path of the `SKILL.md` from the package's folder. Empty if a build script made it.
    pub source: &'static str,
    /// Empty if it has none.
    pub category: &'static str,
    /// A packed map from the relative path of another skill's folder to its name, sorted by name.
    pub links: &'static str,
    /// The files of the whole set.
    pub files: &'static [EmbeddedFile],
    /// Where this skill's resources start and end in `files`.
    pub own: (usize, usize),
    /// The same for the shared files, whose paths are from this skill's folder.
    pub shared: (usize, usize),
    pub checkout: Option<&'static ProjectMarks>,
}

/// What a record has unless it says otherwise.
pub const USUAL: EmbeddedSkill = EmbeddedSkill {
    name: "",
    description: "",
    frontmatter: "",
    allowed_tools: "",
    text: "",
    original: None,
    body_start: 0,
    model_invocable: true,
    user_invocable: true,
    irregularity: None,
    source: "",
    category: "",
    links: "",
    files: &[],
    own: (0, 0),
    shared: (0, 0),
    checkout: None,
};

impl EmbeddedSkill {
    #[inline]
    pub(crate) fn own_files(&self) -> &'static [EmbeddedFile] {
        let (start, end) = self.own;
        &self.files[start..end]
    }

    pub(crate) fn shared_files(&self) -> &'static [EmbeddedFile] {
        let (start, end) = self.shared;
        &self.files[start..end]
    }
}

/// What a macro was asked for, and where. Only a debug build has it.
pub struct MacroCall {
    pub package_dir: &'static str,
    pub dirs: &'static [&'static str],
    pub variables: &'static [(&'static str, &'static str)],
}

/// What identifies a checkout of the project that embeds a skill, on any machine.
pub struct ProjectMarks {
    pub package: &'static str,
    /// The package's `Cargo.toml` and one of its sources, both from a folder that is above the two.
    pub sources: &'static [(&'static str, &'static str)],
}

pub struct EmbeddedFile {
    pub path: &'static str,
    pub stored: &'static [u8],
    /// Zero if `stored` is not compressed.
    pub unpacked_size: usize,
    pub executable: bool,
}
