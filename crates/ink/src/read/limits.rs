//! How large a file may be, whatever its format.

use super::Fault;

/// The largest picture that is read. A0 at 600 dpi has 558 million pixels.
pub const MAX_PIXELS: u64 = 600_000_000;
/// A roll of 20 metres at 600 dpi. Each row and each column costs memory of its own.
pub const MAX_SIDE: u32 = 500_000;
/// A0 at 600 dpi takes 2.2 GB in colour with alpha and no compression.
pub const MAX_FILE_BYTES: u64 = 4_000_000_000;
/// Several times the largest sets of drawings.
pub const MAX_PAGES: usize = 10_000;

/// Refuses a picture that is past the limits, before any memory is taken for it.
pub fn check_size((width, height): (u32, u32)) -> Result<(), Fault> {
    let pixels = u64::from(width) * u64::from(height);
    if pixels == 0 {
        return Err(Fault::Damaged("its picture has no pixels".to_owned()));
    }
    if pixels > MAX_PIXELS || width.max(height) > MAX_SIDE {
        return Err(Fault::TooLarge { width, height });
    }
    check_room(pixels)
}

/// Asks for memory on trial, because a decoder that is refused it ends the process.
pub fn check_room(bytes: u64) -> Result<(), Fault> {
    let mut trial = Vec::<u8>::new();
    let outcome = trial.try_reserve_exact(bytes.try_into().unwrap_or(usize::MAX));
    // Otherwise the compiler may leave out the request.
    std::hint::black_box(&trial);
    outcome.map_err(|_| Fault::OutOfMemory(bytes))
}
