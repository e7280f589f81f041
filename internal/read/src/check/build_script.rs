//! Whether a package's build script watches its skills.

use std::io;
use std::path::Path;

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use super::manifest::{MANIFEST, Manifest, read};
use crate::config::Root;
use crate::fs::{EntryKind, FileSystem};
use crate::load::{BuildScript, WatchedPaths};

/// The build script of the package in `dir`, and which of `roots` it does not watch.
pub fn inspect_build_script(
    fs: &dyn FileSystem,
    dir: &Path,
    roots: &[Root],
) -> io::Result<BuildScript> {
    let file = read(fs, &dir.join(MANIFEST)).map_err(io::Error::other)?;
    let manifest = Manifest::parse(&file);
    let named = manifest.texts("package", "build");
    let path = dir.join(named.first().map_or("build.rs", String::as_str));
    if manifest.is_false(&["package", "build"]) {
        return Ok(BuildScript::Disabled);
    }
    if fs.metadata(&path).is_err() && fs.link_text(&path).is_none() {
        return Ok(BuildScript::Missing);
    }
    let watched = Words::read(&String::from_utf8_lossy(&fs.read_all(&path)?)).watched();
    // Nothing can be added to a source that is one file.
    let is_unwatched =
        |root: &&Root| !fs.is(EntryKind::File, &root.path) && !watched.cover(&root.relative);
    let unwatched = Root::written_by_hand(roots).iter().filter(is_unwatched).cloned().collect();
    Ok(BuildScript::Present { path, unwatched, watched })
}

/// The strings and names in a build script. It is only read, since running it could do anything.
#[derive(Default)]
struct Words {
    strings: Vec<String>,
    names: Vec<String>,
}

impl Words {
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

    /// A script without such a line is not trusted: cargo then watches only what it would package.
    fn watched(&self) -> WatchedPaths {
        let mut paths = Vec::new();
        let mut computes_a_path = self.names.iter().any(|name| name.contains("rerun_if_changed"));
        for line in self.strings.iter().flat_map(|text| text.lines()) {
            let Some((_, path)) = line.split_once("rerun-if-changed=") else { continue };
            if path.is_empty() || path.contains('{') {
                computes_a_path = true;
            } else {
                paths.push(path.into());
            }
        }
        // A path that is put together at run time is trusted if the folder is named in some string.
        if computes_a_path {
            let named = self.strings.iter().map(|text| text.rsplit("}/").next().unwrap_or(text));
            paths.extend(
                named.filter(|path| path.contains(char::is_alphanumeric)).map(String::from),
            );
        }
        WatchedPaths(paths)
    }
}

/// A doc comment arrives as `[doc = "…"]`.
fn is_doc_comment(group: &Group) -> bool {
    let mut tokens = group.stream().into_iter();
    let is_doc = matches!(tokens.next(), Some(TokenTree::Ident(key)) if key == "doc");
    let has_value = matches!(tokens.next(), Some(TokenTree::Punct(sign)) if sign.as_char() == '=');
    group.delimiter() == Delimiter::Bracket && is_doc && has_value
}

#[cfg(test)]
mod tests {
    use super::Words;

    #[test]
    fn reads_what_a_script_watches() {
        for (script, dir, expected) in [
            ("fn main() {}", "skills", false),
            (r#"println!("cargo:rerun-if-changed=.");"#, "../skills", false),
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
            ("/// Prints cargo:rerun-if-changed=skills\nfn main() {}", "skills", false),
            ("/* /* nested */ \"rerun-if-changed=skills\" */ fn main() {}", "skills", false),
            (r##"let _ = r#"a " b"#; println!("cargo:rerun-if-changed=skills");"##, "skills", true),
            (r#"out.write_all(b"cargo:rerun-if-changed=a\n");"#, "skills", false),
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
            assert_eq!(Words::read(script).watched().cover(dir), expected, "{script} for {dir}");
        }
    }
}
