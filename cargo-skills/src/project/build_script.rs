//! Whether a package's build script watches its skills.

use std::path::{Component, Path, PathBuf};

use anyhow::Result;
use proc_macro2::{TokenStream, TokenTree};
use skills_check::config::Root;
use skills_check::load::BuildScript;

use super::cargo::Package;
use super::manifest::read_manifest;

pub fn inspect(package: &Package, roots: &[Root]) -> Result<BuildScript> {
    let path = match package.metadata.targets.iter().find(|target| target.is_custom_build()) {
        Some(script) => script.src_path.as_std_path().to_owned(),
        None => {
            let (_, manifest) = read_manifest(package.manifest())?;
            let path = package.dir().join("build.rs");
            if manifest.get("package").and_then(|package| package.get("build")).is_some() {
                return Ok(BuildScript::Disabled);
            }
            // `--fix` may have written it since cargo was asked.
            if path.symlink_metadata().is_err() {
                return Ok(BuildScript::Missing);
            }
            path
        }
    };
    let script = Script::read(&fs_err::read_to_string(&path)?);
    let unwatched = roots.iter().filter(|root| !script.watches(&root.relative)).cloned().collect();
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
