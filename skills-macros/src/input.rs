//! The macros' arguments.

use proc_macro::{Delimiter, Span, TokenStream, TokenTree};

use crate::findings;
use crate::tokens::template;

pub(crate) const NOT_AN_EMPTY_ENUM: &str =
    "`#[skills]` goes on an empty enum without generics, such as `enum Builtin {}`";

/// A mistake in how a macro was called.
pub(crate) struct Misuse {
    pub span: Span,
    pub message: &'static str,
}

impl Misuse {
    fn at(token: Option<&TokenTree>, message: &'static str) -> Self {
        Self { span: token.map_or_else(Span::call_site, TokenTree::span), message }
    }

    pub fn into_item(self) -> TokenStream {
        template("$error;", &[("error", &findings::error(self.message, self.span))])
    }
}

/// What `skills-runtime` passes on: `[path to itself] debug|release ["dir"]`, and any item.
pub(crate) struct Request {
    pub runtime: TokenStream,
    /// Whether the crate is built without debug assertions, which a macro cannot see for itself.
    pub is_release: bool,
    pub dir: Option<String>,
    /// Where findings are shown.
    pub span: Span,
    pub item: TokenStream,
}

impl Request {
    pub fn parse(input: TokenStream) -> Result<Self, Misuse> {
        let tokens = flatten(input);
        let [TokenTree::Group(runtime), profile, TokenTree::Group(arguments), item @ ..] =
            &tokens[..]
        else {
            return Err(Misuse::at(
                None,
                "use `skills_runtime::include_skills!` or `#[skills_runtime::skills]`",
            ));
        };
        let arguments = flatten(arguments.stream());
        let (dir, rest) = leading_dir(&arguments)?;
        if !rest.is_empty() {
            let message =
                r#"expected one path, as in "skills"; list several in `dirs` in Cargo.toml"#;
            return Err(Misuse::at(rest.first(), message));
        }
        Ok(Self {
            runtime: runtime.stream(),
            is_release: is(profile, "release"),
            dir,
            span: arguments.first().map_or_else(Span::call_site, TokenTree::span),
            item: collect(item),
        })
    }
}

/// The arguments of `#[skills("dir", crate = path)]`. Both are optional.
pub(crate) struct Arguments {
    pub dir: TokenStream,
    pub runtime: TokenStream,
}

impl Arguments {
    pub fn parse(input: TokenStream) -> Result<Self, Misuse> {
        let tokens = flatten(input);
        let has_dir = tokens.first().is_some_and(|first| !is(first, "crate"));
        let rest = if has_dir { leading_dir(&tokens)?.1 } else { &tokens };
        let is_path_part =
            |token: &TokenTree| matches!(token, TokenTree::Ident(_)) || is(token, ":");
        let runtime = match rest
            .split_last()
            .filter(|(last, _)| is(last, ","))
            .map_or(rest, |(_, rest)| rest)
        {
            [] => template("::skills_runtime", &[]),
            [key, equals, path @ ..]
                if is(key, "crate")
                    && is(equals, "=")
                    && !path.is_empty()
                    && path.iter().all(is_path_part) =>
            {
                collect(path)
            }
            _ => {
                return Err(Misuse::at(
                    rest.first(),
                    "expected `crate = path::to::skills_runtime`",
                ));
            }
        };
        Ok(Self { dir: collect(&tokens[..usize::from(has_dir)]), runtime })
    }
}

/// The enum that `#[skills]` was put on.
pub(crate) struct Enum {
    pub attributes: TokenStream,
    pub visibility: TokenStream,
    pub name: TokenTree,
    /// Whether it has neither variants nor generics.
    pub is_empty: bool,
    /// Every word in its `derive` attributes.
    pub derived: Vec<String>,
}

