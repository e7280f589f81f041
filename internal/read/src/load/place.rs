//! Where a skill is.

use std::path::{Path, PathBuf};

/// Where a skill was found.
#[derive(Clone, Debug, Default)]
pub struct SkillPlace {
    /// Its folder, as reached from the skills directory.
    pub dir: PathBuf,
    /// That folder with every link resolved.
    pub resolved_dir: PathBuf,
    /// The name of the folder. `None` for a skill read from text alone.
    pub folder: Option<String>,
    /// The path of its `SKILL.md`, as that file is really named.
    pub skill_md: PathBuf,
    /// The folders between its source and it, with `/`.
    pub category: Option<String>,
    /// Its folder, from the one that the globs of the settings start at.
    pub path_in_source: String,
    /// What it is to its source.
    pub kind: PlaceKind,
    /// Whether a build script made it.
    pub is_generated: bool,
    /// Whether a link inside its source leads to its folder or its `SKILL.md`. It then has another
    /// place too, with other neighbours and perhaps another name.
    pub is_linked: bool,
}

/// What a skill is to its source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PlaceKind {
    /// A folder among others, which is named after it.
    Member,
    /// The whole source, whatever that folder is called.
    #[default]
    Folder,
    /// The whole source, which is one file. `folder` is then the file's stem.
    File,
}

impl SkillPlace {
    /// A place that only stands for a skill.
    pub fn at(dir: &Path) -> Self {
        Self { dir: dir.into(), resolved_dir: dir.into(), skill_md: dir.into(), ..Self::default() }
    }

    /// How many folders are between its source and it.
    pub fn category_depth(&self) -> usize {
        self.category.as_ref().map_or(0, |category| category.split('/').count())
    }

    /// The skill's folder, or its file if it is only that.
    pub fn own_path(&self) -> &Path {
        if self.kind == PlaceKind::File { &self.skill_md } else { &self.dir }
    }
}
