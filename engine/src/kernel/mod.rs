//! The inner loops, each in a plain form and in tuned ones that give exactly its results.

mod cpu;
pub(crate) mod tiles;
pub(crate) mod truncating;

/// A form of the inner loops that this CPU can run. All of them give the same results.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Kernel(Kind);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    Plain,
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    I386,
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Mmx,
    #[cfg(target_arch = "x86_64")]
    Sse2,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Vnni,
    /// The same instruction as CPUs with AVX-512 encode it.
    #[cfg(target_arch = "x86_64")]
    Vnni512,
}

impl Kernel {
    /// The kernels that this CPU can run, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let kinds = [
            Some(Kind::Plain),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Some(Kind::I386),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            cpu::has_mmx().then_some(Kind::Mmx),
            #[cfg(target_arch = "x86_64")]
            Some(Kind::Sse2),
            #[cfg(target_arch = "x86_64")]
            cpu::has_avx2().then_some(Kind::Avx2),
            #[cfg(target_arch = "x86_64")]
            cpu::has_vnni().then_some(Kind::Vnni).or(cpu::has_vnni512().then_some(Kind::Vnni512)),
        ];
        kinds.into_iter().flatten().map(Self)
    }

    /// The fastest of them.
    pub fn best() -> Self {
        Self::available().last().unwrap_or(Self(Kind::Plain))
    }

    /// `plain`, `386`, `mmx`, `sse2`, `avx2` or `vnni`.
    pub fn name(self) -> &'static str {
        match self.0 {
            Kind::Plain => "plain",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Kind::I386 => "386",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Kind::Mmx => "mmx",
            #[cfg(target_arch = "x86_64")]
            Kind::Sse2 => "sse2",
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2 => "avx2",
            #[cfg(target_arch = "x86_64")]
            Kind::Vnni | Kind::Vnni512 => "vnni",
        }
    }

    /// Runs `work` as compiled for this kernel's vectors, as far as it is inlined.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub(crate) fn vectorised(self, work: impl FnOnce()) {
        #[cfg(target_arch = "x86_64")]
        if self.is_vector() {
            #[target_feature(enable = "avx2,bmi2")]
            fn with_avx2(work: impl FnOnce()) {
                work();
            }
            // SAFETY: a vector kernel is made only on a CPU that has these.
            return unsafe { with_avx2(work) };
        }
        work();
    }

    /// Ends a forward pass. MMX borrows the coprocessor's registers, and has to give them back.
    #[allow(unsafe_code)]
    pub(crate) fn rest(self) {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if self.0 == Kind::Mmx {
            // SAFETY: this kernel is made only on a CPU that has MMX.
            unsafe { tiles::mmx::rest() }
        }
    }
}
