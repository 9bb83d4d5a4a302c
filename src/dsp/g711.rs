//! G.711 mu-law and A-law expansion (ITU-T G.711, tables 1 and 2).

/// The 16-bit value of a mu-law byte.
#[inline(always)]
pub const fn ulaw_to_i16(byte: u8) -> i16 {
    const BIAS: i32 = 0x84;
    let code = !byte as i32;
    let magnitude = ((((code & 0x0f) << 3) + BIAS) << ((code >> 4) & 7)) - BIAS;
    (if code & 0x80 != 0 { -magnitude } else { magnitude }) as i16
}

/// The 16-bit value of an A-law byte.
#[inline(always)]
pub const fn alaw_to_i16(byte: u8) -> i16 {
    let code = (byte ^ 0x55) as i32;
    let (segment, step) = ((code >> 4) & 7, ((code & 0x0f) << 4) + 8);
    let magnitude = if segment == 0 { step } else { (step + 0x100) << (segment - 1) };
    (if code & 0x80 != 0 { magnitude } else { -magnitude }) as i16
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_extremes_and_zeros_are_those_of_the_standard() {
        assert_eq!([0x00, 0x80, 0xff, 0x7f, 0xfe].map(ulaw_to_i16), [-32124, 32124, 0, 0, 8]);
        assert_eq!([0x2a, 0xaa, 0xd5, 0x55, 0xc5].map(alaw_to_i16), [-32256, 32256, 8, -8, 264]);
    }
}
