//! Makes one documented module for each block. Rustdoc names a test after its module.

use std::collections::BTreeMap;
use std::path::PathBuf;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use skills_check::load::UsableSkill;
use skills_check::syntax::markdown::fenced_blocks;
use skills_check::text_file::TextFile;
use skills_core::path;
use skills_core::spec::is_eval;

use super::block::RustBlock;
use crate::build::Build;
use crate::fallback;
use crate::input::{DoctestArguments, Request};
use crate::load::load;

pub(crate) fn expand(input: TokenStream, build: &Build) -> TokenStream {
    let DoctestArguments { dirs, only_imports } = match syn::parse2(input) {
        Ok(arguments) => arguments,
        Err(error) => return error.into_compile_error(),
    };
    let request = Request {
        runtime: TokenStream::new(),
        can_inflate: true,
        is_release: false,
        dirs,
        item: TokenStream::new(),
    };
    let loaded = load(&request, build);
    if !loaded.errors.is_empty() {
        let errors = fallback::errors(&loaded.errors, request.span());
        return quote!(const _: () = #errors;);
    }
    let Some(own_crate) = (build.variable)("CARGO_CRATE_NAME") else {
        return quote!(::core::compile_error!("`doctests!` needs `CARGO_CRATE_NAME`, which cargo sets"););
    };

    let mut tests = BTreeMap::<String, String>::new();
    for (file, text) in loaded.skills.iter().flat_map(pages) {
        let file = path::between(loaded.settings.package_dir(), &file);
        for block in fenced_blocks(&text) {
            let Some(rust) = RustBlock::new(&block, &file) else { continue };
            let test = if only_imports { rust.imports_of(&own_crate) } else { Some(rust.whole()) };
            let name = format!("{file}_line_{}", block.first_line)
                .replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            // Two files may give one name, and a module may have several tests.
            if let Some(test) = test {
                *tests.entry(name).or_default() += &test;
            }
        }
    }
    let modules = tests.iter().map(|(name, test)| {
        let name = format_ident!("_{name}");
        quote!(#[doc = #test] #[doc(hidden)] #[allow(non_snake_case)] pub mod #name {})
    });
    quote!(#(#modules)*)
}

/// The path and the text of each Markdown file that a model may read.
fn pages(skill: &UsableSkill) -> Vec<(PathBuf, String)> {
    let mut pages = vec![(skill.source.path.clone(), skill.source.text.clone())];
    let has = |other: &str| skill.files.iter().any(|file| file.path == other);
    for file in &skill.files {
        if path::is_markdown(&file.path)
            && !is_eval(&file.path, has)
            && let Some(bytes) = file.bytes()
        {
            let source = TextFile::decode(path::join(&skill.place.dir, &file.path), bytes);
            pages.push((source.path, source.text));
        }
    }
    pages
}
