//! The procedural macros of `skills-runtime`, which documents and re-exports them.

mod blobs;
mod data;
mod findings;
mod input;
mod load;
mod typed;

use proc_macro::TokenStream;

/// Expands to a `Skills` expression. Called by `include_skills!`.
#[doc(hidden)]
#[proc_macro]
pub fn embed(input: TokenStream) -> TokenStream {
    syn::parse(input).map_or_else(syn::Error::into_compile_error, data::expand).into()
}

/// Expands to an enum of skills. Called by `#[skills]`.
#[doc(hidden)]
#[proc_macro]
pub fn embed_enum(input: TokenStream) -> TokenStream {
    syn::parse(input).map_or_else(syn::Error::into_compile_error, typed::expand).into()
}

/// This attribute is defined in `skills-macros`; use it through `skills-runtime`.
#[proc_macro_attribute]
pub fn skills(arguments: TokenStream, item: TokenStream) -> TokenStream {
    typed::forward(arguments.into(), item.into()).into()
}
