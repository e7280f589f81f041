//! Draws a diagnostic in the style of rustc, for the macro and the command line alike.

use std::fmt::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::diagnostic::{Diagnostic, Severity, display_path};
use crate::escape::terminal_line;

/// Whether output may hold ANSI colour codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Text only.
    Plain,
    /// With colour.
    Styled,
}

/// The finding with its source line and help.
pub fn snippet(diagnostic: &Diagnostic, style: Style) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let title = level.primary_title(terminal_line(&diagnostic.message)).id(diagnostic.rule.id);
    let path = terminal_line(&display_path(&diagnostic.path)).into_owned();
    let mut group = Group::with_title(title);
    let mut true_origin = None;
    group = match &diagnostic.position {
        Some(position) => {
            // The renderer takes the column from the excerpt, which may be cut or escaped.
            let drawn = position.excerpt[..position.underline.start].chars().count() + 1;
            let origin = |column| format!("{path}:{}:{column}", position.line);
            true_origin = Some((origin(drawn), origin(position.column)));
            let source = Snippet::source(format!("{}\n", position.excerpt));
            let underline = AnnotationKind::Primary.span(position.underline.clone());
            group.element(source.line_start(position.line).path(&path).annotation(underline))
        }
        None => group.element(Origin::path(&path)),
    };
    if let Some(help) = &diagnostic.help {
        group = group.element(Level::HELP.message(terminal_line(help)));
    }
    let renderer = match style {
        Style::Plain => Renderer::plain(),
        Style::Styled => Renderer::styled(),
    };
    let drawn = renderer.term_width(200).render(&[group]);
    match true_origin {
        Some((wrong, right)) if wrong != right => drawn.replacen(&wrong, &right, 1),
        _ => drawn,
    }
}

/// The finding on one line: `path:line:column: severity[rule]: message`.
pub fn line(diagnostic: &Diagnostic) -> String {
    let mut out = display_path(&diagnostic.path);
    if let Some((line, column)) = diagnostic.line_and_column() {
        let _ = write!(out, ":{line}:{column}");
    }
    let Diagnostic { severity, rule, message, .. } = diagnostic;
    let _ = write!(out, ": {severity}[{}]: {message}", rule.id);
    terminal_line(&out).into_owned()
}
