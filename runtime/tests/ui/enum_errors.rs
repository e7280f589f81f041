#[skills_runtime::skills("skills/colliding")]
enum Colliding {}

#[skills_runtime::skills("skills/absent")]
enum Absent {}

impl Absent {
    fn is_default(self) -> bool {
        matches!(self, Self::Notes) || self.skill().name() == "default"
    }
}

fn main() {
    println!("{} {}", Colliding::A1, Absent::Notes.skill().name());
    let _: Absent = "notes".parse().unwrap();
}
