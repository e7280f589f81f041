//! Draws a diagnostic in the style of rustc, for the macro and the command line alike.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use skills_core::escape::{is_unprintable, terminal_line};
use skills_core::path;
use skills_core::text::head;

use crate::diagnostic::{Diagnostic, Location, Severity};
use crate::text_file::TextFile;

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
    let level = if diagnostic.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let title = level.primary_title(terminal_line(&diagnostic.message)).id(diagnostic.rule.id);
    let path = terminal_line(&path::display(&diagnostic.path)).into_owned();
    let place = match &diagnostic.location {
        Location::Path(_) => Origin::path(path).into(),
        Location::Span(source, span) => underlined_line(source, span, path),
    };
    let help = diagnostic.help.iter().map(|help| Level::HELP.message(terminal_line(help)));
    let renderer = match style {
        Style::Plain => Renderer::plain(),
        Style::Styled => Renderer::styled(),
    };
    let group = Group::with_title(title).element(place).elements(help);
    renderer.term_width(WIDTH).render(&[group])
}

/// The first line of `span`, or only its position if that line is too long to show.
fn underlined_line(source: &TextFile, span: &Range<usize>, path: String) -> Element<'static> {
    let (number, line) = source.line_at(span.start);
    let text = &source.text[line.clone()];
    if text.len() > MAX_SHOWN_LINE {
        let (_, column) = source.line_and_column(span.start);
        return Origin::path(path).line(number).char_column(column).into();
    }
    // A character that is replaced may have another length in bytes.
    let shown_offset = |offset: usize| visible(head(text, offset - line.start)).len();
    let underline = AnnotationKind::Primary.span(shown_offset(span.start)..shown_offset(span.end));
    let shown = visible(text) + "\n";
    Snippet::source(shown).line_start(number).path(path).annotation(underline).into()
}

/// annotate-snippets lets tag characters through. One character for one keeps the columns true.
fn visible(text: &str) -> String {
    text.replace(is_unprintable, "\u{fffd}")
}

/// The message and then the help, each through `clean`, for a format that has one field for both.
pub fn message_and_help(found: &Diagnostic, clean: impl Fn(&str) -> String) -> String {
    let message = clean(&found.message);
    match &found.help {
        Some(help) => format!("{message}\nhelp: {}", clean(help)),
        None => message,
    }
}

/// The finding on one line: `path:line:column: severity[rule]: message`.
pub fn line(diagnostic: &Diagnostic) -> String {
    let Diagnostic { severity, rule, message, .. } = diagnostic;
    terminal_line(&format!("{}: {severity}[{}]: {message}", place(diagnostic), rule.id))
        .into_owned()
}

/// `path:line:column`, or the path alone. It is not escaped.
pub fn place(diagnostic: &Diagnostic) -> String {
    let path = path::display(&diagnostic.path);
    match diagnostic.location.line_and_column() {
        Some((line, column)) => format!("{path}:{line}:{column}"),
        None => path,
    }
}
