//! Compiles a loop twice, and chooses AVX2 at run time. Both versions come from the same source,
//! and neither fuses or reorders float operations, so they give the same bits.

/// Which version runs. It can say AVX2 only where the processor has it.
#[derive(Clone, Copy, Default)]
pub struct Simd {
    avx2: bool,
}

impl Simd {
    pub const PLAIN: Simd = Simd { avx2: false };

    pub fn detect(allowed: bool) -> Simd {
        #[cfg(target_arch = "x86_64")]
        let found = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        #[cfg(not(target_arch = "x86_64"))]
        let found = false;
        Simd { avx2: allowed && found }
    }

    pub fn is_avx2(self) -> bool {
        self.avx2
    }

    /// `work`, and all that it calls, must be `#[inline(always)]` to be compiled both ways.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
            fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
                work()
            }
            // SAFETY: only `detect` sets `avx2`, after finding each of these features on this processor.
            // The gain is in docs/performance.md.
            return unsafe { with_avx2(work) };
        }
        work()
    }
}

/// Asks for a value to be brought into the cache, without waiting for it.
#[inline(always)]
#[allow(unsafe_code)]
pub fn prefetch<T>(value: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: it needs SSE, which every x86-64 processor has. It is only a hint, and never faults,
    // whatever the address. The gain is in docs/performance.md.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(value.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}
