//! Serves skills to a model.

use std::error::Error;

use serde_json::Value;
use skills_runtime::{
    Conversation, ErrorKind, Format, Layout, Provider, Registry, Skill, Tool, ToolNames,
};

use crate::{SKILLS, share};

pub const PROVIDERS: [Provider; 4] =
    [Provider::Anthropic, Provider::OpenAiChat, Provider::OpenAiResponses, Provider::Gemini];

pub fn one_turn(provider: Provider, call: &Value) -> Option<Value> {
    let registry = Registry::from(&SKILLS);
    let mut conversation = registry.conversation();
    let system: String = conversation.system_prompt();
    let tools: Vec<Value> = conversation.tools_json(provider);
    println!("{system} {tools:?}");

    let result = conversation.answer(provider, call);
    share((registry, conversation));
    result.or_else(|| provider.tool_result(call, Ok("done")))
}

pub fn in_a_framework(conversation: &mut Conversation, arguments: &Value) {
    for tool in conversation.tools() {
        println!("{} {} {}", tool.name(), tool.description(), tool.input_schema());
        let _ = conversation.call_with_json_text(tool.name(), "{}");
        match conversation.call(tool.name(), arguments) {
            Ok(output) => println!("{} {}", output.text(), output.data()),
            Err(error) if error.kind() == ErrorKind::NotFound => eprintln!("{error}"),
            Err(error) => eprintln!("{} {}", error.kind(), error.is_retryable()),
        }
    }
}

pub fn with_every_setting(registry: &Registry) -> Result<Conversation, Box<dyn Error>> {
    Ok(registry
        .conversation()
        .with_strict_tools(true)
        .with_layout(Layout::Provenance)
        .with_layout(Layout::Strands)
        .with_tools([Tool::Load, Tool::ReadResource, Tool::List, Tool::Search])
        .with_tool_names(ToolNames::default().with_tool(Tool::Load, "open_guide")?)
        .with_format(Format::Markdown)
        .with_listed_resources(20)
        .with_max_result_bytes(30_000)
        .with_filter(|skill| skill.name() != "release-notes")
        .with_substitution()
        .with_variable("USER", "me")
        .with_disclosure("auto:5".parse()?)
        .with_context_window(100_000)
        .with_pinned(["notes"]))
}

pub fn as_the_host(conversation: &mut Conversation) -> Result<(), Box<dyn Error>> {
    if let Some(output) = conversation.slash("/notes 42") {
        println!("{}", output?.text());
    }
    conversation.activate_with("notes", "42")?;
    conversation.activate("notes")?;
    let _: Vec<Skill> = conversation.active();
    let _: [Vec<String>; 2] = [conversation.allowed_tools(), conversation.disallowed_tools()];
    let _: Option<String> = conversation.hint("notes");
    let _: Skill = conversation.usable_skill("notes")?;
    println!("{:?}", conversation.missing_tools(["Read"]));
    conversation.end_turn();

    for output in conversation.reinject() {
        println!("{}", output.text());
    }
    let state: Value = conversation.save_state("skills");
    conversation.forget("notes");
    conversation.forget_all();
    Ok(conversation.restore_state(&state, "skills")?)
}

pub fn change_the_registry(registry: &Registry) -> Result<(), Box<dyn Error>> {
    let skill = Skill::builder("notes", "Takes notes.").body("Be brief.").build()?;
    println!("{} {}", skill.token_estimate().body(), registry.token_estimate().catalog());
    registry.add_embedded(&SKILLS);
    registry.add(skill.clone());
    registry.replace(skill);
    registry.disable("notes");
    registry.enable("notes");
    registry.remove("release-notes");
    let _: Option<Skill> = registry.get("notes");
    for hit in registry.search("meeting", 5) {
        println!("{}", hit.skill().name());
    }
    Ok(())
}

#[cfg(feature = "parse")]
pub fn add_from_text(registry: &Registry, text: &str) -> Result<(), Box<dyn Error>> {
    registry.add(Skill::parse(text, skills_runtime::Strictness::Strict)?.0);
    Ok(())
}

#[cfg(feature = "fs")]
pub fn load_from_disk(registry: &Registry) -> Result<(), Box<dyn Error>> {
    use skills_runtime::{LoadReport, Source, Trust};

    let project = Source::project(".", Trust::Trusted);
    for source in [Source::dir("skills").strict(), Source::user(), project] {
        let report: LoadReport = registry.load(source)?;
        eprint!("{report}");
    }
    eprint!("{}", registry.reload()?);
    Ok(())
}
