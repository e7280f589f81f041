//! Makes one documented module for each block. Rustdoc names a test after its module.

use std::collections::BTreeMap;
use std::path::PathBuf;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use skills_core::path;
use skills_core::spec::is_eval;
use skills_read::load::UsableSkill;
use skills_read::syntax::markdown::fenced_blocks;
use skills_read::text_file::TextFile;

use super::block::RustBlock;
use crate::build::Build;
use crate::fallback;
use crate::input::{DoctestArguments, EmbedRequest};
use crate::load::{Loaded, load};

pub(crate) fn expand(input: TokenStream, build: &Build) -> TokenStream {
    let DoctestArguments { dirs, only_imports } = match syn::parse2(input) {
        Ok(arguments) => arguments,
        Err(error) => return error.into_compile_error(),
    };
    let request = EmbedRequest {
        runtime: TokenStream::new(),
        can_inflate: true,
        is_release: false,
        dirs,
        item: TokenStream::new(),
    };
    let loaded = load(&request, build);
    if !loaded.messages.errors.is_empty() {
        let errors = fallback::errors(&loaded.messages.errors, request.span());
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
    for (file, text) in loaded.skills.iter().flat_map(markdown_files) {
        let file = path::between(loaded.settings.package_dir(), &file);
        for block in fenced_blocks(&text) {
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

/// The path and the text of each Markdown file that a model may read.
fn markdown_files(skill: &UsableSkill) -> Vec<(PathBuf, String)> {
    let mut found = vec![(skill.source.path.clone(), skill.source.text.clone())];
    let has_file = |path: &str| skill.files.iter().any(|file| file.path == path);
    for file in &skill.files {
        if path::is_markdown(&file.path)
            && !is_eval(&file.path, has_file)
            && let Some(bytes) = file.bytes()
        {
            let decoded = TextFile::decode(path::join(&skill.place.dir, &file.path), bytes);
            found.push((decoded.path, decoded.text));
        }
    }
    found
}
