//! The macros' arguments.

use proc_macro2::{Span, TokenStream};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Data, DeriveInput, Error, Ident, LitStr, Path, Result, Token, bracketed, parse_quote};

const NOT_AN_EMPTY_ENUM: &str =
    "`#[skills]` goes on an empty enum without generics, such as `enum Builtin {}`";

/// What `skills-runtime` passes on: `[itself] plain|inflates debug|release ["dir"]`, and any item.
pub(crate) struct Request {
    pub runtime: TokenStream,
    /// Whether that runtime has the `compress` feature. This crate's own feature does not tell,
    /// because cargo also turns it on for a build dependency's copy of the runtime.
    pub can_inflate: bool,
    /// Whether the crate is built without debug assertions, which a macro cannot see for itself.
    pub is_release: bool,
    pub dir: Option<LitStr>,
    pub item: TokenStream,
}

impl Request {
    /// Where findings are shown.
    pub fn span(&self) -> Span {
        self.dir.as_ref().map_or_else(Span::call_site, LitStr::span)
    }
}

impl Parse for Request {
    fn parse(input: ParseStream) -> Result<Self> {
        let (runtime, arguments);
        bracketed!(runtime in input);
        let can_inflate = input.parse::<Ident>()? == "inflates";
        let is_release = input.parse::<Ident>()? == "release";
        bracketed!(arguments in input);
        let dir = leading_dir(&arguments)?;
        if !arguments.is_empty() {
            return Err(arguments.error(
                r#"expected one path, as in "skills"; list several in `dirs` in Cargo.toml"#,
            ));
        }
        Ok(Self { runtime: runtime.parse()?, can_inflate, is_release, dir, item: input.parse()? })
    }
}

/// The arguments of `#[skills("dir", crate = path)]`. Both are optional.
pub(crate) struct Arguments {
    pub dir: Option<LitStr>,
    pub runtime: Path,
}

impl Parse for Arguments {
    fn parse(input: ParseStream) -> Result<Self> {
        let dir = if input.peek(Token![crate]) { None } else { leading_dir(input)? };
        if input.is_empty() {
            return Ok(Self { dir, runtime: parse_quote!(::skills_runtime) });
        }
        if !input.peek(Token![crate]) {
            return Err(input.error("expected `crate = path::to::skills_runtime`"));
        }
        input.parse::<Token![crate]>()?;
        input.parse::<Token![=]>()?;
        let runtime = input.parse()?;
        input.parse::<Option<Token![,]>>()?;
        Ok(Self { dir, runtime })
    }
}

/// An optional path, and its comma.
fn leading_dir(input: ParseStream) -> Result<Option<LitStr>> {
    if input.is_empty() {
        return Ok(None);
    }
    if !input.peek(LitStr) {
        return Err(input.error(
            r#"expected a string literal such as "skills": a folder, relative to Cargo.toml"#,
        ));
    }
    let dir = input.parse()?;
    input.parse::<Option<Token![,]>>()?;
    Ok(Some(dir))
}

/// The enum that `#[skills]` was put on.
pub(crate) struct Enum(pub DeriveInput);

impl Enum {
    pub fn parse(item: TokenStream) -> Result<Self> {
        let item =
            syn::parse2::<DeriveInput>(item).ok().filter(|item| matches!(item.data, Data::Enum(_)));
        item.map(Self).ok_or_else(|| Error::new(Span::call_site(), NOT_AN_EMPTY_ENUM))
    }

    pub fn require_empty(&self) -> Result<()> {
        let Self(DeriveInput { ident, generics, data, .. }) = self;
        match data {
            Data::Enum(data) if data.variants.is_empty() && generics.params.is_empty() => Ok(()),
            _ => Err(Error::new(ident.span(), NOT_AN_EMPTY_ENUM)),
        }
    }

    /// Whether its author derives the trait called `name`.
    pub fn derives(&self, name: &str) -> bool {
        let attributes =
            self.0.attrs.iter().filter(|attribute| attribute.path().is_ident("derive"));
        let lists = attributes.filter_map(|list| {
            list.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated).ok()
        });
        lists.flatten().any(|path| path.segments.last().is_some_and(|last| last.ident == name))
    }
}
