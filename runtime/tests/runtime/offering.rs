//! Which tools the model is offered, and what their results tell it to do.

use serde_json::json;
use skills_runtime::{Conversation, Disclosure, Registry, ScriptRunner, Skill, Tool};

use crate::support::{builder, load, read, skill};

fn offered(conversation: &Conversation) -> Vec<Tool> {
    conversation.tools().iter().map(|tool| tool.tool()).collect()
}

#[test]
fn a_tool_is_offered_only_if_it_can_help() {
    let registry = Registry::from_iter([skill("maps", "Go."), skill("tides", &"Go. ".repeat(300))]);
    let mut chat = registry.conversation().with_scripts(ScriptRunner::new(|_| false));
    assert_eq!(offered(&chat), [Tool::Load]);
    assert!(!chat.system_prompt().contains("read_skill_resource"));
    assert!(
        chat.call("list_skills", &json!({})).is_ok() && read(&mut chat, "maps", "SKILL.md").is_ok()
    );
    assert_eq!(offered(&chat.fork().with_tools([Tool::Search])), [Tool::Search]);
    assert_eq!(offered(&chat.fork().with_max_result_bytes(1024)), [Tool::Load, Tool::ReadResource]);
    let deferred = chat.fork().with_disclosure(Disclosure::Deferred);
    assert_eq!(offered(&deferred), [Tool::Load, Tool::List, Tool::Search]);
    assert_eq!(offered(&deferred.with_pinned(["maps", "tides"])), [Tool::Load]);

    registry
        .add(builder("winds").hidden_from_model().resource("a.sh", &b"ls"[..]).build().unwrap());
    assert_eq!(offered(&chat), [Tool::Load]);
    chat.activate("winds").unwrap();
    assert_eq!(offered(&chat), [Tool::Load, Tool::ReadResource, Tool::RunScript]);
}

#[test]
fn each_error_says_what_to_call_next() {
    let with_file = builder("winds").resource("a.md", &b"A."[..]).build().unwrap();
    let mut chat = Registry::from_iter([skill("maps", "Go."), with_file]).conversation();
    let first = r#"Call load_skill with name "maps" first, and follow what it returns."#;
    assert!(read(&mut chat, "maps", "guide.md").unwrap_err().to_string().ends_with(first));
    for name in ["maps", "winds"] {
        load(&mut chat, name).unwrap();
    }
    for (tool, arguments, step) in [
        (
            "read_skill_resource",
            r#"{"name": "maps", "path": "x"}"#,
            "do not call read_skill_resource",
        ),
        (
            "read_skill_resource",
            r#"{"name": "winds", "path": "x"}"#,
            "Call read_skill_resource again",
        ),
        ("read_skill_resource", r#"{"name": "mops", "path": "x"}"#, "Call load_skill with one of"),
        ("load_skill", "{}", "call load_skill again"),
        ("load_skill", "{", "call load_skill again"),
        ("open_skill", "{", "call load_skill or read_skill_resource."),
    ] {
        let error = chat.call_with_json_text(tool, arguments).unwrap_err().to_string();
        assert!(error.contains(step), "{error}");
    }
}

#[test]
fn the_users_arguments_outlast_their_turn() {
    let usual = Registry::from_iter([skill("fix", "Fix $ARGUMENTS.")]).conversation();
    for mut chat in [usual.fork(), usual.with_substitution()] {
        chat.slash("/fix some words").unwrap().unwrap();
        for arguments in [json!(null), json!("")] {
            chat.end_turn();
            let again = chat.call("load_skill", &json!({"name": "fix", "arguments": arguments}));
            assert_eq!(again.unwrap().data()["already_loaded"], true);
        }
        assert_eq!(chat.save_state("skills")["skills"]["active"][0]["arguments"], "some words");
    }
}

#[test]
fn an_image_with_too_long_a_side_is_described() {
    let gif = |width: u16, height: u16| {
        [b"GIF89a", &width.to_le_bytes()[..], &height.to_le_bytes(), &[0; 9]].concat()
    };
    let images = builder("maps").resource("wide", gif(8001, 1)).resource("tall", gif(1, 8001));
    let images = images.resource("most", gif(8000, 8000)).build().unwrap();
    let mut chat = Registry::from_iter([images]).conversation();
    assert!(read(&mut chat, "maps", "most").unwrap().image().is_some());
    for (path, size) in [("wide", "8001 by 1 pixels"), ("tall", "1 by 8001 pixels")] {
        let output = read(&mut chat, "maps", path).unwrap();
        assert!(output.image().is_none() && output.text().contains(size), "{output:?}");
    }
}

#[test]
fn search_tells_languages_apart_and_reads_every_width() {
    let skills = [
        ("one", "Reviews C code."),
        ("three", "Reviews C# code."),
        ("two", "Reviews C++ code."),
        ("four", "データベースを調べる"),
    ];
    let registry: Registry = skills
        .map(|(name, text)| Skill::builder(name, text).build().unwrap())
        .into_iter()
        .collect();
    for (query, name) in [
        ("C", "one"),
        ("c++17", "two"),
        ("cpp", "two"),
        ("(C#)", "three"),
        ("Ｃ＃", "three"),
        ("ﾃﾞｰﾀﾍﾞｰｽ", "four"),
    ] {
        let hits = registry.search(query, 5);
        assert_eq!(
            hits.iter().map(|hit| hit.skill().name()).collect::<Vec<_>>(),
            [name],
            "{query}"
        );
    }
}
