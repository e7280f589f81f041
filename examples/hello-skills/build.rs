//! Rebuilds when a skill's file is added, which cargo does not notice by itself.

fn main() {
    println!("cargo::rerun-if-changed=skills");
}
