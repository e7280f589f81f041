pub use b::B;

mod a {
    pub struct A(crate::B);
}

mod b {
    use super::a::A;
    pub struct B(Box<A>);
}
