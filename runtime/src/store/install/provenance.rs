//! Tells a loader which tool installed a skill.

use std::path::Path;

use super::record::{Claim, Records};
use crate::registry::on_disk::InstallingTool;

/// The tool that has a record of the skill in `dir`.
pub(crate) fn installed_by(dir: &Path) -> Option<String> {
    match Records::new(dir.parent()?, "").read(dir.file_name()?.to_str()?) {
        Ok(Claim::AnotherTool(tool)) => Some(tool),
        _ => None,
    }
}

/// The tool that installed the skill in `dir`, if nothing in it has been
/// changed or added since. If that cannot be told, the skill is taken to be the user's.
pub(crate) fn unedited_install(dir: &Path) -> Option<InstallingTool> {
    let (skills_dir, name) = (dir.parent()?, dir.file_name()?.to_str()?);
    let tool = installed_by(dir)?;
    let Ok(Claim::Ours(install)) = Records::new(skills_dir, &tool).read(name) else { return None };
    let record = &install.record;
    let is_untouched =
        record.intact_files(dir).ok()? == record.files.len() && !record.has_additions(dir).ok()?;
    is_untouched.then_some(InstallingTool { name: tool, version: install.tool_version })
}
