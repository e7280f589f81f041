//! `doctests!`: the Rust blocks of skills, as documentation tests.
//!
//! Each block gets a documented module, since rustdoc names a test after its module.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use skills_core::path;
use skills_core::spec::is_eval;
use skills_read::load::UsableSkill;
use skills_read::syntax::markdown::{FencedBlock, fenced_blocks};
use skills_read::text_file::TextFile;

use crate::input::{Build, DoctestArguments, Request};
use crate::load::{Loaded, load};
use crate::messages;

/// Rustdoc drops a comment that follows the last statement.
const LAST_ITEM: &str = "\nconst _: () = ();";

pub(crate) fn expand(input: TokenStream, build: &Build) -> TokenStream {
    let DoctestArguments { dirs, only_imports } = match syn::parse2(input) {
        Ok(arguments) => arguments,
        Err(error) => return error.into_compile_error(),
    };
    let request = Request { dirs, can_inflate: true, ..Request::default() };
    let loaded = load(&request, build);
    if !loaded.messages.errors.is_empty() {
        let errors = messages::errors(&loaded.messages.errors, request.span());
        return quote!(const _: () = #errors;);
    }
    let Some(own_crate) = (build.variable)("CARGO_CRATE_NAME") else {
        return quote!(::core::compile_error!("`doctests!` needs `CARGO_CRATE_NAME`, which cargo sets"););
    };

    let tests = tests_by_module(&loaded, |block| {
        if only_imports { block.imports_test(&own_crate) } else { Some(block.whole_test()) }
    });
    let modules = tests.iter().map(|(name, test)| {
        let name = format_ident!("_{name}");
        quote!(#[doc = #test] #[doc(hidden)] #[allow(non_snake_case)] pub mod #name {})
    });
    quote!(#(#modules)*)
}

/// The Markdown of each module, by its name. `test_of` gives the test of one block, if it has one.
fn tests_by_module(
    loaded: &Loaded,
    test_of: impl Fn(&RustBlock) -> Option<String>,
) -> BTreeMap<String, String> {
    let mut tests = BTreeMap::<String, String>::new();
    for page in loaded.skills.iter().flat_map(markdown_files) {
        let file = path::between(loaded.settings.package_dir(), &page.path);
        for block in fenced_blocks(&page.text) {
            let Some(rust) = RustBlock::new(&block, &file) else { continue };
            let Some(test) = test_of(&rust) else { continue };
            // Two files may give one name, and a module may have several tests.
            *tests.entry(module_name(&file, block.first_line)).or_default() += &test;
        }
    }
    tests
}

fn module_name(file: &str, line: usize) -> String {
    format!("{file}_line_{line}").replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}

/// Each Markdown file that a model may read.
fn markdown_files(skill: &UsableSkill) -> impl Iterator<Item = &TextFile> {
    let has_file = |path: &str| skill.files.binary_search_by_key(&path, |file| &file.path).is_ok();
    let for_model = skill.files.iter().filter(move |file| !is_eval(&file.path, has_file));
    let pages = for_model.filter_map(|file| Some(&*file.document()?.file));
    [&*skill.source].into_iter().chain(pages)
}

/// One Rust block, which becomes the Markdown of a test that is compiled and never run.
struct RustBlock<'a> {
    block: &'a FencedBlock,
    /// Its file, in characters that cannot end a comment or a string.
    file: String,
    attributes: Vec<&'a str>,
}

impl<'a> RustBlock<'a> {
    /// `None` if `block` is not marked as Rust, or is marked `ignore`.
    fn new(block: &'a FencedBlock, file: &str) -> Option<Self> {
        let words = block.info.split([',', ' ', '\t', ':', '{', '}', '.']);
        let mut words = words.filter(|word| !word.is_empty());
        let language = words.next()?.to_lowercase();
        let attributes: Vec<_> = words.collect();
        if !matches!(&*language, "rust" | "rs") || attributes.contains(&"ignore") {
            return None;
        }
        let file = file.replace(|c: char| !c.is_alphanumeric() && !"/.-_ ".contains(c), "?");
        Some(Self { block, file, attributes })
    }

    /// The test of the whole block.
    fn whole_test(&self) -> String {
        // An attribute of the crate must stay on top, outside any function.
        let (mut lines, body): (Vec<_>, Vec<_>) =
            self.located_lines().into_iter().partition(|line| bare(line).starts_with("#!["));
        lines.push(self.completed(&body.join("\n")));

        let mode = if self.must_fail() { "compile_fail" } else { "no_run" };
        let edition = self.attributes.iter().find(|word| word.starts_with("edition20"));
        let info = format!("{mode},{}", edition.unwrap_or(&"rust"));
        fenced(&info, &lines.join("\n"))
    }

    /// `body`, with what it needs around it to compile.
    fn completed(&self, body: &str) -> String {
        let code = &self.block.code;
        let last_line = code.lines().map(bare).rfind(|line| !line.is_empty()).unwrap_or_default();
        let has_main = code.lines().map(bare).any(starts_main);
        // Rustdoc's own `main` is not async, and returns nothing.
        let returns_or_awaits =
            code.contains('?') || code.contains(".await") || last_line.ends_with("(())");
        if returns_or_awaits && !has_main {
            in_async_function(body, last_line)
        } else if last_line.ends_with([';', '}']) {
            format!("{body}{LAST_ITEM}")
        } else {
            format!("{body}\n;{LAST_ITEM}")
        }
    }

    /// The test of its `use` statements for the crate called `name`, if it has any.
    fn imports_test(&self, name: &str) -> Option<String> {
        if self.must_fail() {
            return None;
        }
        let mut test = String::new();
        // While a brace is open, the import goes on in the next line.
        let mut open_braces = 0_usize;
        for (line, number) in self.numbered_lines() {
            for code in bare(line).split_terminator(';').map(str::trim) {
                let goes_on_with_import = open_braces > 0;
                if !goes_on_with_import && !starts_import(code, name) {
                    continue;
                }
                let code = without_dots(code);
                open_braces += code.matches('{').count();
                open_braces = open_braces.saturating_sub(code.matches('}').count());
                let ends_import = open_braces == 0;

                // Each import gets a block of its own, and a semicolon, which a fragment may lack.
                let opening = if goes_on_with_import { "" } else { "{ " };
                let closing = if ends_import { "; }" } else { "" };
                test += &format!("{opening}{code}{closing} // {}:{number}\n", self.file);
            }
        }
        if test.is_empty() {
            return None;
        }
        Some(fenced("no_run", &(test + LAST_ITEM)))
    }

    /// Each line with its place in a comment, which the compiler then shows beside an error.
    fn located_lines(&self) -> Vec<String> {
        let mut quotes = 0;
        let mut lines = Vec::new();
        for (line, number) in self.numbered_lines() {
            quotes += string_quotes(line);
            let ends_in_string = quotes % 2 == 1;
            if matches!(bare(line), "#[test]" | "#[cfg(test)]") {
                // The compiler would skip the item below it.
                lines.push(String::new());
            } else if ends_in_string || matches!(line.trim(), "" | "#") {
                lines.push(line.to_owned());
            } else {
                lines.push(format!("{line} // {}:{number}", self.file));
            }
        }
        lines
    }

    /// Each line with its number in the file.
    fn numbered_lines(&self) -> impl Iterator<Item = (&str, usize)> {
        self.block.code.lines().zip(self.block.first_line..)
    }

    fn must_fail(&self) -> bool {
        self.attributes.contains(&"compile_fail")
    }
}

/// `body` in a place where it can use `?` and `.await`.
fn in_async_function(body: &str, last_line: &str) -> String {
    const ANY_ERROR: &str = "Box<dyn ::std::error::Error>";
    let statements = if last_line.starts_with("Ok::<") {
        // The block names its own error type.
        format!("let _result = async {{\n{body}\n}};")
    } else if last_line == "Ok(())" {
        let give_type = format!("let _: ::std::result::Result<(), {ANY_ERROR}> = _result;");
        format!("let _result = async {{\n{body}\n}}.await; {give_type}")
    } else {
        let succeed = format!("::std::result::Result::Ok::<(), {ANY_ERROR}>(())");
        format!("let _result = async {{\n{body}\n; {succeed} }};")
    };
    format!("async fn example() {{ {statements} }}")
}

/// An import without the dots that stand for more names.
fn without_dots(import: &str) -> String {
    import.replace('…', "...").replace("::...", "::{}").replace("...,", "").replace("...", "")
}

/// How many of the quotes in `line` open or close a string.
fn string_quotes(line: &str) -> usize {
    if line.trim_start().starts_with("//") {
        return 0;
    }
    let unescaped = line.replace(r"\\", "").replace(r#"\""#, "").replace(r#"'"'"#, "");
    unescaped.matches('"').count()
}

fn starts_main(code: &str) -> bool {
    code.trim_start_matches("pub ").trim_start_matches("async ").starts_with("fn main(")
}

/// `line` without its indent, its comment, and the `#` that hides it.
fn bare(line: &str) -> &str {
    line.trim().trim_start_matches("# ").split("//").next().unwrap_or_default().trim()
}

fn starts_import(code: &str, name: &str) -> bool {
    let code = code.trim_start_matches("pub(crate) ").trim_start_matches("pub ");
    let Some(path) = code.strip_prefix("use ") else { return false };
    let first_segment = path.trim_start_matches([' ', ':']).split([':', ' ']).next();
    first_segment == Some(name)
}

/// The fence is longer than any in `code`, so no text of a skill can become a test that is run.
fn fenced(info: &str, code: &str) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest + 3);
    format!("{fence}{info}\n{code}\n{fence}\n")
}
