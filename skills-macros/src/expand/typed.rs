//! `#[skills]`: an enum with a variant for each skill.

use std::collections::HashMap;
use std::path::Path;

use proc_macro2::{Span, TokenStream};
use quote::quote;
use skills_core::text::quoted;
use skills_core::{escape, name, path};
use syn::{DeriveInput, Ident};

use super::data;
use crate::build::Build;
use crate::embedding::Embedding;
use crate::input::{Arguments, Enum, Request};
use crate::{fallback, kept};

const DERIVES: [&str; 8] =
    ["Clone", "Copy", "Debug", "PartialEq", "Eq", "PartialOrd", "Ord", "Hash"];
/// Identifiers that a variant cannot take: a keyword, and the enum's own constants.
const RESERVED: [&str; 3] = ["Self", "ALL", "SKILLS"];

/// Checks the attribute's use, and hands it to the runtime, which adds what it knows of the build.
pub(crate) fn forward(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let own = match Enum::parse(item.clone()) {
        Ok(own) => own,
        Err(error) => return [error.into_compile_error(), item].into_iter().collect(),
    };
    match own.require_empty().and_then(|()| syn::parse2(arguments)) {
        Ok(Arguments { dirs, runtime }) => quote!(#runtime::__embed_enum! { [#(#dirs),*] #item }),
        Err(error) => fallback::stand_in(&own, &fallback::misuse(&error)),
    }
}

pub(crate) fn enumeration(input: TokenStream, build: &Build) -> TokenStream {
    let expand = |request: Request| {
        let own = Enum::parse(request.item.clone())?;
        let mut embedding = kept::embedding(&request, build);
        let variants = variants(&mut embedding);
        let warnings = fallback::warnings(&embedding.warnings, request.span());
        let items = match data::expression(&request, &embedding) {
            Ok(skills) => items(&own, &request.runtime, &embedding, &variants, &skills),
            Err(errors) => fallback::stand_in(&own, &errors),
        };
        Ok(quote!(#warnings #items))
    };
    syn::parse2(input).and_then(expand).unwrap_or_else(syn::Error::into_compile_error)
}

fn items(
    own: &Enum,
    runtime: &TokenStream,
    embedding: &Embedding,
    variants: &[Ident],
    skills: &TokenStream,
) -> TokenStream {
    let Enum(DeriveInput { attrs, vis, ident, .. }) = own;
    let derives = DERIVES
        .iter()
        .filter(|name| !own.derives(name))
        .map(|name| Ident::new(name, Span::call_site()));
    let docs = embedding.skills.iter().map(|skill| documentation(&skill.description));
    quote! {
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

/// A variant for each skill. A name that gives none, or another's, is added to the errors.
fn variants(Embedding { skills, errors, package_dir, .. }: &mut Embedding) -> Vec<Ident> {
    let mut owners = HashMap::new();
    let mut variants = Vec::new();
    for skill in skills.iter() {
        let file = Path::new(&skill.path);
        let file = path::display(file.strip_prefix(&package_dir).unwrap_or(file));
        let name = escape::terminal_line(&format!("{} ({file})", quoted(&skill.name))).into_owned();
        let Some(variant) = variant(&skill.name) else {
            errors.push(format!(
                "the name {name} cannot be a Rust identifier; rename it, or use `include_skills!`"
            ));
            continue;
        };
        if let Some(first) = owners.insert(variant.clone(), name.clone()) {
            errors.push(format!(
                "{first} and {name} would both be the variant `{variant}`; rename one"
            ));
        }
        variants.push(Ident::new(&variant, Span::call_site()));
    }
    variants
}

fn variant(name: &str) -> Option<String> {
    let mut camel = String::new();
    for word in name::normalize(name).split(|c: char| !c.is_alphanumeric()) {
        let mut letters = word.chars();
        camel.extend(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters));
    }
    // Parsing would go through rustc's lexer, which reports a bad character as an error of its own.
    let is_identifier = |text: &str| {
        let mut letters = text.chars();
        letters.next().is_some_and(unicode_ident::is_xid_start)
            && letters.all(unicode_ident::is_xid_continue)
    };
    let candidates = [camel.clone(), format!("Skill{camel}")];
    candidates.into_iter().find(|text| is_identifier(text) && !RESERVED.contains(&text.as_str()))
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
