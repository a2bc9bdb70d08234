//! The multiplying instructions of x86-64.

use std::{arch::x86_64::*, mem::transmute};

use super::{RUN, tiles::Lanes};

macro_rules! lanes {
    ($name:ident: $sum:ty, $vector:ty, |$sums:ident, $left:ident, $right:ident| $body:expr $(, $($more:tt)+)?) => {
        pub(super) struct $name;

        impl Lanes for $name {
            type Sum = $sum;
            type Vector = $vector;

            #[inline(always)]
            unsafe fn add_products($sums: $vector, $left: u32, $right: $vector) -> $vector {
                // SAFETY: the caller vouches for the instructions, and any bits make a vector.
                unsafe { $body }
            }

            $($($more)+)?
        }
    };
}

lanes!(SinglesAvx2: f32, __m256, |sums, left, right| {
    _mm256_fmadd_ps(_mm256_set1_ps(f32::from_bits(left)), right, sums)
});

lanes!(SinglesAvx512: f32, __m512, |sums, left, right| {
    _mm512_fmadd_ps(_mm512_set1_ps(f32::from_bits(left)), right, sums)
});

lanes!(HalvesAvx512: f32, __m512, |sums, left, right| {
    let left = transmute::<__m512i, __m512bh>(_mm512_set1_epi32(left as i32));
    _mm512_dpbf16_ps(sums, left, transmute::<__m512, __m512bh>(right))
});

lanes!(BytesAvx2: i32, __m256i, |sums, left, right| {
    _mm256_add_epi16(sums, _mm256_maddubs_epi16(_mm256_set1_epi32(left as i32), right))
},
    const RUN: Option<usize> = Some(RUN);

    #[inline(always)]
    unsafe fn add_run(sums: __m256i, run: __m256i) -> __m256i {
        // SAFETY: the caller vouches for the instructions.
        unsafe { _mm256_add_epi32(sums, _mm256_madd_epi16(run, _mm256_set1_epi16(1))) }
    }
);

lanes!(BytesAvx512: i32, __m512i, |sums, left, right| {
    _mm512_dpbusd_epi32(sums, _mm512_set1_epi32(left as i32), right)
});

// Unlike `Isa::run`, each of these compiles its work for one instruction set only.
macro_rules! compiled_for {
    ($($name:ident: $features:literal),*) => {$(
        #[target_feature(enable = $features)]
        pub(super) fn $name(work: impl FnOnce()) {
            work();
        }
    )*};
}

compiled_for!(
    with_avx2: "avx2,fma",
    with_avx512: "avx512f,avx512bw,avx512dq,avx512vl,avx512vnni",
    with_bf16: "avx512f,avx512bw,avx512dq,avx512vl,avx512bf16"
);
