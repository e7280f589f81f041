//! The macro tracks the files that it embeds, but cannot see a new one appear.

fn main() {
    println!("cargo::rerun-if-changed=skills");
}
