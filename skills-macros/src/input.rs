//! The macros' arguments.

use proc_macro2::{Span, TokenStream};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{
    Attribute, Data, DeriveInput, Error, Ident, LitStr, Path, Result, Token, bracketed, parse_quote,
};

const NOT_A_PATH: &str =
    r#"expected a string literal such as "skills": a folder, relative to Cargo.toml"#;
const NOT_THE_CRATE_KEY: &str = "expected `crate = path::to::skills_runtime`";
const NOT_AN_EMPTY_ENUM: &str =
    "`#[skills]` goes on an empty enum without generics, such as `enum Builtin {}`";

/// What `skills-runtime` passes on: `[itself] plain|inflates debug|release ["dir", …]`, and any item.
pub(crate) struct EmbedRequest {
    pub runtime: TokenStream,
    /// Whether that runtime has the `compress` feature. This crate's own feature does not tell,
    /// because cargo also turns it on for a build dependency's copy of the runtime.
    pub can_inflate: bool,
    /// Whether the crate is built without debug assertions, which a macro cannot see for itself.
    pub is_release: bool,
    pub dirs: Vec<LitStr>,
    pub item: TokenStream,
}

impl EmbedRequest {
    /// Where findings are shown.
    pub fn span(&self) -> Span {
        self.dirs.first().map_or_else(Span::call_site, LitStr::span)
    }

    /// The paths as they are written, without their quotes.
    pub fn dir_texts(&self) -> Vec<String> {
        self.dirs.iter().map(LitStr::value).collect()
    }
}

impl Parse for EmbedRequest {
    fn parse(input: ParseStream) -> Result<Self> {
        let runtime;
        bracketed!(runtime in input);
        let can_inflate = input.parse::<Ident>()? == "inflates";
        let is_release = input.parse::<Ident>()? == "release";
        let arguments;
        bracketed!(arguments in input);
        let dirs = leading_dirs(&arguments)?;
        if !arguments.is_empty() {
            return Err(arguments.error(NOT_A_PATH));
        }
        Ok(Self { runtime: runtime.parse()?, can_inflate, is_release, dirs, item: input.parse()? })
    }
}

/// The arguments of `#[skills("dir", …, crate = path)]`. All are optional.
pub(crate) struct AttributeArguments {
    pub dirs: Vec<LitStr>,
    pub runtime: Path,
}

impl Parse for AttributeArguments {
    fn parse(input: ParseStream) -> Result<Self> {
        let dirs = leading_dirs(input)?;
        if input.is_empty() {
            return Ok(Self { dirs, runtime: parse_quote!(::skills_runtime) });
        }
        if !input.peek(Token![crate]) {
            let is_other_key = input.peek2(Token![=]);
            return Err(input.error(if is_other_key { NOT_THE_CRATE_KEY } else { NOT_A_PATH }));
        }
        input.parse::<Token![crate]>()?;
        input.parse::<Token![=]>()?;
        let runtime = input.parse()?;
        input.parse::<Option<Token![,]>>()?;
        Ok(Self { dirs, runtime })
    }
}

/// The arguments of `doctests!("dir", …, imports)`. All are optional.
pub(crate) struct DoctestArguments {
    pub dirs: Vec<LitStr>,
    pub only_imports: bool,
}

impl Parse for DoctestArguments {
    fn parse(input: ParseStream) -> Result<Self> {
        let dirs = leading_dirs(input)?;
        let word = input.parse::<Option<Ident>>()?;
        input.parse::<Option<Token![,]>>()?;
        let is_unknown_word = word.as_ref().is_some_and(|word| word != "imports");
        if is_unknown_word || !input.is_empty() {
            return Err(Error::new(
                Span::call_site(),
                r#"expected paths such as "skills", and then `imports` or nothing"#,
            ));
        }
        Ok(Self { dirs, only_imports: word.is_some() })
    }
}

/// Any number of paths, each with its comma.
fn leading_dirs(input: ParseStream) -> Result<Vec<LitStr>> {
    let mut dirs = Vec::new();
    while input.peek(LitStr) {
        dirs.push(input.parse()?);
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
    }
    Ok(dirs)
}

/// The enum that `#[skills]` was put on.
pub(crate) struct SkillsEnum(pub DeriveInput);

impl SkillsEnum {
    pub fn parse(item: TokenStream) -> Result<Self> {
        match syn::parse2::<DeriveInput>(item) {
            Ok(item) if matches!(item.data, Data::Enum(_)) => Ok(Self(item)),
            _ => Err(Error::new(Span::call_site(), NOT_AN_EMPTY_ENUM)),
        }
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
        let mut traits = self.0.attrs.iter().flat_map(derived_traits);
        traits.any(|path| path.segments.last().is_some_and(|last| last.ident == name))
    }
}

/// The traits in a `#[derive(…)]`. Any other attribute has none.
fn derived_traits(attribute: &Attribute) -> Punctuated<Path, Token![,]> {
    if !attribute.path().is_ident("derive") {
        return Punctuated::new();
    }
    attribute.parse_args_with(Punctuated::parse_terminated).unwrap_or_default()
}
