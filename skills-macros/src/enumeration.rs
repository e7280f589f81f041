//! `#[skills]`: an enum with a variant for each skill.

use std::collections::HashMap;
use std::path::Path;

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use skills_core::text::quoted;
use skills_core::{escape, name, path};
use skills_read::load::UsableSkill;
use syn::punctuated::Punctuated;
use syn::{Data, DeriveInput, Ident, Token};

use crate::input::{AttributeArguments, Build, Request};
use crate::load::{Loaded, load};
use crate::{embed, messages};

const NOT_AN_EMPTY_ENUM: &str =
    "`#[skills]` goes on an empty enum without generics, such as `enum Builtin {}`";
const DERIVES: [&str; 8] =
    ["Clone", "Copy", "Debug", "PartialEq", "Eq", "PartialOrd", "Ord", "Hash"];
/// Identifiers that a variant cannot take: a keyword, and the enum's own constants.
const RESERVED: [&str; 3] = ["Self", "ALL", "SKILLS"];

/// One skill in the enum.
struct Variant {
    ident: Ident,
    name: String,
    description: String,
}

impl Variant {
    fn new(ident: &str, name: &str, description: &str) -> Self {
        Self {
            ident: Ident::new(ident, Span::call_site()),
            name: name.into(),
            description: description.into(),
        }
    }
}

/// Checks the attribute's use, and hands it to the runtime, which adds what it knows of the build.
pub(crate) fn forward(arguments: TokenStream, tokens: TokenStream) -> TokenStream {
    let parsed = syn::parse2::<DeriveInput>(tokens.clone());
    let Ok(item @ DeriveInput { data: Data::Enum(data), .. }) = &parsed else {
        let error = syn::Error::new(Span::call_site(), NOT_AN_EMPTY_ENUM).into_compile_error();
        return quote!(#error #tokens);
    };
    let arguments = if data.variants.is_empty() && item.generics.params.is_empty() {
        syn::parse2(arguments)
    } else {
        Err(syn::Error::new(item.ident.span(), NOT_AN_EMPTY_ENUM))
    };
    match arguments {
        Ok(AttributeArguments { dirs, runtime }) => {
            quote!(#runtime::__embed_enum! { [#(#dirs),*] #tokens })
        }
        Err(error) => stand_in(item, &messages::misuse(&error)),
    }
}

/// Expands what the runtime hands back.
pub(crate) fn expand(input: TokenStream, build: &Build) -> syn::Result<TokenStream> {
    let request: Request = syn::parse2(input)?;
    let item: DeriveInput = syn::parse2(request.item.clone())?;
    let mut loaded = load(&request, build);
    let variants = variants(&mut loaded);
    if build.is_editor {
        // An editor needs only the variants, so the skills and their findings are dropped.
        loaded = Loaded::default();
    }
    let warnings = messages::warnings(&loaded.messages.warnings, request.span());
    let items = match embed::expression(&request, build, &loaded) {
        Ok(skills) => enum_with_impls(&item, &request, &skills, &variants),
        Err(errors) => stand_in(&item, &errors),
    };
    Ok(quote!(#warnings #items))
}

/// A type in place of the enum, which raises `errors` and makes every use of it pass in silence.
fn stand_in(item: &DeriveInput, errors: &TokenStream) -> TokenStream {
    let DeriveInput { vis, ident, .. } = item;
    let carrier = format_ident!("__{}StandIn", ident, span = Span::call_site());
    // A failed macro in a type's place gives `()`. In a constant's place it poisons the type.
    quote! {
        #[doc(hidden)]
        #vis struct #carrier<const ERROR: usize>;
        #vis type #ident = #carrier<#errors>;
    }
}

fn enum_with_impls(
    item: &DeriveInput,
    request: &Request,
    skills: &TokenStream,
    variants: &[Variant],
) -> TokenStream {
    let DeriveInput { attrs, vis, ident, .. } = item;
    let runtime = &request.runtime;
    let derives = DERIVES
        .iter()
        .filter(|name| !has_derive(item, name))
        .map(|name| Ident::new(name, Span::call_site()));
    let is_value_enum = has_derive(item, "ValueEnum");
    let declarations = variants.iter().map(|Variant { ident, name, description }| {
        let doc = documentation(description);
        // clap would take the name from the variant, and the help from the escaped Markdown.
        let help = escape::terminal_line(&escape::one_line(description)).into_owned();
        let for_clap = is_value_enum.then(|| quote!(#[value(name = #name, help = #help)]));
        quote!(#[doc = #doc] #for_clap #ident)
    });
    let variants = variants.iter().map(|variant| &variant.ident);
    quote! {
        #(#attrs)*
        #[derive(#(::core::prelude::v1::#derives),*)]
        #vis enum #ident {
            #(#declarations,)*
        }

        impl #ident {
            /// All the skills, as `include_skills!` gives them.
            pub const SKILLS: #runtime::Skills = {
                // A static, so that each use of the constant does not copy the catalogs.
                static EMBEDDED: #runtime::Skills = #skills;
                EMBEDDED
            };

            /// Every variant, sorted by the skill's name.
            pub const ALL: &'static [Self] = &[#(Self::#variants),*];

            /// The skill that this variant stands for.
            #[must_use]
            pub const fn skill(self) -> &'static #runtime::Skill {
                #runtime::__private::nth(Self::SKILLS, self as usize)
            }
        }

        #[automatically_derived]
        impl ::core::fmt::Display for #ident {
            fn fmt(&self, formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                formatter.pad(self.skill().name())
            }
        }

        #[automatically_derived]
        impl ::core::str::FromStr for #ident {
            type Err = #runtime::UnknownSkill;

            fn from_str(name: &str) -> ::core::result::Result<Self, #runtime::UnknownSkill> {
                #runtime::__private::position(Self::SKILLS, name).map(|index| Self::ALL[index])
            }
        }
    }
}

