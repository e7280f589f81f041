//! A skill that its author meant for users only is never offered to the model.

use skills_read::config::Settings;
use skills_read::diagnostic::Safety;
use skills_read::render::{self, Style};

use crate::invariants::{fixed, read};
use crate::support::{Tree, found, skill_md};

const FLAG: &str = "disable-model-invocation";

#[test]
fn a_flag_in_the_wrong_place_hides_the_skill_before_and_after_every_fix() {
    for text in [
        skill_md("notes", &format!("metadata:\n  {FLAG}: true\n"), "Go.\n"),
        skill_md("notes", &format!("metadata: {{a: b, {FLAG}: 'true'}}\n"), "Go.\n"),
        skill_md("notes", &format!("{FLAG} = true\n"), "Go.\n"),
        skill_md("notes", &format!("{FLAG}=true\n"), "Go.\n"),
        skill_md("notes", &format!("{FLAG} true\n"), "Go.\n"),
        skill_md("notes", "disable_model_invocation = true\n", "Go.\n"),
        skill_md("notes", "disable_model_invocation: true\n", "Go.\n"),
        skill_md("notes", "", &format!("---\n# Ours\ntools:\n- Bash\n\n{FLAG}: true\n---\nGo.\n")),
        format!("---\nname: notes\ndescription: Sums up long notes {FLAG}: true\n---\nGo.\n"),
        skill_md("notes", &format!("  {FLAG}: true\n"), "Go.\n"),
        skill_md("notes", "", &format!("---\n{FLAG}: true\n---\nGo.\n")),
        skill_md("notes", "", &format!("{FLAG}: true\n---\nGo.\n")),
        format!("---\nname: notes\ndescription: >\n  Sums up notes.\n  {FLAG}: true\n---\nGo.\n"),
        format!("---\nname: notes\ndescription: Sums up long notes. {FLAG}: true\n---\nGo.\n"),
    ] {
        let settings = Settings::default();
        let before = read(text.as_bytes(), &settings);
        assert!(!before.skills[0].model_invocable && !before.diagnostics.is_empty(), "{text}");
        for finding in &before.diagnostics {
            let drawn = render::snippet(finding, Style::Plain);
            assert!(!drawn.contains("under `metadata`") && !drawn.contains("in quotes"), "{drawn}");
        }
        let after = fixed(text.as_bytes(), &settings, Safety::Unsafe);
        assert!(!read(&after, &settings).skills[0].model_invocable, "{text}");
    }
}

#[test]
fn a_flag_that_is_only_talked_about_hides_nothing() {
    for text in [
        skill_md("notes", &format!("# {FLAG}: true\n"), "Go.\n"),
        format!("---\nname: notes\ndescription: 'Says when to set {FLAG}: true'\n---\nGo.\n"),
        skill_md("notes", "", &format!("Write this:\n\n```yaml\n{FLAG}: true\n```\n")),
        format!("---\nname: notes\ndescription: Explains when to set {FLAG} to true.\n---\nGo.\n"),
    ] {
        let all = read(text.as_bytes(), &Settings::default());
        assert_eq!((all.skills[0].model_invocable, &*found(&all)), (true, ""), "{text}");
    }
}

#[test]
fn codex_policy() {
    for (policy, is_offered, findings) in [
        ("policy:\n  allow_implicit_invocation: false\n", false, ""),
        ("\u{feff}policy:\r\n  allow_implicit_invocation: false\r\n", false, ""),
        ("policy:\n  allow_implicit_invocation: 'false'\n", false, "invocation-mismatch@2"),
        ("a: [\npolicy:\n  allow_implicit_invocation: false\n", false, "invocation-mismatch@3"),
        ("policy:\n  allow_implicit_invocation: true\n", true, ""),
        ("interface:\n  display_name: Notes\n", true, ""),
    ] {
        let all = Tree::with_notes().file("notes/agents/openai.yaml", policy).load();
        assert_eq!((all.skills[0].model_invocable, &*found(&all)), (is_offered, findings));
    }
}
