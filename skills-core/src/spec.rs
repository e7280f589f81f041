//! Constants of the Agent Skills specification, and what its clients add to it.

/// The file that makes a folder a skill.
pub const SKILL_MD: &str = "SKILL.md";
/// The longest name, in characters.
pub const MAX_NAME: usize = 64;
/// The longest description, in characters.
pub const MAX_DESCRIPTION: usize = 1024;
/// The longest `compatibility`, in characters.
pub const MAX_COMPATIBILITY: usize = 500;

/// The key that keeps a skill from the model.
pub const DISABLE_MODEL_INVOCATION: &str = "disable-model-invocation";
/// The key that, when false, keeps a skill from the user's `/name`.
pub const USER_INVOCABLE: &str = "user-invocable";

/// How a `SKILL.md` that reads well here differs from what a strict client expects to reparse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Irregularity {
    /// The file is not plain UTF-8, or its lines end in a lone carriage return.
    Encoding,
    /// Something stands above the opening `---`.
    TextBeforeFrontmatter,
    /// The YAML is invalid as written, and its values were recovered.
    RecoveredYaml,
    /// A key is given twice.
    DuplicateKey,
    /// The YAML uses an anchor, an alias or a tag.
    AnchorOrTag,
}

impl std::fmt::Display for Irregularity {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Encoding => "its SKILL.md is not plain UTF-8 text",
            Self::TextBeforeFrontmatter => "text stands above its frontmatter",
            Self::RecoveredYaml => "its frontmatter is not valid as written and was recovered",
            Self::DuplicateKey => "its frontmatter gives a key twice",
            Self::AnchorOrTag => "its frontmatter uses a YAML anchor, alias or tag",
        })
    }
}

/// Whether a file starts with `#!`, and so is meant to be run.
pub fn has_shebang(contents: &[u8]) -> bool {
    // `#![` opens a Rust inner attribute.
    contents.starts_with(b"#!") && !contents.starts_with(b"#![")
}

/// Whether a file or folder name is litter from a tool or an editor, and never part of a skill.
pub fn is_litter(name: &str) -> bool {
    matches!(
        name.as_bytes(),
        b".git"
            | b"node_modules"
            | b"__pycache__"
            | b".DS_Store"
            | [.., b'~']
            | [.., b'.', b'b', b'a', b'k']
            | [.., b'.', b's', b'w', b'p' | b'o']
            | [b'#', .., b'#']
            | [b'.', b'#', ..]
    )
}
