//! Conversations with only some of the skills, or of the tools.

use serde_json::{Value, json};
use skills_runtime::{
    Conversation, Disclosure, Format, Provider, Registry, Skills, Tool, include_skills,
};

use crate::support::{is_deferred, load, read, skill};

static LINKED: Skills = include_skills!("tests/fixtures/linked");

#[test]
fn a_filtered_skill_is_nowhere_to_be_seen() {
    let registry = Registry::from(&LINKED);
    let cache = tempfile::tempdir().unwrap();
    let mut parent = registry.conversation().with_cache_dir(cache.path());
    parent.activate("shed").unwrap();
    let mut helper = parent.clone().with_filter(|skill| skill.category() == Some("garden"));
    helper.restore_state(&parent.save_state("skills"), "skills").unwrap();
    assert!(
        helper.active().is_empty()
            && helper.reinject().is_empty()
            && helper.slash("/shed").is_none()
    );
    assert!(read(&mut helper, "beds", "../../tools/shed/SKILL.md").is_err());
    let seen = [
        helper.system_prompt(),
        Value::from(helper.tools_json(Provider::Anthropic)).to_string(),
        helper.call("list_skills", &json!({})).unwrap().text().into(),
        helper.call("search_skills", &json!({"query": "shed"})).unwrap().text().into(),
        load(&mut helper, "shet").unwrap_err().to_string(),
        helper.activate("shet").unwrap_err().to_string(),
    ];
    assert!(seen.iter().all(|text| !text.contains("shed") && text.contains("beds")), "{seen:#?}");
    let loaded = load(&mut helper, "beds").unwrap();
    let dir = std::path::Path::new(loaded.data()["directory"].as_str().unwrap());
    assert!(dir.join("../yard").exists() && !dir.join("../shed").exists());
}

#[test]
fn filters_add_up_and_follow_the_registry() {
    let registry = Registry::from_iter(["a1", "a2", "b1"].map(|name| skill(name, "Go.")));
    let helper = registry.conversation().with_filter(|skill| skill.name().starts_with('a'));
    let helper = helper.with_filter(|skill| !skill.name().ends_with('2'));
    let names = || helper.skills().iter().map(|skill| skill.name().to_owned()).collect::<Vec<_>>();
    assert_eq!(names(), ["a1"]);
    registry.add(skill("a3", "Go."));
    registry.disable("a1");
    assert_eq!(names(), ["a3"]);
}

#[test]
fn no_text_names_a_tool_that_is_left_out() {
    let usual = || {
        Registry::from(&LINKED)
            .conversation()
            .with_disclosure(Disclosure::Deferred)
            .with_format(Format::Markdown)
    };
    let names = |conversation: &Conversation| {
        conversation.tools().iter().map(|tool| tool.tool()).collect::<Vec<_>>()
    };
    let mut loading = usual().with_tools([Tool::Load, Tool::RunScript]);
    assert_eq!((names(&loading), is_deferred(&loading)), (vec![Tool::Load], false));
    assert!(!loading.handles("list_skills") && loading.call("list_skills", &json!({})).is_err());
    let text = loading.system_prompt() + load(&mut loading, "beds").unwrap().text();
    assert!(
        !["read_skill", "list_skills", "search_skills"].iter().any(|tool| text.contains(tool)),
        "{text}"
    );
    assert!(!usual().with_tools([Tool::ReadResource]).system_prompt().contains("load_skill"));
}
