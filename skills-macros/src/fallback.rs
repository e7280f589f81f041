//! Shows errors and warnings through rustc, without causing further ones.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::DeriveInput;

use crate::input::SkillsEnum;

/// An expression that fails with each message. rustc says nothing more about code that uses it.
pub(crate) fn errors(messages: &[String], span: Span) -> TokenStream {
    let messages = messages.iter().map(|message| syn::LitStr::new(message, span));
    quote_spanned!(span=> { #(::core::compile_error!(#messages));* })
}

/// As [`errors`], for a mistake in how the macro was called.
pub(crate) fn misuse(error: &syn::Error) -> TokenStream {
    errors(&[error.to_string()], error.span())
}

/// An item that raises one warning with all the `lines`. On stable Rust, only the use of something
/// deprecated can.
pub(crate) fn warnings(lines: &[String], span: Span) -> TokenStream {
    if lines.is_empty() {
        return TokenStream::new();
    }
    let note = format!("`cargo skills check` explains these findings:\n{}", lines.join("\n"));
    let usage = quote_spanned!(span=> SKILL_WARNING);
    // Only the lints table may make it fatal: `warn(warnings)` undoes `-D warnings` here.
    quote! {
        #[warn(warnings, deprecated)]
        const _: () = {
            #[deprecated(note = #note)]
            const SKILL_WARNING: () = ();
            #usage
        };
    }
}

/// A type in place of the enum, which raises `errors` and makes every use of it pass in silence.
pub(crate) fn stand_in(item: &SkillsEnum, errors: &TokenStream) -> TokenStream {
    let DeriveInput { vis, ident, .. } = &item.0;
    let carrier = format_ident!("__{}StandIn", ident, span = Span::call_site());
    // A failed macro in a type's place gives `()`. In a constant's place it poisons the type.
    quote! {
        #[doc(hidden)]
        #vis struct #carrier<const ERROR: usize>;
        #vis type #ident = #carrier<#errors>;
    }
}
