//! The model's tools, and the host's side of a conversation.

use serde_json::{Value, json};
use skills_runtime::{Conversation, ErrorKind, Layout, Registry, Skill, StateError};

use crate::support::{SKILLS, builder, load, read, skill};

fn conversation() -> Conversation {
    Registry::from(&SKILLS).conversation()
}

fn active(conversation: &Conversation) -> Vec<String> {
    conversation.active().iter().map(|skill| skill.name().into()).collect()
}

#[test]
fn layouts() {
    let texts = [Layout::Tagged, Layout::Provenance, Layout::Strands].map(|layout| {
        load(&mut conversation().with_layout(layout), "notes").unwrap().text().to_owned()
    });
    insta::assert_snapshot!(texts.join("\n=====\n"));

    let data = load(&mut conversation(), "notes").unwrap().data().clone();
    assert_eq!(data["content"], SKILLS.get("notes").unwrap().body());
    assert_eq!(
        (&data["origin"], &data["allowed_tools"]),
        (&json!("built-in"), &json!(["Bash(git log *)", "Read"]))
    );
}

#[test]
fn the_listing_says_how_many_more_there_are() {
    let many = (0..25).fold(builder("many").body("Go."), |skill, index| {
        skill.resource(format!("scripts/{index:02}"), &b""[..])
    });
    let mut conversation = Registry::from_iter([many.build().unwrap()]).conversation();
    assert!(
        load(&mut conversation.clone().with_layout(Layout::Strands), "many")
            .unwrap()
            .text()
            .ends_with("  scripts/19\n  ... (truncated at 20 files)")
    );
    let output = load(&mut conversation, "many").unwrap();
    assert!(output.text().contains("- scripts/19\n... and 5 more. To list them, read \".\""));
    assert_eq!(output.data()["more_resources"], 5);
}

#[test]
fn a_second_load_is_short_until_the_skill_changes_or_is_forgotten() {
    let registry = Registry::from_iter([skill("notes", "First.")]);
    let mut conversation = registry.conversation();
    let is_short = |conversation: &mut Conversation| {
        load(conversation, "notes").unwrap().text().contains("already loaded")
    };
    assert!(!is_short(&mut conversation) && is_short(&mut conversation));
    assert!(!is_short(&mut registry.conversation()), "each chat has its own state");
    registry.replace(skill("notes", "Second."));
    assert!(!is_short(&mut conversation) && is_short(&mut conversation));
    assert!(conversation.reinject()[0].text().contains("Second."));
    conversation.forget("notes");
    assert!(!is_short(&mut conversation));
    registry.disable("notes");
    assert!(conversation.active().is_empty());
}

#[test]
fn a_hidden_skill_is_in_no_tool_until_the_user_activates_it() {
    let mut conversation = conversation();
    let mut seen = conversation.system_prompt() + &format!("{:?}", conversation.tools());
    seen += conversation.call("list_skills", &json!({})).unwrap().text();
    seen += conversation.call("search_skills", &json!({"query": "deploy"})).unwrap().text();
    seen += &load(&mut conversation, "deplo").unwrap_err().to_string().replace("\"deplo\"", "");
    assert!(!seen.contains("deploy"), "{seen}");
    assert_eq!(load(&mut conversation, "deploy").unwrap_err().kind(), ErrorKind::NotFound);
    assert!(
        read(&mut conversation, "deploy", "SKILL.md").is_err()
            && conversation.usable_skill("deploy").is_err()
    );

    assert!(conversation.activate("deploy").unwrap().text().contains("Run `scripts/deploy.sh`."));
    assert!(read(&mut conversation, "deploy", "scripts/deploy.sh").is_ok());
    load(&mut conversation, "notes").unwrap();
    assert_eq!(conversation.allowed_tools(), ["Bash(make deploy)", "Read", "Bash(git log *)"]);
    assert_eq!(conversation.activate("self").unwrap_err().kind(), ErrorKind::NotUserInvocable);
    assert!(load(&mut conversation, "self").is_ok());
}

#[test]
fn a_hidden_skill_that_takes_a_loaded_name_is_not_active() {
    let mut conversation = conversation();
    load(&mut conversation, "notes").unwrap();
    conversation
        .registry()
        .replace(builder("notes").hidden_from_model().allowed_tool("Bash").build().unwrap());
    assert!(read(&mut conversation, "notes", "SKILL.md").is_err());
    assert!(conversation.allowed_tools().is_empty() && conversation.reinject().is_empty());
}

#[test]
fn state_is_saved_and_restored() {
    let mut first = conversation();
    load(&mut first, "notes").unwrap();
    first.activate("deploy").unwrap();
    let mut second = conversation();
    second.restore_state(&first.save_state("ours"), "ours").unwrap();
    assert_eq!(active(&second), ["notes", "deploy"]);

    for (state, error) in [
        (json!({}), StateError::Missing),
        (json!({"ours": {"version": 2}}), StateError::UnknownVersion(2)),
        (json!({"ours": {"version": 1, "active": [1]}}), StateError::Malformed),
    ] {
        assert_eq!(second.restore_state(&state, "ours"), Err(error));
    }
    assert_eq!(active(&second), ["notes", "deploy"]);
}

