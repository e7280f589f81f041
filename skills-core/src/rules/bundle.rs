//! The files beside a `SKILL.md`.

use std::collections::HashSet;
use std::path::Path;

use crate::diagnostic::{Diagnostic, Source};
use crate::report::Report;
use crate::skill::{File, Place};
use crate::spec::{SKILL_MD, has_shebang};

rule! {
    /// A skill holds another `SKILL.md` in a subfolder.
    ///
    /// That one is bundled as a resource, and is not offered as a skill. Move it beside its parent.
    NESTED_SKILL = "nested-skill", Warn
}

rule! {
    /// A script's `#!` line ends in a carriage return.
    ///
    /// Unix then looks for an interpreter whose name ends in one, and the script does not start.
    /// Resources keep their bytes, so save it with LF line ends, and pin them in `.gitattributes`.
    CRLF_SCRIPT = "crlf-script", Warn
}

rule! {
    /// A skill holds a `.env` file or a private key.
    ///
    /// Anyone with the binary could read it, so it is left out, whatever this rule's level. Samples
    /// such as `.env.example` are bundled.
    SECRET_FILE = "secret-file", Warn
}

rule! {
    /// No text in the skill names a bundled file, or the folder that it is in.
    ///
    /// It adds to the binary, and the model has no reason to read it. Mention it, or leave it out
    /// with `exclude`.
    UNUSED_FILE = "unused-file", Allow
}

pub(crate) fn secret_file(path: &Path) -> Diagnostic {
    Diagnostic::new(
        &SECRET_FILE,
        path,
        "this file looks like a secret, and is left out of the skill",
    )
    .help("move it out of the skills directory, or list it in `exclude`")
}

pub(crate) fn check_resource(path: &Path, name: &str, head: &[u8], report: &mut Report) {
    if name == SKILL_MD {
        let message = "this skill is inside another, so it is only bundled as a resource";
        report.push(
            Diagnostic::new(&NESTED_SKILL, path, message)
                .help("move its folder beside the outer skill"),
        );
    }
    let head = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(head);
    if has_shebang(head)
        && let Some(end) = head.iter().position(|byte| matches!(byte, b'\r' | b'\n'))
        && head[end] == b'\r'
    {
        let line = String::from_utf8_lossy(&head[..end]);
        let message = "this `#!` line ends in a carriage return, so Unix cannot start the script";
        let finding = Source { path, text: &line }.finding(&CRLF_SCRIPT, 0..line.len(), message);
        report.push(finding.help("save it with LF line ends"));
    }
}

/// Gathers the words of a skill's texts, to find the files that none of them names.
pub(crate) struct UnusedFiles {
    /// `None` when there is nothing to find.
    words: Option<HashSet<String>>,
}

impl UnusedFiles {
    pub fn new(files: &[File], report: &Report) -> Self {
        Self { words: (!files.is_empty() && report.wants(&UNUSED_FILE)).then(HashSet::new) }
    }

    pub fn is_wanted(&self) -> bool {
        self.words.is_some()
    }

    pub fn mentioned_in(&mut self, text: &str) {
        let Some(words) = &mut self.words else { return };
        for path in text.split(|c: char| !c.is_alphanumeric() && !"._-/".contains(c)) {
            let path = path.trim_end_matches('.');
            // A folder counts only where it is named alone, as `fonts/`.
            let last = path.trim_end_matches('/').rfind('/').map_or(0, |slash| slash + 1);
            if !words.contains(&path[last..]) {
                words.insert(path[last..].to_owned());
            }
        }
    }

    pub fn finish(self, place: &Place, files: &[File], report: &mut Report) {
        let Some(words) = self.words else { return };
        for file in files {
            let name = file.path.rsplit(['/', ' ']).next().unwrap_or_default();
            let is_named =
                file.path.split_inclusive('/').chain([name]).any(|part| words.contains(part))
                    || name
                        .strip_suffix(".py")
                        .is_some_and(|module| words.contains(module) || module == "__init__");
            let is_for_others = ["LICENSE", "LICENCE", "NOTICE", "README", "agents/"]
                .iter()
                .any(|start| file.path.starts_with(start));
            if !is_named && !is_for_others {
                let finding = Diagnostic::new(
                    &UNUSED_FILE,
                    &place.dir.join(&file.path),
                    "no text in the skill names this file",
                );
                report.push(finding.help("mention it in SKILL.md, or leave it out with `exclude`"));
            }
        }
    }
}
