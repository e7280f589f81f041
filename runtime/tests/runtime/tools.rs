//! The system prompt and the tool definitions.

use serde_json::{Value, json};
use skills_core::tokens::estimate as estimate_tokens;
use skills_runtime::{Disclosure, Format, Provider, Registry, Skill, Tool, ToolNames};

use crate::support::{SKILLS, builder, is_deferred, load, read, skill};

const PROVIDERS: [Provider; 4] =
    [Provider::Anthropic, Provider::OpenAiChat, Provider::OpenAiResponses, Provider::Gemini];

#[test]
fn each_provider_has_its_shape() {
    let all = [Tool::Load, Tool::ReadResource, Tool::List, Tool::Search];
    let conversation = Registry::from(&SKILLS).conversation().with_tools(all);
    let tools = PROVIDERS.map(|provider| conversation.tools_json(provider));
    let gemini = tools[3][0]["functionDeclarations"].as_array().unwrap();
    for (index, neutral) in conversation.tools().iter().enumerate() {
        let name = neutral.name();
        let description = neutral.description();
        let schema = neutral.input_schema();
        assert_eq!(schema["additionalProperties"], false);
        assert_eq!(
            tools[0][index],
            json!({"name": name, "description": description, "input_schema": schema})
        );
        assert_eq!(
            gemini[index],
            json!({"name": name, "description": description, "parametersJsonSchema": schema})
        );

        let strict = &tools[2][index]["parameters"];
        assert_eq!(
            strict["required"].as_array().unwrap().len(),
            strict["properties"].as_object().unwrap().len()
        );
        let mut function =
            json!({"name": name, "description": description, "parameters": strict, "strict": true});
        assert_eq!(tools[1][index], json!({"type": "function", "function": function}));
        function["type"] = "function".into();
        assert_eq!(tools[2][index], function);
    }
    assert_eq!(gemini.len(), 4);
    assert_eq!(
        tools[0][0]["input_schema"]["properties"]["name"]["enum"],
        json!(["3d-model", "notes", "self"])
    );
    assert_eq!(
        tools[2][1]["parameters"]["properties"]["offset"]["type"],
        json!(["integer", "null"])
    );
}

#[test]
fn names_are_an_enum_while_openai_takes_it() {
    for (count, length, fits) in
        [(1000, 15, true), (1001, 8, false), (250, 64, true), (251, 60, false)]
    {
        let registry: Registry =
            (0..count).map(|index| skill(&format!("{index:0length$}"), "")).collect();
        let conversation = registry.conversation().with_disclosure(Disclosure::UpFront);
        let has_enum = |provider| {
            Value::from(conversation.tools_json(provider)).to_string().contains("\"enum\"")
        };
        assert_eq!(
            (has_enum(Provider::OpenAiChat), has_enum(Provider::Anthropic)),
            (fits, true),
            "{count}"
        );
    }
}

#[test]
fn no_skills_means_no_tools_and_no_prompt() {
    for registry in [
        Registry::new(),
        Registry::from_iter([builder("hidden").hidden_from_model().build().unwrap()]),
    ] {
        let conversation = registry.conversation();
        assert_eq!(conversation.system_prompt(), "");
        assert!(PROVIDERS.iter().all(|&provider| conversation.tools_json(provider).is_empty()));
    }
}

#[test]
fn renamed_tools_are_renamed_everywhere() {
    let names = ToolNames::default()
        .with_tool(Tool::Load, "skills")
        .unwrap()
        .with_name_parameter("skill_name")
        .unwrap();
    assert!(
        names.clone().with_tool(Tool::List, "skills").is_err()
            && names.clone().with_tool(Tool::List, "a b").is_err()
    );
    let mut conversation =
        Registry::from(&SKILLS).conversation().with_tool_names(names).with_format(Format::Markdown);
    assert!(
        !conversation.system_prompt().contains("load_skill") && !conversation.handles("load_skill")
    );
    assert_eq!(conversation.tools()[0].input_schema()["required"], json!(["skill_name"]));
    assert!(conversation.call("skills", &json!({"skill_name": "notes"})).is_ok());
}

