//! Asks cargo what a package's build script gives the build.

use std::collections::HashMap;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};
use cargo_metadata::Message;

use super::cargo::{Package, cargo_program};
use crate::output::spinner;

/// `OUT_DIR`, and each variable that the script sets. Cargo runs the script if it is out of date.
pub(super) fn script_variables(package: &Package) -> Result<HashMap<String, String>> {
    let _progress = spinner(&format!("Running the build script of {}", package.name()));
    let output = Command::new(cargo_program())
        .args(["check", "--quiet", "--message-format=json", "--manifest-path"])
        .arg(package.manifest())
        .args(["--package", package.name()])
        .stdin(Stdio::null())
        .output()
        .context("cannot run cargo")?;
    // The check itself may fail, as it does when a skill has an error.
    for message in Message::parse_stream(&output.stdout[..]).flatten() {
        if let Message::BuildScriptExecuted(script) = message
            && script.package_id == package.metadata.id
        {
            let mut variables = HashMap::from_iter(script.env);
            variables.insert("OUT_DIR".into(), script.out_dir.into());
            return Ok(variables);
        }
    }
    bail!(
        "cargo could not run the build script:\n{}",
        String::from_utf8_lossy(&output.stderr).trim()
    )
}
