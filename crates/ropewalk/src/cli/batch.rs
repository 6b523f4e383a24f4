//! Many files at once.
pub(super) fn run(_: &super::flags::Batch) -> std::io::Result<bool> {
    Err(std::io::Error::other("batch is not available yet"))
}
