//! The sorts of terms.

base::id! {
    /// An uninterpreted sort.
    pub SortId
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Bool,
    Int,
    String,
    RegLan,
    BitVec(u32),
    /// `(Seq String)`, which only JavaScript operations and `ite` produce.
    Seq,
    Free(SortId),
}
