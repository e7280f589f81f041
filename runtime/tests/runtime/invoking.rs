//! Arguments, variables, turns, and the rest of how a skill is called for.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use skills_runtime::{Conversation, Disclosure, Format, Output, Registry, Skill};

use crate::support::{DESCRIPTION, load, skill, with_keys};

fn chat(skill: Skill) -> Conversation {
    Registry::from_iter([skill]).conversation()
}

fn content(output: &Output) -> String {
    output.data()["content"].as_str().unwrap().into()
}

fn filled(body: &str, arguments: &str) -> String {
    let skill = with_keys("fix", "arguments: [issue, issue-title]", body);
    content(&chat(skill).with_variable("SESSION", "$0").activate_with("fix", arguments).unwrap())
}

#[test]
fn placeholders_follow_claude_codes_rules() {
    for (body, arguments, expected) in [
        ("<$ARGUMENTS>", " 42 'two words' ", "<42 'two words'>"),
        (
            "$0|$1|$ARGUMENTS[1]|$2|$ARGUMENTS[2]",
            "42 'two words'",
            "42|two words|two words|$2|$ARGUMENTS[2]",
        ),
        ("$issue|$issue-title|$issues|$other", "a b", "a|b|$issues|$other"),
        ("<$issue-title>", "a", "<>"),
        (r"\$0 \$ARGUMENTS \$issue \$x \\$0", "a", r"$0 $ARGUMENTS $issue \$x \\a"),
        (r"\${SESSION} ${OTHER} {baseDir} $0", "a", r"\$0 ${OTHER} {baseDir} a"),
        ("$0 $1 $2 $3", r#"#42 C:\notes "a \"b\"" don't"#, r#"#42 C:\notes a "b" don't"#),
        ("$0|$1", "it's Bob's", "it's|Bob's"),
        ("$0|$1|$2", r"a\ b '' é", "a b||é"),
        ("$0 $1", "$1 ${SESSION}", "$1 ${SESSION}"),
        ("It costs $5.\n", "a", "It costs $5.\n\nARGUMENTS: a"),
        (
            "Review $0 per the guide. Use awk, and don't touch $1.",
            "a b",
            "Review a per the guide. Use awk, and don't touch b.",
        ),
        ("$0 costs $1.50, in $B$2.", "a b c", "a costs $1.50, in $B$2."),
        ("Run `awk '{ print $1 }' $ARGUMENTS`.", "a b", "Run `awk '{ print $1 }' a b`."),
        ("!`date` $ARGUMENTS\n", "", "!`date` \n"),
    ] {
        assert_eq!(filled(body, arguments), expected, "{body}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn what_is_inserted_is_never_expanded(arguments in r#"(\$0|\$ARGUMENTS|\$issue|\$\{SESSION\}|[\\'"é ]){0,12}"#) {
        prop_assert_eq!(filled("<$ARGUMENTS>", &arguments), format!("<{}>", arguments.trim()));
    }

    #[test]
    fn a_quoted_word_arrives_whole(words in prop::collection::vec(r#"[a$0\\"é #]{0,6}"#, 3)) {
        let arguments: Vec<_> = words.iter().map(|word| format!("'{word}'")).collect();
        prop_assert_eq!(filled("$0|$issue-title|$ARGUMENTS[2]", &arguments.join(" ")), words.join("|"));
    }

    #[test]
    fn a_body_without_placeholders_stays(body in r"x[$\\{}\[\]é ]{0,20}") {
        prop_assert_eq!(filled(&body, ""), body);
    }
}

#[test]
fn bodies_stay_verbatim_unless_the_host_asks() {
    let body = "Fix $ARGUMENTS in ${CLAUDE_SKILL_DIR} and {baseDir}.";
    let cache = tempfile::tempdir().unwrap();
    let mut plain = chat(skill("fix", body)).with_cache_dir(cache.path());
    let mut filling = plain.clone().with_substitution();
    let call = json!({"name": "fix", "arguments": "42"});
    assert_eq!(content(&plain.call("load_skill", &call).unwrap()), body);
    assert_eq!(plain.tools()[0].input_schema()["properties"].get("arguments"), None);

    let output = filling.call("load_skill", &call).unwrap();
    let dir = output.data()["directory"].as_str().unwrap();
    assert_eq!(content(&output), format!("Fix 42 in {dir} and {dir}."));
    assert_eq!(filling.tools()[0].input_schema()["required"], json!(["name"]));
}

#[test]
fn only_other_arguments_load_a_skill_again() {
    let mut conversation = chat(skill("fix", "Fix $0.")).with_substitution();
    conversation.slash("/fix 1").unwrap().unwrap();
    let repeats = [json!("1"), json!(2), json!("2"), json!(null), json!("")].map(|arguments| {
        let output =
            conversation.call("load_skill", &json!({"name": "fix", "arguments": arguments}));
        output.unwrap().data()["already_loaded"] == true
    });
    // The fourth is the same load as the third, so the model insists.
    assert_eq!(repeats, [true, false, true, false, false]);
}

#[test]
fn paging_reinjecting_and_saving_keep_the_arguments() {
    let fresh = chat(skill("fix", &"Fix $1, é.\n".repeat(300))).with_max_result_bytes(1024);
    let mut first = fresh.clone();
    let loaded = first.activate_with("fix", "42 'two words'").unwrap();
    let mut resumed = fresh.clone();
    resumed.restore_state(&first.save_state("skills"), "skills").unwrap();
    assert_eq!(resumed.reinject(), std::slice::from_ref(&loaded));

    let mut whole = String::new();
    let mut page = loaded.clone();
    while let Some(offset) = page.data()["next_offset"].as_u64() {
        whole += &content(&page);
        page = resumed
            .call(
                "read_skill_resource",
                &json!({"name": "fix", "path": "SKILL.md", "offset": offset}),
            )
            .unwrap();
    }
    assert_eq!(whole + &content(&page), "Fix two words, é.\n".repeat(300));

    // A server answers each call from a conversation that has loaded nothing.
    let rest =
        json!({"name": "fix", "path": "SKILL.md", "offset": 900, "arguments": "42 'two words'"});
    let [stateless, stateful] = [fresh, resumed.clone()]
        .map(|chat| chat.with_substitution().call("read_skill_resource", &rest));
    assert_eq!(stateless, stateful);

    let stored = serde_json::from_str(include_str!("../fixtures/formats/state-v1-arguments.json"));
    resumed.restore_state(&stored.unwrap(), "skills").unwrap();
    let text = resumed.reinject()[0].text().to_owned();
    assert!(text.contains("not a new request") && text.contains(&loaded.text()[..100]), "{text}");
}

#[test]
fn a_slash_calls_only_for_a_skill_that_the_user_may_use() {
    let mut conversation = chat(with_keys("fix", "user-invocable: false", "Go."));
    assert!(conversation.slash("/fix\nnow").unwrap().is_err());
    assert!(
        ["fix", "/", "/help", "/fix/it", "a /fix"]
            .iter()
            .all(|text| conversation.slash(text).is_none())
    );
}

#[test]
fn tool_rules_end_with_the_turn() {
    let keys = "allowed-tools: Bash(${BIN}/x *) Read\ndisallowed-tools: [Edit, 'Bash(rm a, b)']";
    let mut conversation =
        chat(with_keys("fix", keys, "Go.")).with_substitution().with_variable("BIN", "/bin");
    let rules = |conversation: &Conversation| {
        [conversation.allowed_tools(), conversation.disallowed_tools()].concat()
    };
    load(&mut conversation, "fix").unwrap();
    assert_eq!(rules(&conversation), ["Bash(/bin/x *)", "Read", "Edit", "Bash(rm a, b)"]);

    conversation.end_turn();
    conversation.restore_state(&conversation.save_state("skills"), "skills").unwrap();
    assert_eq!((conversation.reinject().len(), rules(&conversation).len()), (1, 0));
    assert_eq!(load(&mut conversation, "fix").unwrap().data()["already_loaded"], true);
    assert_eq!(rules(&conversation).len(), 4);
}

#[test]
fn the_model_cannot_call_for_a_user_only_skill_again() {
    let keys = "disable-model-invocation: true\nallowed-tools: Bash";
    let mut conversation = chat(with_keys("deploy", keys, "Deploy $0.")).with_substitution();
    assert!(load(&mut conversation, "deploy").is_err());
    conversation.slash("/deploy staging").unwrap().unwrap();
    conversation.end_turn();
    let again =
        conversation.call("load_skill", &json!({"name": "deploy", "arguments": "production"}));
    assert!(
        again.unwrap().text().contains("already loaded") && conversation.allowed_tools().is_empty()
    );
}

#[test]
fn tools_that_the_host_lacks_are_listed() {
    let keys = "allowed-tools: Bash(git *) Bash(ls) Read mcp__db__* mcp__web load_skill";
    let missing = chat(with_keys("fix", keys, "Go.")).missing_tools(["Read", "mcp__db__query"]);
    let missing: Vec<_> = missing.iter().map(|lack| (lack.skill(), lack.tool())).collect();
    assert_eq!(missing, [("fix", "Bash"), ("fix", "mcp__web")]);
}

#[test]
fn a_call_to_a_skill_as_a_tool_gets_a_hint() {
    let hidden = with_keys("deploy", "disable-model-invocation: true", "Go.");
    let mut conversation =
        Registry::from_iter([skill("code-review", "Go."), hidden]).conversation();
    let error = conversation.call("code_review", &json!({})).unwrap_err().to_string();
    assert!(error.contains(r#"Call load_skill with name "code-review""#), "{error}");
    assert_eq!((conversation.handles("code-review"), conversation.hint("deploy")), (false, None));
}

#[test]
fn when_to_use_follows_the_description() {
    let catalog = |keys: &str| {
        Registry::from_iter([with_keys("a", keys, "Go.")]).catalog(Format::List).into_owned()
    };
    assert_eq!(
        catalog("when_to_use: After a call."),
        format!("  - a: {DESCRIPTION} After a call.")
    );
    assert_eq!(catalog("when_to_use: [one, two]"), format!("  - a: {DESCRIPTION} one; two"));
    assert_eq!(catalog("when_to_use: null"), format!("  - a: {DESCRIPTION}"));
    assert_eq!(catalog(&format!("when_to_use: {}", "é".repeat(2000))).chars().count(), 7 + 1536);
}

#[test]
fn disclosure_has_plain_names() {
    assert_eq!(
        ["deferred", "Up-Front"].map(str::parse),
        [Ok(Disclosure::Deferred), Ok(Disclosure::UpFront)]
    );
}

#[test]
fn the_model_can_take_back_its_own_arguments_after_a_resume() {
    let fresh = chat(skill("fix", "Fix [$ARGUMENTS].")).with_substitution();
    let load_with = |conversation: &mut Conversation, arguments: &str| {
        let call = json!({"name": "fix", "arguments": arguments});
        conversation.call("load_skill", &call).unwrap().text().to_owned()
    };
    let mut first = fresh.clone();
    first.activate_with("fix", "12").unwrap();
    assert!(load_with(&mut first, "").contains("already loaded"));
    assert!(load_with(&mut first, "34").contains("Fix [34]."));

    let mut resumed = fresh;
    resumed.restore_state(&first.save_state("skills"), "skills").unwrap();
    assert!(load_with(&mut resumed, "").contains("Fix []."));
}
