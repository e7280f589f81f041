//! A scripted model, in each provider's own shapes. `.ci/providers.py` holds the snapshots to the
//! types of the providers' SDKs.

use serde_json::{Value, json};
use skills_runtime::{Provider, Registry, Skills, include_skills};

use crate::support::skill;

static AGENT: Skills = include_skills!("tests/fixtures/agent");

const PROVIDERS: [Provider; 4] =
    [Provider::Anthropic, Provider::OpenAiChat, Provider::OpenAiResponses, Provider::Gemini];

fn call(provider: Provider, name: &str, input: &Value) -> Value {
    let text = input.to_string();
    match provider {
        Provider::Anthropic => {
            json!({"type": "tool_use", "id": "c1", "name": name, "input": input})
        }
        Provider::OpenAiChat => {
            json!({"type": "function", "id": "c1", "function": {"name": name, "arguments": text}})
        }
        Provider::OpenAiResponses => {
            json!({"type": "function_call", "id": "item", "call_id": "c1", "name": name, "arguments": text})
        }
        _ => json!({"functionCall": {"id": "c1", "name": name, "args": input}}),
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_command_a_link_and_a_script() {
    for provider in PROVIDERS {
        let runner = skills_runtime::ScriptRunner::new(|_| true);
        let mut conversation =
            Registry::from(&AGENT).conversation().with_substitution().with_scripts(runner);
        assert!(
            conversation
                .system_prompt()
                .contains("Fixes a reported issue. Use when the user gives")
        );
        let command = conversation.slash("/fix 42 'two words'").unwrap().unwrap();
        assert!(command.text().contains("Fix issue 42, \"two words\"."));

        let calls = [
            ("read_skill_resource", json!({"name": "fix", "path": "../rules/SKILL.md"})),
            (
                "run_skill_script",
                json!({"name": "rules", "path": "scripts/branch.sh", "args": ["42"]}),
            ),
            ("read_skill_resource", json!({"name": "rules", "path": "assets/dot.gif"})),
            ("load_skill", json!({"name": "nope", "arguments": null})),
        ];
        let calls = calls.map(|(name, input)| call(provider, name, &input));
        let results = calls.each_ref().map(|call| conversation.answer(provider, call).unwrap());
        assert!(
            results[0].to_string().contains("Name the branch")
                && results[1].to_string().contains("fix-42")
        );
        // With the keys sorted, whichever features serde_json has.
        let mut all = json!({"tools": conversation.tools_json(provider)[..1], "calls": calls, "results": results});
        all.sort_all_objects();
        insta::assert_snapshot!(format!("{provider:?}"), format!("{all:#}"));
    }
}

#[test]
fn only_calls_of_skill_tools_are_answered() {
    let mut conversation = Registry::from(&AGENT).conversation();
    for provider in PROVIDERS {
        let own = call(provider, "bash", &json!({}));
        for other in [&own, &json!({"type": "text", "text": "Hello"}), &json!(null), &json!([1])] {
            assert_eq!(conversation.answer(provider, other), None);
        }
        let result = provider.tool_result(&own, Err("no such file")).unwrap().to_string();
        assert!(result.contains("c1") && result.to_lowercase().contains("error"), "{result}");
    }
    let without_id =
        conversation.answer(Provider::Gemini, &json!({"name": "list_skills"})).unwrap();
    assert_eq!(without_id["functionResponse"].as_object().unwrap().len(), 2);
}

#[test]
fn strict_mode_is_a_choice_and_limits_the_enum() {
    let many: Registry = (0..240).map(|number| skill(&format!("skill-{number}"), "Go.")).collect();
    let has = |strict: Option<bool>, part: &str| {
        let conversation = strict
            .into_iter()
            .fold(many.conversation(), |usual, strict| usual.with_strict_tools(strict));
        PROVIDERS.map(|provider| {
            Value::from(conversation.tools_json(provider)).to_string().contains(part)
        })
    };
    assert_eq!(has(None, r#""strict":true"#), [false, true, true, false]);
    assert_eq!(has(Some(true), r#""strict":true"#), [true, true, true, false]);
    assert_eq!(has(Some(false), r#""strict":true"#), [false; 4]);
    assert_eq!(has(None, r#""enum""#), [true, true, true, false]);
    assert_eq!(has(Some(true), r#""enum""#), [false, true, true, false]);
}