impl Enum {
    pub fn parse(item: TokenStream) -> Result<Self, Misuse> {
        let tokens = flatten(item);
        let keyword = tokens.iter().position(|token| is(token, "enum"));
        let Some((before, [_, name, body @ ..])) = keyword.map(|keyword| tokens.split_at(keyword))
        else {
            return Err(Misuse::at(None, NOT_AN_EMPTY_ENUM));
        };
        let (attributes, visibility) = before
            .split_at(before.iter().position(|token| is(token, "pub")).unwrap_or(before.len()));
        let mut derived = Vec::new();
        for attribute in attributes {
            if let TokenTree::Group(attribute) = attribute
                && let [word, TokenTree::Group(list)] = &flatten(attribute.stream())[..]
                && is(word, "derive")
            {
                derived.extend(flatten(list.stream()).iter().map(TokenTree::to_string));
            }
        }
        Ok(Self {
            attributes: collect(attributes),
            visibility: collect(visibility),
            name: name.clone(),
            is_empty: matches!(body, [TokenTree::Group(variants)] if variants.stream().is_empty()),
            derived,
        })
    }
}

/// An optional path, and what follows it and its comma.
fn leading_dir(tokens: &[TokenTree]) -> Result<(Option<String>, &[TokenTree]), Misuse> {
    let [first, rest @ ..] = tokens else { return Ok((None, tokens)) };
    let expected =
        r#"expected a string literal such as "skills": a folder, relative to Cargo.toml"#;
    let dir = string_value(&first.to_string()).ok_or_else(|| Misuse::at(Some(first), expected))?;
    match rest {
        [comma, rest @ ..] if is(comma, ",") => Ok((Some(dir), rest)),
        _ => Ok((Some(dir), rest)),
    }
}

/// The value of a string literal, which rustc has already found to be well formed.
fn string_value(literal: &str) -> Option<String> {
    if let Some(raw) = literal.strip_prefix('r') {
        return Some(raw.trim_matches('#').strip_prefix('"')?.strip_suffix('"')?.into());
    }
    let mut rest = literal.strip_prefix('"')?.strip_suffix('"')?;
    let mut value = String::new();
    while let Some((plain, escape)) = rest.split_once('\\') {
        let code = |hex| char::from_u32(u32::from_str_radix(hex, 16).ok()?);
        let (c, after) = match escape.split_at_checked(1)? {
            ("\n", after) => (None, after.trim_start()),
            ("x", after) => (Some(code(after.get(..2)?)?), &after[2..]),
            ("u", after) => after
                .strip_prefix('{')?
                .split_once('}')
                .and_then(|(hex, after)| Some((Some(code(hex)?), after)))?,
            ("n", after) => (Some('\n'), after),
            ("r", after) => (Some('\r'), after),
            ("t", after) => (Some('\t'), after),
            ("0", after) => (Some('\0'), after),
            (itself, after) => (itself.chars().next(), after),
        };
        value.push_str(plain);
        value.extend(c);
        rest = after;
    }
    Some(value + rest)
}

/// The tokens, out of the invisible groups in which `macro_rules!` passes on a fragment.
fn flatten(stream: TokenStream) -> Vec<TokenTree> {
    let mut tokens = Vec::new();
    for token in stream {
        match token {
            TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
                tokens.append(&mut flatten(group.stream()))
            }
            token => tokens.push(token),
        }
    }
    tokens
}

fn collect(tokens: &[TokenTree]) -> TokenStream {
    tokens.iter().cloned().collect()
}

fn is(token: &TokenTree, text: &str) -> bool {
    token.to_string() == text
}

#[cfg(test)]
mod tests {
    use super::string_value;

    #[test]
    fn reads_every_kind_of_string_literal() {
        for (literal, value) in [
            (r#""a/é""#, Some("a/é")),
            (r#""a\\b\"\x41\u{e9}\t""#, Some("a\\b\"Aé\t")),
            ("\"a\\\n   b\"", Some("ab")),
            (r###"r#"a\"b"#"###, Some(r#"a\"b"#)),
            (r#"b"a""#, None),
            ("root", None),
        ] {
            assert_eq!(string_value(literal).as_deref(), value);
        }
    }
}
