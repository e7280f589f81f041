use super::define::{Report, rule};
use crate::diagnostic::{FixAction, Safety};
use crate::load::{Document, LoadedSkill};
use crate::text_file::Encoding;

rule! {
    /// A `SKILL.md` has a byte-order mark or is UTF-16, or a bundled Markdown file is not UTF-8.
    ///
    /// The `SKILL.md` reads correctly here, but many clients find no frontmatter in it. A resource
    /// keeps its bytes, so the model is told that it is binary. Where the encoding is certain, the
    /// fix saves the file as plain UTF-8.
    ///
    /// This is reported:
    ///
    /// ```text
    /// echo $text > SKILL.md     in Windows PowerShell 5, which writes UTF-16
    /// ```
    "not-plain-utf8", Warn, Spec => Deny, Anthropic => Deny;
    Skill(check_skill_md), Skill(check_resources)
}

fn check_skill_md(skill: &LoadedSkill, report: &mut Report) {
    // Damage belongs to `invalid-encoding`.
    let Some(file) = skill.skill_md.as_ref().filter(|file| file.damage.is_none()) else {
        return;
    };
    let message = match file.encoding {
        Encoding::Utf8 => return,
        Encoding::Utf8Bom => "this file starts with a byte-order mark",
        Encoding::Utf16 => "this file is UTF-16",
    };
    report
        .at(file, 0..0, message)
        .help("save it as UTF-8 without a byte-order mark")
        .fix(Safety::Safe, FixAction::ToUtf8);
}

fn check_resources(skill: &LoadedSkill, report: &mut Report) {
    for Document { file, .. } in skill.files.iter().filter_map(|file| file.document()) {
        if file.damage.is_some() || file.encoding == Encoding::Utf16 {
            let message = "this file is not UTF-8 text, so the model cannot read it";
            let finding = report
                .at(file, file.damage.clone().unwrap_or_default(), message)
                .help("save it as UTF-8");
            if file.damage.is_none() {
                finding.fix(Safety::Safe, FixAction::ToUtf8);
            }
        }
    }
}
