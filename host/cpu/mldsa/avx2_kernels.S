// mldsa-native's assembly for AVX2, with every symbol hidden.
#ifdef __x86_64__
#define S2N_BN_HIDE_SYMBOLS
#include "aws-lc/mldsa/native/x86_64/src/mldsa_intt_avx2_asm.S"
#include "aws-lc/mldsa/native/x86_64/src/mldsa_ntt_avx2_asm.S"
#include "aws-lc/mldsa/native/x86_64/src/mldsa_nttunpack_avx2_asm.S"
#include "aws-lc/mldsa/native/x86_64/src/mldsa_pointwise_acc_l4_avx2_asm.S"
#include "aws-lc/mldsa/native/x86_64/src/mldsa_pointwise_acc_l5_avx2_asm.S"
#include "aws-lc/mldsa/native/x86_64/src/mldsa_pointwise_acc_l7_avx2_asm.S"
#include "aws-lc/mldsa/native/x86_64/src/mldsa_pointwise_avx2_asm.S"
#include "aws-lc/mldsa/native/x86_64/src/mldsa_poly_caddq_avx2_asm.S"
#include "aws-lc/mldsa/native/x86_64/src/mldsa_poly_chknorm_avx2_asm.S"
#include "aws-lc/mldsa/native/x86_64/src/mldsa_poly_decompose_32_avx2_asm.S"
#include "aws-lc/mldsa/native/x86_64/src/mldsa_poly_decompose_88_avx2_asm.S"
#include "aws-lc/mldsa/native/x86_64/src/mldsa_poly_use_hint_32_avx2_asm.S"
#include "aws-lc/mldsa/native/x86_64/src/mldsa_poly_use_hint_88_avx2_asm.S"
#include "aws-lc/mldsa/native/x86_64/src/mldsa_polyz_unpack_17_avx2_asm.S"
#include "aws-lc/mldsa/native/x86_64/src/mldsa_polyz_unpack_19_avx2_asm.S"
#include "aws-lc/mldsa/native/x86_64/src/mldsa_rej_uniform_avx2_asm.S"
#include "aws-lc/mldsa/native/x86_64/src/mldsa_rej_uniform_eta2_avx2_asm.S"
#include "aws-lc/mldsa/native/x86_64/src/mldsa_rej_uniform_eta4_avx2_asm.S"
#endif