#[test]
fn a_catalog_is_deferred_once_it_reaches_its_share() {
    let conversation = Registry::from(&SKILLS).conversation().with_pinned(["self", "deploy"]);
    assert!(conversation.system_prompt().ends_with(SKILLS.catalog(Format::Xml)));
    let tokens = estimate_tokens(SKILLS.catalog(Format::Xml));
    for (setting, window, deferred) in [
        ("auto", tokens * 10, true),
        ("auto", tokens * 10 + 1, false),
        ("auto:50", tokens * 3, false),
        ("false", 1, false),
        ("true", usize::MAX, true),
    ] {
        let conversation = conversation
            .clone()
            .with_disclosure(setting.parse().unwrap())
            .with_context_window(window);
        let prompt = conversation.system_prompt();
        assert_eq!(is_deferred(&conversation), deferred, "{setting} {window}");
        assert_eq!(prompt.contains("Skills not listed here: 2."), deferred);
        assert_eq!(prompt.contains("<name>notes</name>"), !deferred);
        assert!(prompt.contains("<name>self</name>") && !prompt.contains("deploy"));
    }
    assert!(
        ["", "yes", "auto:", "auto:101", "auto:-1"]
            .iter()
            .all(|text| text.parse::<Disclosure>().is_err())
    );
}

#[test]
fn search_ranks_in_english_chinese_and_japanese() {
    let described = |(name, description)| Skill::builder(name, description).build().unwrap();
    let registry = Registry::from_iter(
        [
            ("camera", "Calibrates cameras from video. Do not use for fine-tuning."),
            ("training", "Fine-tunes language models."),
            ("zh-notes", "整理会议记录，提取行动项。"),
            ("zh-review", "审查代码，检查安全问题。"),
            ("ja-invoice", "請求書のデータを抽出します。"),
            ("to-do", "Keeps a list."),
        ]
        .map(described),
    );
    for (query, best) in [
        ("my camera needs a calibration", "camera"),
        ("finetuning", "training"),
        ("帮我整理一下今天的会议", "zh-notes"),
        ("这段代码安全吗", "zh-review"),
        ("この請求書を読んで", "ja-invoice"),
        ("ＶＩＤＥＯを処理", "camera"),
        ("to-do", "to-do"),
    ] {
        assert_eq!(registry.search(query, 1)[0].skill().name(), best, "{query}");
    }
    assert!(registry.search("zebra", 5).is_empty() && registry.search("camera", 0).is_empty());
}

#[test]
fn estimates_at_three_levels() {
    let notes = SKILLS.get("notes").unwrap().token_estimate();
    assert_eq!(
        notes.resources(),
        estimate_tokens("Be brief.\n") + estimate_tokens("#!/bin/sh\necho counted\n")
    );
    assert_eq!(SKILLS.get("deploy").unwrap().token_estimate().catalog(), 0);
    let all = Registry::from(&SKILLS).token_estimate();
    assert_eq!(all.catalog(), estimate_tokens(SKILLS.catalog(Format::Xml)));
    assert_eq!(all.body(), SKILLS.iter().map(|skill| estimate_tokens(skill.body())).sum::<usize>());
}

#[test]
fn evals_are_bundled_but_never_shown_to_the_model() {
    let notes = builder("notes").resource("evals/evals.json", b"{}").resource("guide.md", b"Go.");
    let notes = notes.build().unwrap();
    assert_eq!(notes.token_estimate().resources(), estimate_tokens("Go."));
    let mut conversation = Registry::from_iter([notes]).conversation();
    let loaded = load(&mut conversation, "notes").unwrap().text().to_owned();
    let refusal = read(&mut conversation, "notes", "gone.txt").unwrap_err().to_string();
    assert!(loaded.contains("guide.md") && !(loaded + &refusal).contains("evals"));
    assert!(read(&mut conversation, "notes", "evals/evals.json").is_err());
}
