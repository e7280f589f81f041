#[skills_runtime::skills("skills/good")]
enum Builtin {}

fn main() {
    let _ = Builtin::Note;
}
