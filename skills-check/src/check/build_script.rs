//! Whether a package's build script watches its skills.

use std::io;
use std::path::{Component, Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};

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
    } else if fs.metadata(&path).is_err() && fs.link_text(&path).is_none() {
        return Ok(BuildScript::Missing);
    }
    let script = Script::read(&String::from_utf8_lossy(&fs.read_all(&path)?));
    // Nothing can be added to a source that is one file.
    let is_unwatched =
        |root: &&Root| !fs.is(EntryKind::File, &root.path) && !script.watches(&root.relative);
    let unwatched = Root::written_by_hand(roots).iter().filter(is_unwatched).cloned().collect();
    Ok(BuildScript::Present { path, unwatched })
}

/// The strings and names in a build script. It is only read, since running it could do anything.
#[derive(Default)]
struct Script {
    strings: Vec<String>,
    names: Vec<String>,
}

impl Script {
    /// Code that is not Rust reads as empty. Cargo says what is wrong with it.
    fn read(code: &str) -> Self {
        let mut script = Self::default();
        script.collect(code.parse().unwrap_or_default());
        script
    }

    fn collect(&mut self, tokens: TokenStream) {
        for token in tokens {
            match token {
                // A doc comment arrives as `[doc = "…"]`.
                TokenTree::Group(group)
                    if syn::parse2::<syn::MetaNameValue>(group.stream())
                        .is_ok_and(|meta| meta.path.is_ident("doc")) => {}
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
        let parts = |path: &str| -> PathBuf {
            Path::new(path).components().filter(|part| *part != Component::CurDir).collect()
        };
        let dir = parts(dir);
        let is_outside = dir.starts_with("..") || dir.is_absolute();
        let calls = |name: &str| self.names.iter().any(|own| own.contains(name));
        if !self.strings.iter().any(|text| text.contains("rerun-if-")) && !calls("rerun_if_") {
            // Then cargo watches the whole package.
            return !is_outside;
        }
        let covers = |path: &str| {
            dir.starts_with(parts(path))
                && (!is_outside || parts(path).components().next().is_some())
        };
        let lines = self.strings.iter().flat_map(|text| text.lines());
        let watched = lines.filter_map(|line| Some(line.split_once("rerun-if-changed=")?.1));
        let (computed, written): (Vec<_>, Vec<_>) =
            watched.partition(|path| path.is_empty() || path.contains('{'));
        // A path that is put together at run time is trusted if the folder is named in some string.
        let is_computed = !computed.is_empty() || calls("rerun_if_changed");
        let mut strings = self.strings.iter().map(|text| text.rsplit("}/").next().unwrap_or(text));
        written.into_iter().any(covers)
            || (is_computed
                && strings.any(|text| text.contains(char::is_alphanumeric) && covers(text)))
    }
}

#[cfg(test)]
mod tests {
    use super::Script;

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
            assert_eq!(Script::read(script).watches(dir), expected, "{script} for {dir}");
        }
    }
}
