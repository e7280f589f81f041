//! Shows findings through rustc.

use proc_macro::{Span, TokenStream};
use skills_core::diagnostic::Diagnostic;
use skills_core::render::{self, Style};

use crate::tokens::{at, string, template};

const MAX_WARNINGS: usize = 10;

/// The finding without its severity, which rustc puts in front.
pub(crate) fn text(diagnostic: &Diagnostic) -> String {
    let drawn = render::snippet(diagnostic, Style::Plain);
    let severity = diagnostic.severity.to_string();
    drawn.strip_prefix(&severity).unwrap_or(&drawn).replacen("]: ", "] ", 1)
}

/// An expression that fails with `message`. rustc says nothing more about code that uses its value.
pub(crate) fn error(message: &str, span: Span) -> TokenStream {
    at(span, template("::core::compile_error!($message)", &[("message", &string(message))]))
}

/// One such expression for all of `messages`.
pub(crate) fn errors(messages: &[String], span: Span) -> TokenStream {
    let each = messages.iter().enumerate().map(|(index, message)| {
        template(
            if index == 0 { "$error" } else { "; $error" },
            &[("error", &error(message, span))],
        )
    });
    template("{ $each }", &[("each", &each.collect())])
}

/// An item that raises each warning. On stable Rust, only the use of something deprecated can.
pub(crate) fn warnings(diagnostics: &[Diagnostic], span: Span) -> TokenStream {
    let mut notes: Vec<_> = diagnostics.iter().take(MAX_WARNINGS).map(text).collect();
    if let hidden @ 1.. = diagnostics.len() - notes.len() {
        let plural = if hidden == 1 { "" } else { "s" };
        notes.push(format!("{hidden} more warning{plural}; `cargo skills check` shows them all"));
    }
    // Only the lints table may make one fatal: `warn(warnings)` undoes `-D warnings` here.
    let item = "#[warn(warnings, deprecated)]
        const _: () = {
            #[deprecated(note = $note)]
            const SKILL_WARNING: () = ();
            $usage
        };";
    let usage = at(span, template("SKILL_WARNING", &[]));
    notes.iter().map(|note| template(item, &[("note", &string(note)), ("usage", &usage)])).collect()
}
