//! Tells a loader which tool installed a skill.

use std::path::Path;

use semver::Version;

use super::record::{Claim, Records};
use super::{folder, survey};

/// The name and version of the tool that installed the skill in `dir`, if nothing in it has been
/// changed or added since. If that cannot be told, the skill is taken to be the user's.
pub(crate) fn unedited_install(dir: &Path) -> Option<(String, Option<Version>)> {
    let (skills_dir, name) = (dir.parent()?, dir.file_name()?.to_str()?);
    let Ok(Claim::AnotherTool(tool)) = Records::new(skills_dir, "").read(name) else { return None };
    let Ok(Claim::Ours(record)) = Records::new(skills_dir, &tool).read(name) else { return None };
    let is_edited = !survey::edited(dir, &record, &record.files).ok()?.is_empty()
        || folder::has_additions(dir, &record).ok()?;
    (!is_edited).then_some((tool, record.tool_version))
}
