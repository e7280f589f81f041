//! The macros' arguments.

use proc_macro2::{Span, TokenStream};
use syn::parse::{Parse, ParseStream};
use syn::{DeriveInput, Ident, LitStr, Path, Token, bracketed};

/// What `skills-runtime` passes on: `[path to itself] debug|release ["dir"]`.
pub(crate) struct Request {
    pub runtime: TokenStream,
    /// Whether the crate is built without debug assertions, which a macro cannot see for itself.
    pub is_release: bool,
    pub dir: Option<LitStr>,
}

impl Request {
    /// Where findings are shown.
    pub fn span(&self) -> Span {
        self.dir.as_ref().map_or_else(Span::call_site, LitStr::span)
    }
}

impl Parse for Request {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let (runtime, arguments);
        bracketed!(runtime in input);
        let is_release = input.parse::<Ident>()? == "release";
        bracketed!(arguments in input);
        let dir = dir(&arguments)?;
        if !arguments.is_empty() {
            return Err(arguments.error(
                r#"expected one path, as in "skills"; list several in `dirs` in Cargo.toml"#,
            ));
        }
        Ok(Self { runtime: runtime.parse()?, is_release, dir })
    }
}

/// A [`Request`], and then the enum that `#[skills]` was put on.
pub(crate) struct EnumRequest {
    pub request: Request,
    pub item: DeriveInput,
}

impl Parse for EnumRequest {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        Ok(Self { request: input.parse()?, item: input.parse()? })
    }
}

/// The arguments of `#[skills("dir", crate = path)]`. Both are optional.
pub(crate) struct Arguments {
    pub dir: Option<LitStr>,
    pub runtime: Option<Path>,
}

impl Parse for Arguments {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let dir = if input.peek(Token![crate]) { None } else { dir(input)? };
        let mut runtime = None;
        if input.parse::<Option<Token![crate]>>()?.is_some() {
            input.parse::<Token![=]>()?;
            runtime = Some(input.call(Path::parse_mod_style)?);
            input.parse::<Option<Token![,]>>()?;
        }
        if !input.is_empty() {
            return Err(input.error("expected `crate = path::to::skills_runtime`"));
        }
        Ok(Self { dir, runtime })
    }
}

/// An optional path, with the comma after it.
fn dir(input: ParseStream) -> syn::Result<Option<LitStr>> {
    if input.is_empty() {
        return Ok(None);
    }
    let expected =
        r#"expected a string literal such as "skills": a folder, relative to Cargo.toml"#;
    let dir = input.parse().map_err(|error| syn::Error::new(error.span(), expected))?;
    if !input.is_empty() {
        input.parse::<Token![,]>()?;
    }
    Ok(Some(dir))
}
