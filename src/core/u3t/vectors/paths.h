/* The ways in which this CPU can do the network's arithmetic. All give the same results. */

#include "layers.h"
#include "portable.h"

#define U3T_PATH(name) {#name, u3t_score_##name, u3t_rate_moves_##name}

#if defined(__x86_64__)
#include <cpuid.h>
#include <immintrin.h>

#include "avx2.h"
#include "avx512.h"

static const U3tPath U3T_PATHS[] = {U3T_PATH(portable), U3T_PATH(avx2), U3T_PATH(avx512)};

/* The compilers' own test needs a library that is not linked on Windows. */
static int u3t_path_count(void) {
    enum { YMM_SAVED = 0x06, ZMM_SAVED = 0xE6 };
    const unsigned avx512 = bit_AVX512F | bit_AVX512BW | bit_AVX512VL;
    unsigned a, b, c, d, saved;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !(c & bit_OSXSAVE))
        return 1;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if (!__get_cpuid_count(7, 0, &a, &b, &c, &d) || !(b & bit_AVX2) || ~saved & YMM_SAVED)
        return 1;
    /* macOS saves the wide registers only once they are used, so it stays with AVX2. */
    return ~b & avx512 || !(c & bit_AVX512VNNI) || ~saved & ZMM_SAVED ? 2 : 3;
}

#elif defined(__aarch64__)
#include "neon.h"

static const U3tPath U3T_PATHS[] = {U3T_PATH(portable), U3T_PATH(neon), U3T_PATH(dotprod)};

#if defined(__linux__)
#include <sys/auxv.h>
static int u3t_path_count(void) { return getauxval(AT_HWCAP) & HWCAP_ASIMDDP ? 3 : 2; }
#elif defined(__APPLE__)
static int u3t_path_count(void) { return 3; } /* every Mac with an Arm chip has them */
#elif defined(_WIN32)
int has_dot_products(void); /* in system/windows.c */
static int u3t_path_count(void) { return has_dot_products() ? 3 : 2; }
#else
static int u3t_path_count(void) { return 2; }
#endif

#else
static const U3tPath U3T_PATHS[] = {U3T_PATH(portable)};
static int u3t_path_count(void) { return 1; }
#endif
