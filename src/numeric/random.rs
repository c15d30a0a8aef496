//! Random numbers that depend on where they are used, not on which thread gets there first.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

pub type Random = Xoshiro256PlusPlus;

/// The stream of `seed` at a place, such as `[sweep, shard]`.
pub fn stream<const N: usize>(seed: u64, place: [u64; N]) -> Random {
    Random::seed_from_u64(place.into_iter().fold(mix(seed), |state, part| mix(state ^ part)))
}

/// SplitMix64's step: scrambles 64 bits, one to one.
#[inline(always)]
pub fn mix(value: u64) -> u64 {
    let mut z = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}
