//! Keeps an agent's own folders, files and wording.

use std::error::Error;

use skills_runtime::{Conversation, Disclosure, Origin, Registry, Skill, Strictness};

#[cfg(feature = "fs")]
pub fn own_folders(registry: &Registry, home: &std::path::Path) -> Result<(), Box<dyn Error>> {
    use skills_runtime::{Source, Trust};

    let plugin = Source::user_dir(home.join("plugins/sales/skills"))
        .with_namespace("sales")
        .with_shared([home.join("CONNECTORS.md")])
        .with_outside_links();
    let project = Source::project_dir(".my-agent/skills", Trust::Untrusted);
    for source in [Source::user_in(home), project, plugin] {
        let report = registry.load(source)?;
        if !report.is_empty() {
            eprintln!("{report}");
        }
    }
    Ok(())
}

#[cfg(feature = "fs")]
pub fn read_by_path(conversation: &Conversation) -> Result<(), Box<dyn Error>> {
    for skill in conversation.skills().iter().filter(|skill| skill.is_model_invocable()) {
        println!("{:?}", conversation.location(skill.name())?);
    }
    Ok(())
}

pub fn own_file_system(registry: &Registry, skill_md: Vec<u8>) -> Result<(), Box<dyn Error>> {
    let (skill, _report) = Skill::parse(skill_md, Strictness::Lenient)?;
    let builder = skill
        .to_builder()
        .origin(Origin::User)
        .location("/remote/notes/SKILL.md")
        .lazy_resource("guide.md", 9, || std::fs::read("/remote/notes/guide.md"));
    registry.add(builder.build()?);
    Ok(())
}

pub fn for_a_sub_agent(registry: &Registry) -> Conversation {
    let conversation =
        registry.child().conversation().with_disclosure(Disclosure::Names).with_envelope(
            |skill, body| format!("<guide from=\"{}\">{body}</guide>", skill.origin()),
        );
    conversation.fork().with_filter(|skill| skill.name() == "notes")
}
