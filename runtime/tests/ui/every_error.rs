use skills_runtime::{Format, Skills, include_skills};

static SKILLS: Skills = include_skills!("skills/broken");
const CATALOG: &str = SKILLS.catalog(Format::Xml);
const _: () = assert!(!CATALOG.is_empty());

fn main() {
    println!("{}", SKILLS.len());
}
