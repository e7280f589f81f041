//! Uses skills from several places, and the links between them.

use skills_runtime::{Format, Registry};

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
