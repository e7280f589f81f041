//! The procedural macros of `skills-runtime`, which documents and re-exports them.
//!
//! A call takes this path. `input` parses it, and `load` reads and checks the skills. `embed` then
//! writes them as statics, with a `file_table` of their files, or `messages` writes the errors.

mod doctests;
mod embed;
mod enumeration;
mod file_table;
mod input;
mod load;
mod messages;

use proc_macro::TokenStream;

/// Expands to a `Skills` expression. Called by `include_skills!`.
#[doc(hidden)]
#[proc_macro]
pub fn embed(input: TokenStream) -> TokenStream {
    embed::expand(input.into(), &input::Build::current()).into()
}

/// Expands to an enum of skills. Called by `#[skills]`.
#[doc(hidden)]
#[proc_macro]
pub fn embed_enum(input: TokenStream) -> TokenStream {
    let expansion = enumeration::expand(input.into(), &input::Build::current());
    expansion.unwrap_or_else(syn::Error::into_compile_error).into()
}

/// This macro is defined in `skills-macros`; use it through `skills-runtime`.
#[proc_macro]
pub fn doctests(input: TokenStream) -> TokenStream {
    doctests::expand(input.into(), &input::Build::current()).into()
}

/// This attribute is defined in `skills-macros`; use it through `skills-runtime`.
#[proc_macro_attribute]
pub fn skills(arguments: TokenStream, item: TokenStream) -> TokenStream {
    enumeration::forward(arguments.into(), item.into()).into()
}
