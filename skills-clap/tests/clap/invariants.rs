//! What must hold for any text at all. The property test and the fuzz target share this.

use skills_runtime::Skill;

pub fn findings_point_into_the_page(page: &[u8]) {
    let skill =
        Skill::builder("notes", "Keeps notes.").resource("a.md", page.to_vec()).build().unwrap();
    let report = skills_clap::check([&skill], crate::program::command());
    let line_breaks = page.iter().filter(|byte| b"\r\n".contains(byte)).count();
    for finding in report.findings() {
        assert!(report.checked() > 0 && (1..=line_breaks + 1).contains(&finding.line()));
        assert!(!finding.to_string().contains(['\u{1b}', '\r', '\u{202e}', '\u{1}']));
    }
}
