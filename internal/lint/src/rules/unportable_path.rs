use std::collections::HashMap;

use skills_core::path;
use skills_core::text::quoted;
use skills_read::load::LoadedSkill;
use skills_read::rules::define::{MAX_FINDINGS, Report, rule};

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
    if let Some(message) = skill.place.folder.as_deref().and_then(why_unportable) {
        report.at_path(&skill.place.dir, message).help("rename it");
    }
    if skill.skill_md.is_none() {
        return;
    }
    let mut by_lowercase = HashMap::new();
    let mut reported = 0;
    for file in &skill.files {
        let twin = by_lowercase.insert(file.path.to_lowercase(), &file.path);
        let message = if let Some(message) = file.path.split('/').find_map(why_unportable) {
            message
        } else if let Some(twin) = twin {
            format!("this name differs from {} only in case", quoted(twin))
        } else {
            continue;
        };
        report.at_path(&skill.place.dir.join(&file.path), message).help("rename it");
        reported += 1;
        if reported == MAX_FINDINGS {
            return;
        }
    }
}

fn why_unportable(name: &str) -> Option<String> {
    if let Some(space) = name.chars().find(|&c| path::is_odd_space(c)) {
        let code = u32::from(space);
        Some(format!("{} has U+{code:04X}, which looks like a space but is not one", quoted(name)))
    } else if path::is_special_on_windows(name) {
        Some(format!("Windows cannot have a file or a folder called {}", quoted(name)))
    } else {
        None
    }
}
