//! Rebuilds when a skill is added, which the macro cannot notice by itself.

fn main() {
    println!("cargo::rerun-if-changed=skills");
}
