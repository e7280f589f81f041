//! Has the Rust blocks of a skill compiled.

pub mod whole {
    skills_runtime::doctests!("../../runtime/skills");
}

pub mod fragments {
    skills_runtime::doctests!("../../runtime/skills", imports);
}
