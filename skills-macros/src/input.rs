//! What a macro is given: its arguments, and the build that it runs in.

use std::path::{self, PathBuf};
use std::{env, io};

use proc_macro2::{Span, TokenStream};
use skills_read::fs::{Disk, FileSystem};
use syn::parse::{Parse, ParseStream};
use syn::{Error, Ident, LitStr, Path, Result, Token, bracketed, parse_quote};

const NOT_A_PATH: &str =
    r#"expected a string literal such as "skills": a folder, relative to Cargo.toml"#;
const NOT_THE_CRATE_KEY: &str = "expected `crate = path::to::skills_runtime`";

/// All that a macro can learn of the build that it runs in.
pub(crate) struct Build<'a> {
    pub fs: &'a dyn FileSystem,
    pub variable: &'a dyn Fn(&str) -> Option<String>,
    /// Whether rust-analyzer expands the macro. It does not do so again when a skill changes.
    pub is_editor: bool,
}

impl Build<'_> {
    pub fn current() -> Self {
        let program = env::current_exe().unwrap_or_default();
        let name = program.file_name().unwrap_or_default().to_string_lossy();
        let is_editor = name.starts_with("rust-analyzer");
        Self { fs: &Disk, variable: &|name| env::var(name).ok(), is_editor }
    }

    /// Without cargo, paths are relative to wherever rustc runs.
    pub fn package_dir(&self) -> io::Result<PathBuf> {
        path::absolute((self.variable)("CARGO_MANIFEST_DIR").unwrap_or(".".into()))
    }
}

/// What `skills-runtime` passes on: `[itself] plain|inflates debug|release ["dir", …]`, and any item.
#[derive(Default)]
pub(crate) struct Request {
    pub runtime: TokenStream,
    /// Whether that runtime has the `compress` feature. This crate's own feature does not tell,
    /// because cargo also turns it on for a build dependency's copy of the runtime.
    pub can_inflate: bool,
    /// Whether the crate is built without debug assertions, which a macro cannot see for itself.
    pub is_release: bool,
    pub dirs: Vec<LitStr>,
    pub item: TokenStream,
}

impl Request {
    /// Where findings are shown.
    pub fn span(&self) -> Span {
        self.dirs.first().map_or_else(Span::call_site, LitStr::span)
    }
}

impl Parse for Request {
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
