//! Shows findings through rustc.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use skills_core::diagnostic::Diagnostic;
use skills_core::render::{self, Style};

const MAX_WARNINGS: usize = 10;

/// The finding without its severity, which rustc puts in front.
pub(crate) fn text(diagnostic: &Diagnostic) -> String {
    let drawn = render::snippet(diagnostic, Style::Plain);
    let severity = diagnostic.severity.to_string();
    drawn.strip_prefix(&severity).unwrap_or(&drawn).replacen("]: ", "] ", 1)
}

/// Items for all the errors but the last, and that one as an expression to stand in for a value.
/// rustc says nothing more about code that uses such a stand-in.
pub(crate) fn errors(messages: &[String], span: Span) -> (TokenStream, TokenStream) {
    let mut errors: Vec<_> = messages
        .iter()
        .map(|message| quote_spanned!(span=> ::core::compile_error!(#message)))
        .collect();
    let last = errors.pop().unwrap_or_default();
    (quote!(#(#errors;)*), last)
}

/// An item that raises each warning. On stable Rust, only the use of something deprecated can.
pub(crate) fn warnings(diagnostics: &[Diagnostic], span: Span) -> TokenStream {
    if diagnostics.is_empty() {
        return TokenStream::new();
    }
    let mut notes: Vec<_> = diagnostics.iter().take(MAX_WARNINGS).map(text).collect();
    if let hidden @ 1.. = diagnostics.len() - notes.len() {
        let plural = if hidden == 1 { "" } else { "s" };
        notes.push(format!("{hidden} more warning{plural}; `cargo skills check` shows them all"));
    }
    let name = Ident::new("SKILL_WARNING", span);
    // Only the lints table may make one fatal: `warn(warnings)` undoes `-D warnings` here.
    quote! {
        #(
            #[warn(warnings, deprecated)]
            const _: () = {
                #[deprecated(note = #notes)]
                const SKILL_WARNING: () = ();
                #name
            };
        )*
    }
}
