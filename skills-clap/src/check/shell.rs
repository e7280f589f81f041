//! Splits shell code into simple commands.
//!
//! It stops at tokens, since a skill's fragments are often no whole script.

use std::ops::Range;

use brush_parser::word::{self, WordPiece, WordPieceWithSource};
use brush_parser::{ParserOptions, Token, TokenizerOptions, uncached_tokenize_str, unquote_str};

use super::excerpt::Excerpt;
use super::placeholder::masked;

/// The parser recurses and backtracks on each level of brackets.
const MAX_NESTING: usize = 6;

#[derive(Debug)]
pub(super) struct Word {
    /// Without its quotes, and with placeholders masked.
    pub text: String,
    /// Where it is in the file.
    pub span: Range<usize>,
}

/// The words of each simple command in `script`, without its redirections.
pub(super) fn commands(script: &Excerpt) -> Vec<Vec<Word>> {
    let script = script.with_text(masked(&without_here_documents(&script.text)));
    let mut commands = Vec::new();
    if !split(&script, &mut commands) {
        // One stray quote must not hide the other lines, nor the start of its own.
        for line in script.lines() {
            if !split(&line, &mut commands) {
                split(&before_quoting(&line), &mut commands);
            }
        }
    }
    commands.retain(|words| !words.is_empty());
    commands
}

/// Adds the commands of `script`, or returns false if it cannot be read.
fn split(script: &Excerpt, commands: &mut Vec<Vec<Word>>) -> bool {
    let options = TokenizerOptions::default();
    let is_shallow = nesting(&script.text) <= MAX_NESTING;
    let Some(Ok(tokens)) = is_shallow.then(|| uncached_tokenize_str(&script.text, &options)) else {
        return false;
    };
    // The tokenizer counts characters.
    let offsets: Vec<_> = script.text.char_indices().map(|(at, _)| at).collect();
    let offset = |index| offsets.get(index).copied().unwrap_or(script.text.len());
    let (mut words, mut is_redirected) = (Vec::new(), false);
    for token in &tokens {
        let range = offset(token.location().start.index)..offset(token.location().end.index);
        match token {
            Token::Operator(operator, _) if operator.contains(['<', '>']) => is_redirected = true,
            Token::Operator(..) => {
                commands.push(std::mem::take(&mut words));
                is_redirected = false;
            }
            Token::Word(..) if is_redirected => is_redirected = false,
            Token::Word(text, _) => {
                let written = script.text.get(range.clone()).unwrap_or_default();
                let range = range.end - written.trim_start().len()..range.end;
                let is_descriptor =
                    text.parse::<u8>().is_ok() && script.text[range.end..].starts_with(['<', '>']);
                if !is_descriptor && !range.is_empty() {
                    split_substitutions(&script.slice(range.clone()), commands);
                    words.push(Word { text: unquote_str(text), span: script.origin(range) });
                }
            }
        }
    }
    commands.push(words);
    true
}

/// Adds the commands in each `$(…)` and `` `…` `` of `word`.
fn split_substitutions(word: &Excerpt, commands: &mut Vec<Vec<Word>>) {
    if !word.text.contains("$(") && !word.text.contains('`') {
        return;
    }
    let mut pieces = word::parse(&word.text, &ParserOptions::default()).unwrap_or_default();
    while let Some(WordPieceWithSource { piece, start_index, end_index }) = pieces.pop() {
        match piece {
            WordPiece::DoubleQuotedSequence(inner) => pieces.extend(inner),
            WordPiece::CommandSubstitution(_) => {
                _ = split(&word.slice(start_index + 2..end_index - 1), commands)
            }
            WordPiece::BackquotedCommandSubstitution(_) => {
                split(&word.slice(start_index + 1..end_index - 1), commands);
            }
            _ => {}
        }
    }
}

/// `script` with spaces for the text of each here-document, and `<` for its `<<`. The tokenizer never
/// returns from some tags, such as an empty one.
fn without_here_documents(script: &str) -> String {
    let mut lines: Vec<_> = script.split_inclusive('\n').map(String::from).collect();
    for at in 0..lines.len() {
        let Some((_, rest)) = lines[at].split_once("<<") else { continue };
        let mut words = rest
            .trim_start_matches(['-', ' ', '\'', '"', '\\'])
            .split(|c: char| !c.is_alphanumeric() && c != '_');
        let tag = words.next().filter(|tag| !tag.is_empty());
        let length = tag.and_then(|tag| lines[at + 1..].iter().position(|line| line.trim() == tag));
        for line in &mut lines[at + 1..][..length.map_or(0, |length| length + 1)] {
            *line = " ".repeat(line.len() - 1) + "\n";
        }
    }
    lines.concat().replace("<<<", "<  ").replace("<<-", "<  ").replace("<<", "< ")
}

/// The greatest depth of `(`, `${` and `$[`.
fn nesting(text: &str) -> usize {
    let (mut closers, mut deepest, mut previous) = (Vec::new(), 0, ' ');
    for c in text.chars() {
        match (previous, c) {
            (_, '(') => closers.push(')'),
            ('$', '{') => closers.push('}'),
            ('$', '[') => closers.push(']'),
            _ => _ = closers.pop_if(|closer| *closer == c),
        }
        (deepest, previous) = (deepest.max(closers.len()), c);
    }
    deepest
}

/// The whole words before the first quote, bracket or here-document.
fn before_quoting(line: &Excerpt) -> Excerpt {
    let plain =
        line.text.split(['"', '\'', '`', '(', '{', '[', '<', '\\']).next().unwrap_or_default();
    line.slice(0..plain.rfind(' ').unwrap_or(0))
}
