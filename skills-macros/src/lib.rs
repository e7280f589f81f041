//! The procedural macros of `skills-runtime`, which documents and re-exports them.

mod blobs;
mod data;
mod findings;
mod input;
mod load;
mod tokens;
mod typed;

use proc_macro::TokenStream;

/// Expands to a `Skills` expression. Called by `include_skills!`.
#[doc(hidden)]
#[proc_macro]
pub fn embed(input: TokenStream) -> TokenStream {
    match input::Request::parse(input) {
        Ok(request) => data::expand(&request),
        Err(misuse) => findings::error(misuse.message, misuse.span),
    }
}

/// Expands to an enum of skills. Called by `#[skills]`.
#[doc(hidden)]
#[proc_macro]
pub fn embed_enum(input: TokenStream) -> TokenStream {
    typed::expand(input).unwrap_or_else(input::Misuse::into_item)
}

/// This attribute is defined in `skills-macros`; use it through `skills-runtime`.
#[proc_macro_attribute]
pub fn skills(arguments: TokenStream, item: TokenStream) -> TokenStream {
    typed::forward(arguments, &item)
}
