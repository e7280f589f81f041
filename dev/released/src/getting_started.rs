//! Embeds skills and reads them.

use skills_runtime::{Format, Skill, Skills, include_skills};

static FROM_PATH: Skills = include_skills!("$CARGO_MANIFEST_DIR/../../runtime/skills");

pub const CATALOGS: [&str; 3] = [
    FROM_PATH.catalog(Format::Xml),
    FROM_PATH.catalog(Format::Markdown),
    FROM_PATH.catalog(Format::List),
];

#[skills_runtime::skills("../../runtime/skills")]
pub enum Builtin {}

#[skills_runtime::skills("../../runtime/skills", crate = skills_runtime)]
pub enum UnderAnotherName {}

pub fn typed_names() {
    println!("{}", Builtin::CodeReview.skill().body());
    assert_eq!("code-review".parse(), Ok(Builtin::CodeReview));
    assert_eq!(Builtin::SKILLS.len(), Builtin::ALL.len());
}

pub fn print_all() -> std::io::Result<()> {
    println!("{:?}", FROM_PATH.get("notes").map(Skill::body));
    for skill in &FROM_PATH {
        println!("{}: {}", skill.name(), skill.description());
        println!("{} {}", skill.license().unwrap_or(""), skill.compatibility().unwrap_or(""));
        println!("{}", skill.allowed_tools().collect::<Vec<&str>>().join(" "));
        println!("{}", String::from_utf8_lossy(skill.skill_md()));

        let author = skill.metadata().and_then(|metadata| metadata.get("author")?.as_str());
        let model = skill.frontmatter().get("model").and_then(|model| model.as_str());
        println!("{author:?} {model:?} {}", skill.resource("notes.md").is_some());

        for resource in skill.resources() {
            let size: u64 = resource.size();
            let bytes: &[u8] = &resource.read()?;
            println!("{} {size} {} {bytes:?}", resource.path(), resource.is_executable());
        }
    }
    Ok(())
}

pub fn with_other_body(skill: &Skill) -> Result<Skill, Box<dyn std::error::Error>> {
    Ok(skill.to_builder().body("Be brief.").build()?)
}

#[cfg(feature = "include_dir")]
pub fn move_from_include_dir(
    dir: &include_dir::Dir<'static>,
) -> Result<(), Box<dyn std::error::Error>> {
    let registry = skills_runtime::Registry::new();
    eprintln!("{}", registry.add_include_dir(dir, skills_runtime::Strictness::Lenient)?);
    Ok(())
}
