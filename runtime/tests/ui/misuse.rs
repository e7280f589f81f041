use skills_runtime::{Skills, include_skills, skills};

static NOT_A_LITERAL: Skills = include_skills!(skills);
static UNSET: Skills = include_skills!("skills/good", "$OUT_DIR/generated");

#[skills("skills/good")]
enum NotEmpty {
    Notes,
}

#[skills("skills/good", krate = skills_runtime)]
enum BadArgument {}

#[skills("skills/good")]
fn not_an_enum() {}

fn main() {}
