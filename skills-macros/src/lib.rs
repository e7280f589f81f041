//! The procedural macros of `skills-runtime`, which documents and re-exports them.
//!
//! A call takes this path. `expand` parses it with `input`, `load` reads and checks the skills, and
//! `embedding` lays them out as plain data. `expand` then writes that data as code, or `fallback`
//! writes the errors.

mod build;
mod doctests;
mod embedding;
mod expand;
mod fallback;
mod input;
mod load;
mod messages;

use proc_macro::TokenStream;

/// Expands to a `Skills` expression. Called by `include_skills!`.
#[doc(hidden)]
#[proc_macro]
pub fn embed(input: TokenStream) -> TokenStream {
    expand::skills(input.into(), &build::Build::current()).into()
}

/// Expands to an enum of skills. Called by `#[skills]`.
#[doc(hidden)]
#[proc_macro]
pub fn embed_enum(input: TokenStream) -> TokenStream {
    expand::enumeration(input.into(), &build::Build::current()).into()
}

/// This macro is defined in `skills-macros`; use it through `skills-runtime`.
#[proc_macro]
pub fn doctests(input: TokenStream) -> TokenStream {
    doctests::expand(input.into(), &build::Build::current()).into()
}

/// This attribute is defined in `skills-macros`; use it through `skills-runtime`.
#[proc_macro_attribute]
pub fn skills(arguments: TokenStream, item: TokenStream) -> TokenStream {
    expand::forward(arguments.into(), item.into()).into()
}
