use super::define::{Report, rule};
use crate::load::LoadedSkill;

rule! {
    /// A resource is a Git LFS pointer, and not the file that it stands for.
    ///
    /// The three lines of the pointer would be embedded in place of the file.
    ///
    /// This is reported as the start of `assets/logo.png`:
    ///
    /// ```text
    /// version https://git-lfs.github.com/spec/v1
    /// ```
    "lfs-pointer", Warn;
    Skill(check)
}

pub(super) const POINTER_START: &str = "version https://git-lfs.github.com/spec/";

fn check(skill: &LoadedSkill, report: &mut Report) {
    for file in &skill.files {
        if file.size < 1024 && file.head().starts_with(POINTER_START.as_bytes()) {
            let path = skill.place.dir.join(&file.path);
            report
                .at_path(&path, "this is a Git LFS pointer, and not the file itself")
                .help("run `git lfs pull`");
        }
    }
}
