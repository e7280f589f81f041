//! Draws a diagnostic in the style of rustc, for the macro and the command line alike.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use skills_core::escape::{is_unprintable, terminal_line};
use skills_core::path;
use skills_core::text::head;

use crate::diagnostic::{Diagnostic, Location, Severity};

/// A line with more bytes is not shown. Drawing takes time for all of it, for each finding on it.
const MAX_SHOWN_LINE: usize = 10_000;
const WIDTH: usize = 140;

/// Whether output may have ANSI colour codes.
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
    let path = terminal_line(&path::display(&diagnostic.path)).into_owned();
    let group = Group::with_title(title);
    let group = match &diagnostic.location {
        Location::Path(_) => group.element(Origin::path(path)),
        Location::Span(source, span) => {
            let (number, line) = source.line_at(span.start);
            let text = &source.text[line.clone()];
            if text.len() > MAX_SHOWN_LINE {
                let (_, column) = source.line_and_column(span.start);
                group.element(Origin::path(path).line(number).char_column(column))
            } else {
                let [start, end] =
                    [span.start, span.end].map(|at| visible(head(text, at - line.start)).len());
                let excerpt = Snippet::source(visible(text) + "\n").line_start(number).path(path);
                group.element(excerpt.annotation(AnnotationKind::Primary.span(start..end)))
            }
        }
    };
    let help = diagnostic.help.iter().map(|help| Level::HELP.message(terminal_line(help)));
    let renderer = match style {
        Style::Plain => Renderer::plain(),
        Style::Styled => Renderer::styled(),
    };
    renderer.term_width(WIDTH).render(&[group.elements(help)])
}

/// annotate-snippets lets tag characters through. One character for one keeps the columns true.
fn visible(text: &str) -> String {
    text.replace(is_unprintable, "\u{fffd}")
}

/// The message and then the help, each through `clean`, for a format that has one field for both.
pub fn message_and_help(found: &Diagnostic, clean: impl Fn(&str) -> String) -> String {
    let help = found.help.iter().map(|help| format!("\nhelp: {}", clean(help)));
    [clean(&found.message)].into_iter().chain(help).collect()
}

/// The finding on one line: `path:line:column: severity[rule]: message`.
pub fn line(diagnostic: &Diagnostic) -> String {
    let Diagnostic { severity, rule, message, .. } = diagnostic;
    terminal_line(&format!("{}: {severity}[{}]: {message}", place(diagnostic), rule.id))
        .into_owned()
}

/// `path:line:column`, or the path alone. It is not escaped.
pub fn place(Diagnostic { location, path, .. }: &Diagnostic) -> String {
    let position = location.line_and_column().map(|(line, column)| format!(":{line}:{column}"));
    path::display(path) + &position.unwrap_or_default()
}
