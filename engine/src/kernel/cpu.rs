//! What the CPU can do.

#[cfg(target_arch = "x86_64")]
pub(super) use modern::*;

#[cfg(target_arch = "x86_64")]
mod modern {
    use core::arch::x86_64::__cpuid_count;

    cpufeatures::new!(avx2, "avx2", "bmi2");
    cpufeatures::new!(avx512, "avx512f", "avx512vl");

    pub(crate) fn has_mmx() -> bool {
        true
    }

    pub(crate) fn has_avx2() -> bool {
        avx2::get()
    }

    pub(crate) fn has_vnni() -> bool {
        has_avx2() && __cpuid_count(7, 0).eax >= 1 && __cpuid_count(7, 1).eax >> 4 & 1 == 1
    }

    pub(crate) fn has_vnni512() -> bool {
        has_avx2() && avx512::get() && __cpuid_count(7, 0).ecx >> 11 & 1 == 1
    }
}

#[cfg(target_arch = "x86")]
#[allow(unsafe_code)]
pub(super) fn has_mmx() -> bool {
    const HAS_CPUID: u32 = 1 << 21;
    /// With the coprocessor switched off, or owed to another task, MMX faults.
    const EMULATED_OR_SWITCHED: u32 = 0b1100;
    let (before, after, status): (u32, u32, u32);
    // SAFETY: the flags are put back as they were, and any privilege level may read the status.
    unsafe {
        core::arch::asm!(
            "pushfd",
            "mov {before}, [esp]",
            "xor {after}, {before}",
            "push {after}",
            "popfd",
            "pushfd",
            "pop {after}",
            "popfd",
            "smsw {status:x}",
            before = out(reg) before,
            after = inout(reg) HAS_CPUID => after,
            status = out(reg) status,
        );
    }
    (before ^ after) & HAS_CPUID != 0
        && status & EMULATED_OR_SWITCHED == 0
        && core::arch::x86::__cpuid(1).edx >> 23 & 1 == 1
}
