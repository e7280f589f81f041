use std::fs;
use std::path::Path;

use serde_json::json;
use skills_runtime::{
    Conversation, Output, Skill, SkillBuilder, Skills, ToolError, include_skills,
};

pub static SKILLS: Skills = include_skills!("tests/fixtures/skills");

pub const DESCRIPTION: &str = "Turns meeting notes into action items.";

pub fn builder(name: &str) -> SkillBuilder {
    Skill::builder(name, DESCRIPTION)
}

pub fn skill(name: &str, body: &str) -> Skill {
    builder(name).body(body).build().unwrap()
}

pub fn skill_md(name: &str, body: &str) -> String {
    format!("---\nname: {name}\ndescription: {DESCRIPTION}\n---\n{body}")
}

pub fn write(dir: &Path, path: &str, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(dir.join(path).parent().unwrap()).unwrap();
    fs::write(dir.join(path), contents).unwrap();
}

pub fn load(conversation: &mut Conversation, name: &str) -> Result<Output, ToolError> {
    conversation.call("load_skill", &json!({"name": name}))
}

pub fn read(conversation: &mut Conversation, name: &str, path: &str) -> Result<Output, ToolError> {
    conversation.call("read_skill_resource", &json!({"name": name, "path": path}))
}

/// Whether the prompt leaves skills out, for the model to search.
pub fn is_deferred(conversation: &Conversation) -> bool {
    conversation.system_prompt().contains("Skills not listed here")
}

/// The names in a folder, sorted.
pub fn listing(dir: &Path) -> Vec<String> {
    let mut names: Vec<_> = dir
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

/// A skill with further frontmatter `keys`.
pub fn with_keys(name: &str, keys: &str, body: &str) -> Skill {
    let text = format!("---\nname: {name}\ndescription: {DESCRIPTION}\n{keys}\n---\n{body}");
    Skill::parse(text, skills_runtime::Strictness::Lenient).unwrap().0
}
