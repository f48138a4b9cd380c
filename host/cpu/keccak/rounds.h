// The 24 rounds of FIPS 202, section 3.3, on lanes of the type LANE. permutations.c includes this
// once for each type. Every loop within a round is unrolled, so its indices become constants.

// Lane (x, y) is at x + 5y.
static ALWAYS_INLINE void NAMED(round)(LANE *out, const LANE *in, uint64_t round_constant) {
    LANE parity[5], theta[5];
    UNROLLED for (unsigned x = 0; x < 5; x++) {
        parity[x] = in[x] ^ in[x + 5] ^ in[x + 10] ^ in[x + 15] ^ in[x + 20];
    }
    UNROLLED for (unsigned x = 0; x < 5; x++) {
        theta[x] = parity[(x + 4) % 5] ^ ROTATE(parity[(x + 1) % 5], 1);
    }
    UNROLLED for (unsigned y = 0; y < 5; y++) {
        LANE row[5];
        UNROLLED for (unsigned x = 0; x < 5; x++) {
            const unsigned from = (x + 3 * y) % 5 + 5 * x; // pi
            const LANE mixed = in[from] ^ theta[from % 5];
            row[x] = ROTATE(mixed, rho_offsets[from]);
        }
        UNROLLED for (unsigned x = 0; x < 5; x++) {
            out[x + 5 * y] = row[x] ^ (~row[(x + 1) % 5] & row[(x + 2) % 5]); // chi
        }
    }
    out[0] ^= round_constant; // iota
}

// The rounds go to and fro between two local states, which the compiler may keep in registers.
static ALWAYS_INLINE void NAMED(permute)(LANE *lanes) {
    LANE even[PQA_KECCAK_LANES], odd[PQA_KECCAK_LANES];
    UNROLLED for (unsigned i = 0; i < PQA_KECCAK_LANES; i++) {
        even[i] = lanes[i];
    }
    for (unsigned round = 0; round < ROUNDS; round += 2) {
        NAMED(round)(odd, even, round_constants[round]);
        NAMED(round)(even, odd, round_constants[round + 1]);
    }
    UNROLLED for (unsigned i = 0; i < PQA_KECCAK_LANES; i++) {
        lanes[i] = even[i];
    }
}

#undef LANE
#undef NAMED
