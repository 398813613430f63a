//! Numbers that stand for content.

use twox_hash::XxHash3_64;

/// It is the same on every platform and in every run.
pub(crate) fn digest(content: impl AsRef<[u8]>) -> u64 {
    XxHash3_64::oneshot(content.as_ref())
}

/// The same for two numbers, in their order.
pub(crate) fn digest_pair(one: u64, other: u64) -> u64 {
    digest([one, other].map(u64::to_le_bytes).as_flattened())
}
