//! The compiler's messages. Refresh them with `TRYBUILD=overwrite`.

use std::fs;
use std::path::Path;

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        let destination = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy(&entry.path(), &destination);
        } else {
            fs::copy(entry.path(), destination).unwrap();
        }
    }
}

#[test]
#[cfg_attr(wine, ignore = "needs a compiler")]
fn messages() {
    // The macro looks beside the manifest of trybuild's own package.
    let skills = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .with_file_name("tests/trybuild/skills-runtime/skills");
    let _ = fs::remove_dir_all(&skills);
    copy(Path::new("tests/ui/skills"), &skills);
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
