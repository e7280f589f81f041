//! `list`, `show`, `prompt`, `search` and `completions`.

use serde_json::json;
use skills_runtime::{Format, Provider, Registry, Skill, Strictness};

use crate::support::{DESCRIPTION, Folder, skill_md};

const CHARTS: &str =
    "---\nname: charts\ndescription: Draws <b>charts</b> from a table.\n---\nUse SVG.\n";

fn package() -> Folder {
    let folder = Folder::new();
    folder.package(
        ".",
        "app",
        "[package.metadata.skills]\ncatalog-budget = 100\nexclude = ['*.log']\n",
    );
    let extra = "allowed-tools: Bash(git log *), Read\nmetadata:\n  version: 1.10\n  nested: {a: [1.0, true]}\n";
    folder.write("skills/notes/SKILL.md", skill_md("notes", extra, "Be brief.\n"));
    folder
        .write("skills/notes/guide.md", "Longer advice.\n".repeat(100))
        .write("skills/notes/run.log", "");
    folder.write(
        "skills/deploy/SKILL.md",
        skill_md("deploy", "disable-model-invocation: true\n", "Ship it.\n"),
    );
    folder.write("skills/charts/SKILL.md", CHARTS);
    folder
}

#[test]
fn list() {
    let folder = package();
    insta::assert_snapshot!(folder.run("list").stdout);
    let notes = json!({
        "name": "notes",
        "description": DESCRIPTION,
        "path": "skills/notes",
        "category": null,
        "license": null,
        "model_invocable": true,
        "requires": [],
        "allowed_tools": ["Bash(git log *)", "Read"],
        "metadata": {"version": "1.10", "nested": {"a": ["1.0", "true"]}},
        "resources": ["guide.md"],
        "left_out": [{"path": "run.log", "reason": "excluded"}],
    });
    assert_eq!(folder.run("list --format json").json()["skills"][2], notes);

    let run = folder
        .write("skills/broken/SKILL.md", "x")
        .skill("skills/again/notes")
        .run("list --format json");
    assert_eq!((run.status, run.json()["skills"].as_array().unwrap().len()), (1, 4));
    assert!(run.stderr.contains("skills/broken/SKILL.md:1:1: error[missing-frontmatter]"));
    assert_eq!(folder.run("show broken").status, 1);
}

#[test]
fn show_and_prompt_print_what_the_runtime_gives() {
    let folder = package();
    let registry = Registry::from_iter([Skill::parse(CHARTS, Strictness::Strict).unwrap().0]);
    let mut conversation = registry.conversation();
    let loaded = conversation.call("load_skill", &json!({"name": "charts"})).unwrap();
    assert_eq!(
        folder.run("show charts").stdout,
        loaded.text().replace("Origin: code", "Origin: built-in") + "\n"
    );
    assert!(folder.run("show deploy").stdout.contains("Ship it."));

    let prompt = |arguments: &str| folder.run(&format!("prompt skills/charts {arguments}"));
    for (name, format) in
        [("xml", Format::Xml), ("markdown", Format::Markdown), ("list", Format::List)]
    {
        assert_eq!(prompt(&format!("--format {name}")).stdout, registry.catalog(format) + "\n");
    }
    assert_eq!(prompt("--system").stdout, conversation.system_prompt() + "\n");
    let all = prompt("--format json").json();
    for (name, provider) in [
        ("anthropic", Provider::Anthropic),
        ("openai-chat", Provider::OpenAiChat),
        ("openai-responses", Provider::OpenAiResponses),
        ("gemini", Provider::Gemini),
    ] {
        let tools = json!(conversation.tools_json(provider));
        assert_eq!(
            (&prompt(&format!("--tools {name}")).json(), &all["tools"][name]),
            (&tools, &tools)
        );
    }
}

#[test]
fn search() {
    let folder = package();
    let hits = |arguments| {
        folder.run(arguments).json()["skills"]
            .as_array()
            .unwrap()
            .iter()
            .map(|hit| hit["name"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(hits("search drawing,charts,meeting --format json"), ["charts", "notes"]);
    assert_eq!(hits("search drawing,charts,meeting --format json --limit 1"), ["charts"]);
    assert!(hits("search deploy --format json").is_empty());
}

#[test]
fn completions() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(Folder::new().run(&format!("completions {shell}")).stdout.contains("unsafe-fixes"));
    }
}
