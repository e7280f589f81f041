#[skills_runtime::skills("skills/colliding")]
enum Colliding {}

#[skills_runtime::skills("skills/absent")]
enum Absent {}

fn main() {
    println!("{} {}", Colliding::A1, Absent::Notes.skill().name());
    let _: Absent = "notes".parse().unwrap();
}
