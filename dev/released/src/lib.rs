//! The released API, with the exact type of each item. Add to it, and never change a line of it.
//!
//! cargo-semver-checks cannot do this job, because it does not compare types.

/// Holds types to traits.
macro_rules! implements {
    ($($type:ty),+ : $first:path $(| $rest:path)*) => {
        const _: fn() = || {
            fn check<T: $first $(+ $rest)*>() {}
            $(check::<$type>();)+
        };
    };
}

/// Holds an enum to its variants and to their order, which `as` shows.
macro_rules! variants {
    ($type:ident: $($variant:ident),+) => {
        const _: () = {
            let numbers = [$($type::$variant as usize),+];
            let mut index = 0;
            while index < numbers.len() {
                assert!(numbers[index] == index);
                index += 1;
            }
        };
    };
}

pub mod conversation;
#[cfg(feature = "parse")]
pub mod load;
#[cfg(feature = "mcp")]
pub mod mcp;
pub mod registry;
pub mod skill;
#[cfg(feature = "extract")]
pub mod store;
pub mod traits;
