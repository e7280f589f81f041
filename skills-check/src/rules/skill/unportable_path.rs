use std::collections::HashMap;

use skills_core::path;
use skills_core::text::quoted;

use crate::load::LoadedSkill;
use crate::rules::define::rule;
use crate::rules::report::{MAX_FINDINGS, Report};

rule! {
    /// A name cannot be used on Windows, differs from another only in case, or has a space that is
    /// not a plain one.
    ///
    /// Windows refuses `<>:"|?*\`, device names such as `aux`, and a dot or a space at the end. It
    /// and macOS take two names that differ in case for one. A model types a plain space, and cargo
    /// cannot watch a file with another kind in its name, as macOS gives to screenshots.
    ///
    /// This is reported:
    ///
    /// ```text
    /// assets/weather:sun.svg
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```text
    /// assets/weather-sun.svg
    /// ```
    "unportable-path", Warn;
    Skill(check)
}

fn check(skill: &LoadedSkill, report: &mut Report) {
    if let Some(fault) = skill.place.folder.as_deref().and_then(fault) {
        report.at_path(&skill.place.dir, fault).help("rename it");
    }
    let mut folded = HashMap::new();
    let faults = skill.files.iter().filter(|_| skill.skill_md.is_some()).filter_map(|file| {
        let twin = folded.insert(file.path.to_lowercase(), &file.path);
        let clash =
            twin.map(|twin| format!("this name differs from {} only in case", quoted(twin)));
        Some((file, file.path.split('/').find_map(fault).or(clash)?))
    });
    for (file, fault) in faults.take(MAX_FINDINGS) {
        report.at_path(&skill.place.dir.join(&file.path), fault).help("rename it");
    }
}

fn fault(name: &str) -> Option<String> {
    if let Some(space) = name.chars().find(|&c| path::is_odd_space(c)) {
        Some(format!(
            "{} has U+{:04X}, which looks like a space but is not one",
            quoted(name),
            u32::from(space)
        ))
    } else {
        path::is_special_on_windows(name)
            .then(|| format!("Windows cannot have a file or a folder called {}", quoted(name)))
    }
}
