//! `#[skills]`: an enum with a variant for each skill.

use std::collections::BTreeMap;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use skills_core::diagnostic::{display_path, quoted};
use skills_core::escape;
use syn::punctuated::Punctuated;
use syn::{Data, DeriveInput, Path, Token};

use crate::input::{Arguments, EnumRequest};
use crate::load::{Checked, load};
use crate::{data, findings};

const DERIVES: [&str; 8] =
    ["Clone", "Copy", "Debug", "PartialEq", "Eq", "PartialOrd", "Ord", "Hash"];
/// Identifiers that a variant cannot take: a keyword, and the enum's own constants.
const RESERVED: [&str; 3] = ["Self", "ALL", "SKILLS"];

/// Checks the attribute's use, and hands it to the runtime, which adds the build profile.
pub(crate) fn forward(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let misuse = "`#[skills]` goes on an empty enum without generics, such as `enum Builtin {}`";
    let Ok(input) = syn::parse2::<DeriveInput>(item.clone()) else {
        let error = syn::Error::new(Span::call_site(), misuse).into_compile_error();
        return quote!(#error #item);
    };
    if !matches!(&input.data, Data::Enum(data) if data.variants.is_empty())
        || !input.generics.params.is_empty()
    {
        return stand_in(&input, &[misuse.into()], input.ident.span());
    }
    match syn::parse2(arguments) {
        Ok(Arguments { dir, runtime }) => {
            let runtime = runtime.map_or(quote!(::skills_runtime), |path| quote!(#path));
            quote!(#runtime::__embed_enum! { [#dir] #item })
        }
        Err(error) => stand_in(&input, &[error.to_string()], error.span()),
    }
}

pub(crate) fn expand(EnumRequest { request, item }: EnumRequest) -> TokenStream {
    let mut checked = load(&request);
    let variants = variants(&mut checked);
    let warnings = findings::warnings(&checked.warnings, request.span());
    let Some(skills) = data::expression(&request, &mut checked) else {
        let stand_in = stand_in(&item, &checked.errors, request.span());
        return quote!(#warnings #stand_in);
    };

    let DeriveInput { attrs, vis, ident, .. } = &item;
    let runtime = &request.runtime;
    let docs = checked.skills.iter().map(|skill| documentation(&skill.description));
    let written = derives(&item);
    let derives = DERIVES.iter().filter(|name| !written.iter().any(|own| own == *name));
    let derives = derives.map(|name| Ident::new(name, Span::call_site()));
    quote! {
        #warnings

        #(#attrs)*
        #[derive(#(::core::prelude::v1::#derives),*)]
        #vis enum #ident {
            #(#[doc = #docs] #variants,)*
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

/// The errors, with a type in place of the enum that makes every use of it pass in silence.
fn stand_in(
    DeriveInput { vis, ident, .. }: &DeriveInput,
    errors: &[String],
    span: Span,
) -> TokenStream {
    let (errors, stand_in) = findings::errors(errors, span);
    // A failed macro in a type's place gives `()`. In a constant's place it poisons the type.
    let carrier = format_ident!("__{}StandIn", ident);
    quote! {
        #errors
        #[doc(hidden)]
        #vis struct #carrier<const ERROR: usize>;
        #vis type #ident = #carrier<{ #stand_in }>;
    }
}

/// A variant for each skill. A name that gives none, or another's, is added to the errors.
fn variants(Checked { skills, errors, options, .. }: &mut Checked) -> Vec<Ident> {
    let mut owners = BTreeMap::new();
    let mut variants = Vec::new();
    for skill in skills.iter() {
        let path = display_path(options.shown(&skill.place.skill_md));
        let name = format!("{} ({path})", quoted(&skill.name));
        let name = escape::terminal_line(&name).into_owned();
        let Some(variant) = variant(&skill.name) else {
            errors.push(format!(
                "the name {name} cannot be a Rust identifier; rename it, or use `include_skills!`"
            ));
            continue;
        };
        if let Some(first) = owners.insert(variant.to_string(), name.clone()) {
            errors.push(format!(
                "{first} and {name} would both be the variant `{variant}`; rename one"
            ));
        }
        variants.push(variant);
    }
    variants
}

fn variant(name: &str) -> Option<Ident> {
    let mut camel = String::new();
    for word in skills_core::name::normalize(name).split(|c: char| !c.is_alphanumeric()) {
        let mut letters = word.chars();
        camel.extend(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters));
    }
    // Checked here, because rustc's lexer would report a bad character as an error of its own.
    let is_identifier = |text: &str| {
        let mut letters = text.chars();
        letters.next().is_some_and(unicode_ident::is_xid_start)
            && letters.all(unicode_ident::is_xid_continue)
    };
    let candidates = [camel.clone(), format!("Skill{camel}")];
    let text =
        candidates.iter().find(|text| is_identifier(text) && !RESERVED.contains(&text.as_str()))?;
    Some(Ident::new(text, Span::call_site()))
}

/// A description as one paragraph of plain text: no doctest, link or HTML can come of it.
fn documentation(description: &str) -> String {
    let mut doc = String::new();
    for c in escape::terminal_line(&escape::one_line(description)).chars() {
        if matches!(c, '\\' | '`' | '*' | '[' | ']' | '<' | '>' | '~' | '&')
            || (doc.is_empty() && c.is_ascii_punctuation())
        {
            doc.push('\\');
        }
        doc.push(c);
    }
    // An entity keeps rustdoc from warning of a bare URL.
    doc.replace("://", "&#58;//")
}

/// The traits that the user derives already.
fn derives(item: &DeriveInput) -> Vec<Ident> {
    let lists = item.attrs.iter().filter(|attribute| attribute.path().is_ident("derive"));
    let paths = lists.filter_map(|list| {
        list.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated).ok()
    });
    paths.flatten().filter_map(|path| Some(path.segments.last()?.ident.clone())).collect()
}
