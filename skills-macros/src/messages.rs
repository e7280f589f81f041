//! Chooses the findings that a build shows, and has rustc show them without causing further errors.

use std::collections::HashSet;
use std::path::Path;

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use skills_core::escape::terminal_line;
use skills_core::path::lexical;
use skills_read::diagnostic::{Diagnostic, Severity, merge_shared_causes};
use skills_read::fs::FileSystem;
use skills_read::load::vendored_dirs;
use skills_read::render::{self, Style};
use skills_read::rules::untracked_dir;

use crate::input::Request;

const NO_FEATURE: &str =
    "`compress = true` in Cargo.toml needs the `compress` feature of skills-runtime";

/// What rustc is to print.
#[derive(Default)]
pub(crate) struct Messages {
    pub errors: Vec<String>,
    /// One line each.
    pub warnings: Vec<String>,
}

impl Messages {
    /// Every error in `diagnostics`, and the warnings about the package's own skills.
    pub fn of(diagnostics: Vec<Diagnostic>, fs: &dyn FileSystem, package_dir: &Path) -> Self {
        let (errors, mut warnings): (Vec<_>, Vec<_>) =
            diagnostics.into_iter().partition(|found| found.severity == Severity::Error);
        drop_vendored(&mut warnings, fs, package_dir);
        // `untracked-dir` explains a stale build, so it goes first.
        warnings.sort_by_key(|found| *found.rule != untracked_dir::RULE);
        Self {
            errors: merge_shared_causes(errors).iter().map(message).collect(),
            warnings: merge_shared_causes(warnings).iter().map(line).collect(),
        }
    }

    /// Adds a message if this macro cannot compress, or the runtime cannot unpack.
    pub fn require_compress_feature(&mut self, request: &Request) {
        if !cfg!(feature = "compress") {
            self.errors.push(NO_FEATURE.into());
        } else if !request.can_inflate {
            let warning = format!("{NO_FEATURE} under [dependencies], so nothing is compressed");
            self.warnings.push(warning);
        }
    }
}

/// `add` and `update` have shown the warnings of other people's skills, so a build need not.
fn drop_vendored(warnings: &mut Vec<Diagnostic>, fs: &dyn FileSystem, package_dir: &Path) {
    if warnings.is_empty() {
        return;
    }
    let vendored: HashSet<_> = vendored_dirs(fs, package_dir).into_iter().collect();
    warnings.retain(|found| {
        let path = lexical(found.location.path());
        let is_vendored = path.ancestors().any(|dir| vendored.contains(dir));
        !is_vendored || *found.rule == untracked_dir::RULE
    });
}

fn line(found: &Diagnostic) -> String {
    let help = found.help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
    let line = format!("{}: [{}] {}{help}", render::place(found), found.rule.id, found.message);
    terminal_line(&line).into_owned()
}

/// The finding without its severity, which rustc puts in front: `error[id]: …` becomes `[id] …`.
fn message(diagnostic: &Diagnostic) -> String {
    let drawn = render::snippet(diagnostic, Style::Plain);
    let severity = diagnostic.severity.to_string();
    drawn.strip_prefix(&severity).unwrap_or(&drawn).replacen("]: ", "] ", 1)
}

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
