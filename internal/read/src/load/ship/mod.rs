//! Chooses the files that ship.

pub(super) mod checkout;
pub(super) mod git;
pub(super) mod ignore;
pub(super) mod leftovers;
pub(super) mod links;
pub(super) mod list;
pub(super) mod locked;
pub(super) mod secrets;
pub(super) mod shipping;
