//! A skill as it was read.

use std::borrow::Cow;
use std::path::PathBuf;

use crate::diagnostic::Position;
use crate::spec::Irregularity;
use crate::text::Text;

/// A skill whose description could be read.
#[derive(Clone, Debug)]
pub struct Skill {
    /// Its name, or its folder's if it gives none.
    pub name: String,
    /// Its description, trimmed.
    pub description: String,
    /// The entries of its frontmatter, [packed](crate::packed).
    pub frontmatter: String,
    /// The tools of `allowed-tools`, [packed](crate::packed).
    pub allowed_tools: String,
    /// Whether the model is offered the skill.
    pub model_invocable: bool,
    /// Whether a user may call for the skill by name.
    pub user_invocable: bool,
    /// What would trouble a strict client.
    pub irregularity: Option<Irregularity>,
    /// Its `SKILL.md`.
    pub text: Text,
    /// Where the body starts in `text`.
    pub body_start: usize,
    /// Where its name is written.
    pub name_position: Option<Position>,
    /// Where it was found.
    pub place: Place,
    /// Its resources, sorted by path.
    pub files: Vec<File>,
}

/// Where a skill was found.
#[derive(Clone, Debug, Default)]
pub struct Place {
    /// Its folder, as reached from the skills directory.
    pub dir: PathBuf,
    /// That folder with every link resolved.
    pub resolved_dir: PathBuf,
    /// The name of the folder. `None` for a skill read from text alone.
    pub folder: Option<String>,
    /// The path of its `SKILL.md`, as that file is really named.
    pub skill_md: PathBuf,
}

/// A resource.
#[derive(Clone, Debug)]
pub struct File {
    /// Its path inside the skill, with `/`.
    pub path: String,
    /// Its length in bytes.
    pub size: u64,
    /// Whether it has an execute bit or a shebang.
    pub executable: bool,
    /// Where it really is, if a link leads to it.
    pub link_target: Option<PathBuf>,
    /// Its bytes, if they are in memory.
    pub contents: Option<Cow<'static, [u8]>>,
}
