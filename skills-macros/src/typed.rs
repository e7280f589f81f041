//! `#[skills]`: an enum with a variant for each skill.

use std::collections::HashMap;

use proc_macro::{Span, TokenStream};
use skills_core::diagnostic::{display_path, quoted};
use skills_core::escape::{self, rust_string};

use crate::input::{Arguments, Enum, Misuse, NOT_AN_EMPTY_ENUM, Request};
use crate::load::{Checked, load};
use crate::tokens::{single, template};
use crate::{data, findings};

const DERIVES: [&str; 8] =
    ["Clone", "Copy", "Debug", "PartialEq", "Eq", "PartialOrd", "Ord", "Hash"];
/// Identifiers that a variant cannot take: a keyword, and the enum's own constants.
const RESERVED: [&str; 3] = ["Self", "ALL", "SKILLS"];

const ENUM: &str = "
    $warnings

    $attributes
    #[derive($derives)]
    $visibility enum $name { $variants }

    impl $name {
        /// All the skills, as `include_skills!` gives them.
        pub const SKILLS: $runtime::Skills = {
            // A static, so that each use of the constant does not copy the catalogs.
            static EMBEDDED: $runtime::Skills = $skills;
            EMBEDDED
        };

        /// Every variant, sorted by the skill's name.
        pub const ALL: &'static [Self] = &[$all];

        /// The skill that this variant stands for.
        #[must_use]
        pub const fn skill(self) -> &'static $runtime::Skill {
            $runtime::__private::nth(Self::SKILLS, self as usize)
        }
    }

    #[automatically_derived]
    impl ::core::fmt::Display for $name {
        fn fmt(&self, formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
            formatter.pad(self.skill().name())
        }
    }

    #[automatically_derived]
    impl ::core::str::FromStr for $name {
        type Err = $runtime::UnknownSkill;

        fn from_str(name: &str) -> ::core::result::Result<Self, $runtime::UnknownSkill> {
            $runtime::__private::position(Self::SKILLS, name).map(|index| Self::ALL[index])
        }
    }";

/// Checks the attribute's use, and hands it to the runtime, which adds the build profile.
pub(crate) fn forward(arguments: TokenStream, item: &TokenStream) -> TokenStream {
    match (Enum::parse(item.clone()), Arguments::parse(arguments)) {
        (Err(misuse), _) => {
            template("$error $item", &[("error", &misuse.into_item()), ("item", item)])
        }
        (Ok(own), _) if !own.is_empty => {
            stand_in(&own, &[NOT_AN_EMPTY_ENUM.into()], own.name.span())
        }
        (Ok(own), Err(misuse)) => stand_in(&own, &[misuse.message.into()], misuse.span),
        (Ok(_), Ok(Arguments { dir, runtime })) => template(
            "$runtime::__embed_enum! { [$dir] $item }",
            &[("runtime", &runtime), ("dir", &dir), ("item", item)],
        ),
    }
}

pub(crate) fn expand(input: TokenStream) -> Result<TokenStream, Misuse> {
    let request = Request::parse(input)?;
    let own = Enum::parse(request.item.clone())?;
    let mut checked = load(&request);
    let names = variants(&mut checked);
    let warnings = findings::warnings(&checked.warnings, request.span);
    let Some(skills) = data::expression(&request, &mut checked) else {
        return Ok([warnings, stand_in(&own, &checked.errors, request.span)].into_iter().collect());
    };

    let (mut variants, mut all, mut derives) = (String::new(), String::new(), String::new());
    for (name, skill) in names.iter().zip(&checked.skills) {
        variants +=
            &format!("#[doc = \"{}\"] {name},", rust_string(&documentation(&skill.description)));
        all += &format!("Self::{name},");
    }
    for name in DERIVES.iter().filter(|name| !own.derived.iter().any(|written| written == *name)) {
        derives += &format!("::core::prelude::v1::{name},");
    }
    let values = [
        ("warnings", &warnings),
        ("attributes", &own.attributes),
        ("derives", &template(&derives, &[])),
        ("visibility", &own.visibility),
        ("name", &single(own.name)),
        ("variants", &template(&variants, &[])),
        ("all", &template(&all, &[])),
        ("runtime", &request.runtime),
        ("skills", &skills),
    ];
    Ok(template(ENUM, &values))
}

/// The errors, with a type in place of the enum that makes every use of it pass in silence.
fn stand_in(own: &Enum, errors: &[String], span: Span) -> TokenStream {
    // A failed macro in a type's place gives `()`. In a constant's place it poisons the type.
    let code = "
        #[doc(hidden)]
        $visibility struct $carrier<const ERROR: usize>;
        $visibility type $name = $carrier<$errors>;";
    let carrier = format!("__{}StandIn", own.name.to_string().trim_start_matches("r#"));
    let values = [
        ("visibility", &own.visibility),
        ("carrier", &template(&carrier, &[])),
        ("name", &single(own.name.clone())),
        ("errors", &findings::errors(errors, span)),
    ];
    template(code, &values)
}

/// A variant for each skill. A name that gives none, or another's, is added to the errors.
fn variants(Checked { skills, errors, options, .. }: &mut Checked) -> Vec<String> {
    let mut owners = HashMap::new();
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
        if let Some(first) = owners.insert(variant.clone(), name.clone()) {
            errors.push(format!(
                "{first} and {name} would both be the variant `{variant}`; rename one"
            ));
        }
        variants.push(variant);
    }
    variants
}

fn variant(name: &str) -> Option<String> {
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
