//! An enum whose variants are the rows of a table, so that each is added in one place.

/// Defines a public enum, with `ALL` for its variants and `row()` for the data of each.
macro_rules! table {
    (
        $(#[$attribute:meta])*
        pub enum $name:ident: $row:ty {
            $($(#[$documentation:meta])* $variant:ident => $data:expr,)+
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$documentation])* $variant,)+
        }

        impl $name {
            #[allow(dead_code)]
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),+];

            pub(crate) fn row(self) -> &'static $row {
                match self {
                    $(Self::$variant => const { &$data },)+
                }
            }
        }
    };
}
pub(crate) use table;
