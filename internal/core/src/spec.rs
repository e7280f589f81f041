//! The Agent Skills specification, what its clients add to it, and our own limits.

/// The file that makes a folder a skill.
pub const SKILL_MD: &str = "SKILL.md";
/// The folder beside a `SKILL.md` that has the skill's tests, with their answers.
pub const EVALS_DIR: &str = "evals";
/// The longest name, in characters.
pub const MAX_NAME: usize = 64;
/// The longest description, in characters.
pub const MAX_DESCRIPTION: usize = 1024;
/// The longest `compatibility`, in characters.
pub const MAX_COMPATIBILITY: usize = 500;

/// How deep folders, and YAML values, may nest.
pub const MAX_DEPTH: usize = 32;
/// The most YAML nodes in one frontmatter, counting each use of an alias.
pub const MAX_YAML_NODES: usize = 10_000;
/// The most files in one skill.
pub const MAX_FILES: usize = 50_000;
/// The most skills in one run.
pub const MAX_SKILLS: usize = 50_000;
/// The largest resource in bytes, unless the settings raise it.
pub const MAX_FILE_SIZE: u64 = 64 << 20;

/// The key that keeps a skill from the model.
pub const DISABLE_MODEL_INVOCATION: &str = "disable-model-invocation";
/// The key that, when false, keeps a skill from the user's `/name`.
pub const USER_INVOCABLE: &str = "user-invocable";

/// What a key takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueShape {
    /// Any scalar, read as it is written.
    Text,
    /// Keys with values.
    Map,
    /// The names of tools, as text or a list.
    Tools,
    /// A yes or a no.
    Flag,
    /// Whatever its client takes.
    Any,
}

/// A frontmatter key that the specification or a client knows.
#[derive(Debug)]
pub struct Key {
    /// How it is written.
    pub name: &'static str,
    /// What it takes.
    pub shape: ValueShape,
    /// Whether the specification has it.
    pub is_standard: bool,
    /// Whether its value is sentences.
    pub is_prose: bool,
}

/// Every known key.
pub const KEYS: &[Key] = &[
    Key::standard("name", ValueShape::Text),
    Key::standard("description", ValueShape::Text).prose(),
    Key::standard("license", ValueShape::Text),
    Key::standard("compatibility", ValueShape::Text).prose(),
    Key::standard("allowed-tools", ValueShape::Tools),
    Key::standard("metadata", ValueShape::Map),
    Key::of_client(DISABLE_MODEL_INVOCATION, ValueShape::Flag),
    Key::of_client(USER_INVOCABLE, ValueShape::Flag),
    Key::of_client("when_to_use", ValueShape::Any).prose(),
    Key::of_client("argument-hint", ValueShape::Any),
    Key::of_client("disallowed-tools", ValueShape::Any),
    Key::of_client("arguments", ValueShape::Any),
    Key::of_client("model", ValueShape::Any),
    Key::of_client("effort", ValueShape::Any),
    Key::of_client("context", ValueShape::Any),
    Key::of_client("agent", ValueShape::Any),
    Key::of_client("background", ValueShape::Any),
    Key::of_client("paths", ValueShape::Any),
    Key::of_client("hooks", ValueShape::Any),
    Key::of_client("shell", ValueShape::Any),
];

impl Key {
    /// The known key called `name`.
    pub fn find(name: &str) -> Option<&'static Self> {
        KEYS.iter().find(|key| key.name == name)
    }

    const fn standard(name: &'static str, shape: ValueShape) -> Self {
        Self { name, shape, is_standard: true, is_prose: false }
    }

    const fn of_client(name: &'static str, shape: ValueShape) -> Self {
        Self { name, shape, is_standard: false, is_prose: false }
    }

    const fn prose(self) -> Self {
        Self { is_prose: true, ..self }
    }
}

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

/// Whether `path` is in the [`EVALS_DIR`] of its skill, or of a skill inside that one. `has_file`
/// says whether the skill has a resource.
pub fn is_eval(path: &str, has_file: impl Fn(&str) -> bool) -> bool {
    crate::path::folders(path).any(|folder| {
        let (above, name) = crate::path::split(folder);
        name == EVALS_DIR && (above.is_empty() || has_file(&format!("{above}{SKILL_MD}")))
    })
}

/// Whether a file starts with `#!`, and so is meant to be run.
pub fn has_shebang(contents: &[u8]) -> bool {
    // `#![` opens a Rust inner attribute.
    contents.starts_with(b"#!") && !contents.starts_with(b"#![")
}
