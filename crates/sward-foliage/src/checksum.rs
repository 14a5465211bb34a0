//! The checksum that ends each stored thing.

/// The CRC-32 of zlib and PNG, which ends the bytes of foliage, of removals and of deltas.
///
/// ```
/// assert_eq!(sward_foliage::checksum(b"123456789"), 0xcbf4_3926);
/// ```
#[doc(hidden)]
pub fn checksum(bytes: &[u8]) -> u32 {
    cfg_select! {
        // The faster crate's tables would add 16 KB to a page's download.
        target_family = "wasm" => { const { crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC) }.checksum(bytes) }
        _ => { crc32fast::hash(bytes) }
    }
}
