// The algorithms on offer, under the names that OpenSSL's default provider gives them.
#ifndef PROVIDER_ALGORITHMS_H
#define PROVIDER_ALGORITHMS_H

#define PROPERTIES "provider=pqaccel"

// X(identifier, names, the library's set, NIST's category, whether X25519 is joined to it)
#define EACH_KEM(X)                                                                                \
    X(mlkem512, "ML-KEM-512:MLKEM512:id-alg-ml-kem-512:2.16.840.1.101.3.4.4.1", "ml-kem-512", 1,   \
      false)                                                                                       \
    X(mlkem768, "ML-KEM-768:MLKEM768:id-alg-ml-kem-768:2.16.840.1.101.3.4.4.2", "ml-kem-768", 3,   \
      false)                                                                                       \
    X(mlkem1024, "ML-KEM-1024:MLKEM1024:id-alg-ml-kem-1024:2.16.840.1.101.3.4.4.3", "ml-kem-1024", \
      5, false)                                                                                    \
    X(x25519mlkem768, "X25519MLKEM768", "ml-kem-768", 3, true)

#define EACH_SIGNATURE(X)                                                                          \
    X(mldsa44, "ML-DSA-44:MLDSA44:id-ml-dsa-44:2.16.840.1.101.3.4.3.17", "ml-dsa-44", 2, false)    \
    X(mldsa65, "ML-DSA-65:MLDSA65:id-ml-dsa-65:2.16.840.1.101.3.4.3.18", "ml-dsa-65", 3, false)    \
    X(mldsa87, "ML-DSA-87:MLDSA87:id-ml-dsa-87:2.16.840.1.101.3.4.3.19", "ml-dsa-87", 5, false)

// Categories 1 and 2 have 128 bits, 3 has 192, and 5 has 256.
#define SECURITY_BITS(category) (64 + 64 * (((category) + 1) / 2))

#endif