/// Whether the author of `item` derives the trait called `name`.
fn has_derive(item: &DeriveInput, name: &str) -> bool {
    let parser = Punctuated::<syn::Path, Token![,]>::parse_terminated;
    let derives = item.attrs.iter().filter(|attribute| attribute.path().is_ident("derive"));
    let mut traits = derives.flat_map(|derive| derive.parse_args_with(parser).unwrap_or_default());
    traits.any(|path| path.segments.last().is_some_and(|last| last.ident == name))
}

/// A variant for each skill. A name that gives none, or another's, is added to the errors.
fn variants(Loaded { skills, broken, settings, messages, .. }: &mut Loaded) -> Vec<Variant> {
    let mut names_by_variant = HashMap::new();
    let mut variants = Vec::new();
    for skill in skills {
        let name = name_with_file(skill, settings.package_dir());
        let Some(variant) = variant(&skill.name) else {
            messages.errors.push(format!(
                "the name {name} cannot be a Rust identifier; rename it, or use `include_skills!`"
            ));
            continue;
        };
        match names_by_variant.insert(variant.clone(), name.clone()) {
            None => variants.push(Variant::new(&variant, &skill.name, &skill.description)),
            Some(first) => messages.errors.push(format!(
                "{first} and {name} would both be the variant `{variant}`; rename one"
            )),
        }
    }
    // A skill that cannot be read fails a build. In an editor, it goes by its folder's name.
    for folder in broken {
        if let Some(variant) = variant(folder)
            && names_by_variant.insert(variant.clone(), folder.clone()).is_none()
        {
            variants.push(Variant::new(&variant, folder, ""));
        }
    }
    variants
}

/// How an error names a skill.
fn name_with_file(skill: &UsableSkill, package_dir: &Path) -> String {
    let file = &skill.source.path;
    let file = path::display(file.strip_prefix(package_dir).unwrap_or(file));
    escape::terminal_line(&format!("{} ({file})", quoted(&skill.name))).into_owned()
}

/// The name in camel case, after `Skill` if it cannot be a variant alone, as `3d` cannot.
fn variant(name: &str) -> Option<String> {
    let camel = camel_case(name);
    if can_be_variant(&camel) {
        return Some(camel);
    }
    let prefixed = format!("Skill{camel}");
    can_be_variant(&prefixed).then_some(prefixed)
}

fn camel_case(name: &str) -> String {
    let mut camel = String::new();
    for word in name::normalize(name).split(|c: char| !c.is_alphanumeric()) {
        let mut letters = word.chars();
        if let Some(first) = letters.next() {
            camel.extend(first.to_uppercase());
            camel.push_str(letters.as_str());
        }
    }
    camel
}

fn can_be_variant(text: &str) -> bool {
    // Parsing would go through rustc's lexer, which reports a bad character as an error of its own.
    let mut letters = text.chars();
    letters.next().is_some_and(unicode_ident::is_xid_start)
        && letters.all(unicode_ident::is_xid_continue)
        && !RESERVED.contains(&text)
}

/// A description as one paragraph of plain text: no doctest, link or HTML can come of it.
fn documentation(description: &str) -> String {
    let mut doc = String::new();
    for c in escape::terminal_line(&escape::one_line(description)).chars() {
        let is_markup = matches!(c, '\\' | '`' | '*' | '[' | ']' | '<' | '>' | '~' | '&');
        let may_open_block = doc.is_empty() && c.is_ascii_punctuation();
        if is_markup || may_open_block {
            doc.push('\\');
        }
        doc.push(c);
    }
    // An entity keeps rustdoc from warning of a bare URL.
    doc.replace("://", "&#58;//")
}
