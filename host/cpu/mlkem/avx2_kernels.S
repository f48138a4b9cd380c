// mlkem-native's assembly for AVX2, with every symbol hidden.
#ifdef __x86_64__
#define S2N_BN_HIDE_SYMBOLS
#include "aws-lc/mlkem/native/x86_64/src/mlkem_intt_avx2_asm.S"
#include "aws-lc/mlkem/native/x86_64/src/mlkem_ntt_avx2_asm.S"
#include "aws-lc/mlkem/native/x86_64/src/mlkem_nttfrombytes_avx2_asm.S"
#include "aws-lc/mlkem/native/x86_64/src/mlkem_ntttobytes_avx2_asm.S"
#include "aws-lc/mlkem/native/x86_64/src/mlkem_nttunpack_avx2_asm.S"
#include "aws-lc/mlkem/native/x86_64/src/mlkem_poly_compress_d10_avx2_asm.S"
#include "aws-lc/mlkem/native/x86_64/src/mlkem_poly_compress_d11_avx2_asm.S"
#include "aws-lc/mlkem/native/x86_64/src/mlkem_poly_compress_d4_avx2_asm.S"
#include "aws-lc/mlkem/native/x86_64/src/mlkem_poly_compress_d5_avx2_asm.S"
#include "aws-lc/mlkem/native/x86_64/src/mlkem_poly_decompress_d10_avx2_asm.S"
#include "aws-lc/mlkem/native/x86_64/src/mlkem_poly_decompress_d11_avx2_asm.S"
#include "aws-lc/mlkem/native/x86_64/src/mlkem_poly_decompress_d4_avx2_asm.S"
#include "aws-lc/mlkem/native/x86_64/src/mlkem_poly_decompress_d5_avx2_asm.S"
#include "aws-lc/mlkem/native/x86_64/src/mlkem_poly_mulcache_compute_avx2_asm.S"
#include "aws-lc/mlkem/native/x86_64/src/mlkem_polyvec_basemul_acc_montgomery_cached_k2_avx2_asm.S"
#include "aws-lc/mlkem/native/x86_64/src/mlkem_polyvec_basemul_acc_montgomery_cached_k3_avx2_asm.S"
#include "aws-lc/mlkem/native/x86_64/src/mlkem_polyvec_basemul_acc_montgomery_cached_k4_avx2_asm.S"
#include "aws-lc/mlkem/native/x86_64/src/mlkem_reduce_avx2_asm.S"
#include "aws-lc/mlkem/native/x86_64/src/mlkem_rej_uniform_avx2_asm.S"
#include "aws-lc/mlkem/native/x86_64/src/mlkem_tomont_avx2_asm.S"
#endif