#[test]
fn a_saved_skill_resumes_under_its_new_name_unless_another_has_the_old_one() {
    let skill = |name: &str| Skill::builder(name, "Plans the week.").body("Go.");
    let old = skill("plans").build().unwrap();
    let new = skill("planning").metadata("renamed-from", "plans");
    let new = new.metadata("requires-skills", "notes, agenda").build().unwrap();
    assert_eq!(Vec::from_iter(new.requires()), ["agenda", "notes"]);
    let chat_with = |skills: &[&Skill]| {
        let registry = Registry::new();
        for &skill in skills {
            registry.add(skill.clone());
        }
        registry.conversation()
    };
    let mut before = chat_with(&[&old]);
    before.activate("plans").unwrap();
    for (skills, expected) in [(&[&new][..], "planning"), (&[&new, &old], "plans")] {
        let mut resumed = chat_with(skills);
        resumed.restore_state(&before.save_state("ours"), "ours").unwrap();
        assert_eq!(active(&resumed), [expected]);
    }
}

#[test]
fn version_1_state_opens_whole() {
    let saved: Value =
        serde_json::from_str(include_str!("../fixtures/formats/state-v1.json")).unwrap();
    let mut conversation = conversation();
    conversation.restore_state(&saved, "skills").unwrap();
    assert_eq!(conversation.save_state("skills"), saved);
    assert_eq!(load(&mut conversation, "notes").unwrap().data()["already_loaded"], true);
}

#[test]
fn resources_are_text_or_described() {
    let mut conversation = conversation();
    assert_eq!(
        read(&mut conversation, "notes", "./references/guide.md").unwrap().text(),
        "Be brief.\n"
    );
    let binary = read(&mut conversation, "notes", "assets/logo.png").unwrap();
    assert_eq!(
        binary.text(),
        "\"assets/logo.png\" is a binary file of 8 bytes, so it cannot be shown as text."
    );
    let wrong = read(&mut conversation, "notes", "references/Guide.md").unwrap_err();
    assert!(wrong.to_string().contains("Available: references/guide.md, "), "{wrong}");
    assert!(
        read(&mut conversation, "notes", "scripts")
            .unwrap_err()
            .to_string()
            .contains("in it:\n- scripts/count.sh\nCall")
    );
}

#[test]
fn errors_have_a_kind_and_say_whether_to_retry() {
    let mut conversation = conversation();
    for (tool, arguments, kind) in [
        ("load_skill", r#"{"name": "ntoes"}"#, ErrorKind::NotFound),
        ("load_skill", r#"{"name": 7}"#, ErrorKind::InvalidArguments),
        ("load_skill", r#"{"name": "#, ErrorKind::InvalidArguments),
        ("load_skill", "", ErrorKind::InvalidArguments),
        ("load_skill", "[]", ErrorKind::InvalidArguments),
        (
            "read_skill_resource",
            r#"{"name": "notes", "path": "SKILL.md", "offset": -1}"#,
            ErrorKind::InvalidArguments,
        ),
        (
            "read_skill_resource",
            r#"{"name": "notes", "path": "SKILL.md", "offset": 1e30}"#,
            ErrorKind::InvalidArguments,
        ),
        ("run_skill", "{}", ErrorKind::UnknownTool),
    ] {
        let error = conversation.call_with_json_text(tool, arguments).unwrap_err();
        assert_eq!((error.kind(), error.is_retryable()), (kind, true), "{arguments}");
    }
    let error = load(&mut Registry::new().conversation(), "notes").unwrap_err();
    assert_eq!((&*error.kind().to_string(), error.is_retryable()), ("skill_unavailable", false));

    let large: Registry = (0..500).map(|index| skill(&format!("skill-{index}"), "")).collect();
    let message = load(&mut large.conversation(), "skil-421").unwrap_err().to_string();
    assert!(
        message.contains("The nearest are: skill-421, ") && message.contains("490 more. Call"),
        "{message}"
    );
}

#[test]
fn a_long_list_is_paged_without_losing_a_skill() {
    let registry: Registry = (0..100).map(|index| skill(&format!("skill-{index}"), "")).collect();
    let mut conversation = registry.conversation().with_max_result_bytes(1024);
    let mut text = String::new();
    let mut offset = json!(0);
    while !offset.is_null() {
        let page = conversation.call("list_skills", &json!({"offset": offset})).unwrap();
        assert!(page.text().len() <= 1024);
        text += page.text();
        offset = page.data()["next_offset"].clone();
    }
    assert!(
        registry
            .skills()
            .iter()
            .map(Skill::name)
            .all(|name| text.matches(&format!("- {name} (")).count() == 1)
    );
}
