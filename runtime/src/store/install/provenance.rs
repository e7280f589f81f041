//! Tells a loader which tool installed a skill.

use std::path::Path;

use super::record::{Claim, Records};
use crate::registry::on_disk::InstallingTool;

/// The tool that has a record of the skill in `dir`.
pub(crate) fn installed_by(dir: &Path) -> Option<String> {
    let skills_dir = dir.parent()?;
    let name = dir.file_name()?.to_str()?;
    // To an owner without a name, every record is another tool's.
    match Records::new(skills_dir, "").read(name) {
        Ok(Claim::AnotherTool(tool)) => Some(tool),
        _ => None,
    }
}

/// The tool that installed the skill in `dir`, if nothing in it has been changed or added since. If
/// that cannot be told, the skill is taken to be the user's.
pub(crate) fn unedited_install(dir: &Path) -> Option<InstallingTool> {
    let skills_dir = dir.parent()?;
    let name = dir.file_name()?.to_str()?;
    let tool = installed_by(dir)?;
    let Ok(Claim::Ours(install)) = Records::new(skills_dir, &tool).read(name) else { return None };
    let record = &install.record;
    let is_intact = record.intact_files(dir).ok()? == record.files.len();
    if !is_intact || record.has_additions(dir).ok()? {
        return None;
    }
    Some(InstallingTool { name: tool, version: install.tool_version })
}
