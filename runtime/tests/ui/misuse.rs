use skills_runtime::{Skills, include_skills, skills};

static NOT_A_LITERAL: Skills = include_skills!(skills);
static TWO_PATHS: Skills = include_skills!("skills/good", "skills/broken");

#[skills("skills/good")]
enum NotEmpty {
    Notes,
}

#[skills("skills/good", krate = skills_runtime)]
enum BadArgument {}

#[skills("skills/good")]
fn not_an_enum() {}

fn main() {}
