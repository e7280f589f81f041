//! Tells a loader which tool installed a skill.

use std::path::Path;

use super::record::{Install, Records};
use crate::registry::on_disk::InstallingTool;

/// Whether some tool has a record of installing the skill in `dir`.
pub(crate) fn is_installed(dir: &Path) -> bool {
    install_in(dir).is_some_and(|install| !install.record.is_empty())
}

/// The tool that installed the skill in `dir`, if nothing in it has been changed or added since. If
/// that cannot be told, the skill is taken to be the user's.
pub(crate) fn unedited_install(dir: &Path) -> Option<InstallingTool> {
    let Install { owner, tool_version, record, .. } = install_in(dir)?;
    let is_intact = record.intact_files(dir).ok()? == record.files.len();
    if !is_intact || record.has_additions(dir).ok()? {
        return None;
    }
    Some(InstallingTool { name: owner, version: tool_version })
}

fn install_in(dir: &Path) -> Option<Install> {
    Records::new(dir.parent()?, "").read(dir.file_name()?.to_str()?).ok()?
}
