// A row of a long multiplication with x86-64's BMI2 and ADX extensions. The low and the high halves
// of the products travel on separate carry flags, so a limb takes three instructions, not seven.
// Only limbs.h includes this.
#ifndef PQA_CPU_LIMBS_ADX_H
#define PQA_CPU_LIMBS_ADX_H

#include <stdint.h>

#define ADX_LIMB(i, next)                                                                          \
    "mulx %[x" #i "], %[low], %[high]\n"                                                           \
    "adcx %[low], %[s" #i "]\n"                                                                    \
    "adox %[high], %[s" #next "]\n"
#define ADX_CODE_2 ADX_LIMB(0, 1) ADX_LIMB(1, 2)
#define ADX_CODE_3 ADX_CODE_2 ADX_LIMB(2, 3)
#define ADX_CODE_4 ADX_CODE_3 ADX_LIMB(3, 4)
#define ADX_CODE_5 ADX_CODE_4 ADX_LIMB(4, 5)

#define ADX_SUM_2 [s0] "+&r"(sum[0]), [s1] "+&r"(sum[1]), [s2] "+&r"(sum[2])
#define ADX_SUM_3 ADX_SUM_2, [s3] "+&r"(sum[3])
#define ADX_SUM_4 ADX_SUM_3, [s4] "+&r"(sum[4])
#define ADX_SUM_5 ADX_SUM_4, [s5] "+&r"(sum[5])

#define ADX_X_2 [x0] "rm"(x[0]), [x1] "rm"(x[1])
#define ADX_X_3 ADX_X_2, [x2] "rm"(x[2])
#define ADX_X_4 ADX_X_3, [x3] "rm"(x[3])
#define ADX_X_5 ADX_X_4, [x4] "rm"(x[4])

#define ADX_ROW(count)                                                                             \
    __asm__("xor %k[low], %k[low]\n" ADX_CODE_##count "adc $0, %[s" #count "]"                     \
            : ADX_SUM_##count, [low] "=&r"(low), [high] "=&r"(high)                                \
            : ADX_X_##count, "d"(factor)                                                           \
            : "cc")

// sum += x * factor, where x has 2 to 5 limbs and sum has one more.
static inline __attribute__((always_inline)) void adx_add_product(uint64_t *sum, const uint64_t *x,
                                                                  int count, uint64_t factor) {
    uint64_t low, high;
    if (count == 2) {
        ADX_ROW(2);
    } else if (count == 3) {
        ADX_ROW(3);
    } else if (count == 4) {
        ADX_ROW(4);
    } else {
        ADX_ROW(5);
    }
}

#endif
