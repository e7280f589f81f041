//! Whether a package's build script watches its skills.

use std::io;
use std::path::{Component, Path, PathBuf};

use proc_macro2::{Group, TokenStream, TokenTree};

use super::settings::{MANIFEST, read};
use crate::config::Root;
use crate::fs::{EntryKind, FileSystem};
use crate::load::BuildScript;

/// The build script of the package in `dir`, and which of `roots` it does not watch.
pub fn inspect_build_script(
    fs: &dyn FileSystem,
    dir: &Path,
    roots: &[Root],
) -> io::Result<BuildScript> {
    let manifest = read(fs, &dir.join(MANIFEST)).map_err(io::Error::other)?;
    let named = manifest.texts("package", "build");
    let path = dir.join(named.first().map_or("build.rs", String::as_str));
    if manifest.is_false("package", "build") {
        return Ok(BuildScript::Disabled);
    }
    if fs.metadata(&path).is_err() && fs.link_text(&path).is_none() {
        return Ok(BuildScript::Missing);
    }
    let script = BuildScriptWords::read(&String::from_utf8_lossy(&fs.read_all(&path)?));
    // Nothing can be added to a source that is one file.
    let is_unwatched =
        |root: &&Root| !fs.is(EntryKind::File, &root.path) && !script.watches(&root.relative);
    let unwatched = Root::written_by_hand(roots).iter().filter(is_unwatched).cloned().collect();
    Ok(BuildScript::Present { path, unwatched })
}

/// The strings and names in a build script. It is only read, since running it could do anything.
#[derive(Default)]
struct BuildScriptWords {
    strings: Vec<String>,
    names: Vec<String>,
}

impl BuildScriptWords {
    /// Code that is not Rust reads as empty. Cargo says what is wrong with it.
    fn read(code: &str) -> Self {
        let mut script = Self::default();
        script.collect(code.parse().unwrap_or_default());
        script
    }

    fn collect(&mut self, tokens: TokenStream) {
        for token in tokens {
            match token {
                TokenTree::Group(group) if is_doc_comment(&group) => {}
                TokenTree::Group(group) => self.collect(group.stream()),
                TokenTree::Ident(name) => self.names.push(name.to_string()),
                TokenTree::Literal(literal) => match syn::Lit::new(literal) {
                    syn::Lit::Str(text) => self.strings.push(text.value()),
                    syn::Lit::ByteStr(bytes) => {
                        self.strings.extend(String::from_utf8(bytes.value()))
                    }
                    _ => {}
                },
                TokenTree::Punct(_) => {}
            }
        }
    }

    fn watches(&self, dir: &str) -> bool {
        let dir = without_dots(dir);
        let is_outside_package = dir.starts_with("..") || dir.is_absolute();
        let chooses_what_to_watch =
            self.strings.iter().any(|text| text.contains("rerun-if-")) || self.calls("rerun_if_");
        if !chooses_what_to_watch {
            // Then cargo watches the whole package.
            return !is_outside_package;
        }
        let covers_dir = |watched: &str| {
            let watched = without_dots(watched);
            let is_whole_package = watched.as_os_str().is_empty();
            if is_whole_package { !is_outside_package } else { dir.starts_with(watched) }
        };

        let mut computes_a_path = self.calls("rerun_if_changed");
        for line in self.strings.iter().flat_map(|text| text.lines()) {
            let Some((_, watched)) = line.split_once("rerun-if-changed=") else { continue };
            if watched.is_empty() || watched.contains('{') {
                computes_a_path = true;
            } else if covers_dir(watched) {
                return true;
            }
        }
        // A path that is put together at run time is trusted if the folder is named in some string.
        let mut paths = self.strings.iter().map(|text| text.rsplit("}/").next().unwrap_or(text));
        computes_a_path
            && paths.any(|path| path.contains(char::is_alphanumeric) && covers_dir(path))
    }

    fn calls(&self, part_of_name: &str) -> bool {
        self.names.iter().any(|name| name.contains(part_of_name))
    }
}

/// A doc comment arrives as `[doc = "…"]`.
fn is_doc_comment(group: &Group) -> bool {
    syn::parse2::<syn::MetaNameValue>(group.stream()).is_ok_and(|meta| meta.path.is_ident("doc"))
}

/// `path` without its `.` parts.
fn without_dots(path: &str) -> PathBuf {
    Path::new(path).components().filter(|part| *part != Component::CurDir).collect()
}

#[cfg(test)]
mod tests {
    use super::BuildScriptWords;

    #[test]
    fn reads_what_a_script_watches() {
        for (script, dir, expected) in [
            ("fn main() {}", "skills", true),
            ("fn main() {}", "../skills", false),
            (r#"println!("cargo::rerun-if-changed=skills");"#, "./skills/", true),
            (r#"println!("cargo:rerun-if-changed=assets/");"#, "assets/skills", true),
            (r#"println!("cargo:rerun-if-changed=.");"#, "skills", true),
            (r#"println!("cargo:rerun-if-changed=skills/one");"#, "skills", false),
            (r#"println!("cargo:rerun-if-changed=skills-old");"#, "skills", false),
            (r#"println!("cargo:rerun-if-env-changed=CC");"#, "skills", false),
            (
                "println!(\"cargo:rerun-if-changed=a\"); // rerun-if-changed=skills\"\n",
                "skills",
                false,
            ),
            ("/// Prints cargo:rerun-if-changed=a.\nfn main() {}", "skills", true),
            ("/* /* nested */ \"rerun-if-changed=a\" */ fn main() {}", "skills", true),
            (r##"let _ = r#"a " b"#; println!("cargo:rerun-if-changed=skills");"##, "skills", true),
            (r#"out.write_all(b"cargo:rerun-if-changed=a\n");"#, "skills", false),
            ("/* cargo:rerun-if-changed=a */ fn main() {}", "skills", true),
            (
                r#"for dir in ["proto", "skills"] { println!("cargo:rerun-if-changed={dir}"); }"#,
                "skills",
                true,
            ),
            (
                r#"for dir in ["proto"] { println!("cargo:rerun-if-changed={dir}"); }"#,
                "skills",
                false,
            ),
        ] {
            assert_eq!(BuildScriptWords::read(script).watches(dir), expected, "{script} for {dir}");
        }
    }
}
