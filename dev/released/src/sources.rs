//! Uses skills from several places, and the links between them.

use skills_runtime::{Format, Registry, Skill};

use crate::SKILLS;

pub fn from_a_library() {
    let registry = Registry::new();
    registry.add_embedded(&SKILLS);
    println!("{}", registry.catalog(Format::List));
    for skill in &SKILLS {
        let category: Option<&str> = skill.category();
        let required: Vec<&str> = skill.requires().collect();
        println!("{category:?} {required:?}");
    }
}

#[cfg(feature = "fs")]
pub fn edited_without_a_rebuild() -> Registry {
    Registry::live(&SKILLS)
}

pub fn filled_in(skill: &Skill, team: &str) -> Result<Skill, Box<dyn std::error::Error>> {
    Ok(skill.to_builder().var("team", team).build()?)
}
