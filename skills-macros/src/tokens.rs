//! Builds token streams from text.

use proc_macro::{Group, Literal, Span, TokenStream, TokenTree};

/// Lexes `code`, and puts each of `values` in place of its `$name`.
pub(crate) fn template(code: &str, values: &[(&str, &TokenStream)]) -> TokenStream {
    fill(code.parse().expect("a template is valid Rust"), values)
}

fn fill(template: TokenStream, values: &[(&str, &TokenStream)]) -> TokenStream {
    let mut out = Vec::new();
    let mut tokens = template.into_iter();
    while let Some(token) = tokens.next() {
        out.push(match token {
            TokenTree::Punct(mark) if mark == '$' => {
                let name = tokens.next().map(|name| name.to_string()).unwrap_or_default();
                let value = values.iter().find(|(known, _)| *known == name);
                value.expect("a template names only its own values").1.clone()
            }
            TokenTree::Group(group) => {
                single(Group::new(group.delimiter(), fill(group.stream(), values)))
            }
            token => token.into(),
        });
    }
    out.into_iter().collect()
}

/// `tokens`, as if they had all been written at `span`.
pub(crate) fn at(span: Span, tokens: TokenStream) -> TokenStream {
    let moved = tokens.into_iter().map(|mut token| {
        if let TokenTree::Group(group) = &token {
            token = Group::new(group.delimiter(), at(span, group.stream())).into();
        }
        token.set_span(span);
        token
    });
    moved.collect()
}

pub(crate) fn single(token: impl Into<TokenTree>) -> TokenStream {
    token.into().into()
}

pub(crate) fn string(text: &str) -> TokenStream {
    single(Literal::string(text))
}
