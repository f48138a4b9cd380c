// SHA-256's compression function (FIPS 180-4, 6.2.2), chained over the blocks of a padded message.
//
// `step` is one clock cycle, and a block takes 66:
//
//   step 0 to 15    each waits for a word
//   step 1          loads the working variables
//   step 2 to 65    one round each
//   the next cycle  adds them to the hash value, and may be step 0 of the next block
//
// Each round needs the one before, so XLS cannot pipeline it. DEPTH does that in the source: at 1 a
// round is the standard's, and at 2 the terms that are known early are added a cycle ahead.
import std;

const K = u32[64]:[
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
];

// The all-zero state is idle. The first four fields are the ones that the RTL reads.
struct State {
    hash: u32[8],
    hash_valid: bool,
    hash_taken: bool,
    full: bool,  // no word is taken
    step: u7,
    loading: bool,
    expanding: bool,
    folding: bool,
    chained: bool,
    closed: bool,
    window: u32[16],  // window[i] is W[step - 1 - i]
    older_terms: u32,  // of the schedule's next word
    constant: u32,
    early_terms: u32,  // h + W + K of the next round
    variables: u32[8],
}

fn rotations(x: u32, first: u32, second: u32) -> u32 { std::rotr(x, first) ^ std::rotr(x, second) }

fn sigma0(x: u32) -> u32 { rotations(x, u32:7, u32:18) ^ (x >> 3) }

fn sigma1(x: u32) -> u32 { rotations(x, u32:17, u32:19) ^ (x >> 10) }

fn round(v: u32[8], h_w_k: u32) -> u32[8] {
    let (a, b, c, d, e, f, g) = (v[0], v[1], v[2], v[3], v[4], v[5], v[6]);
    let t1 = h_w_k + (rotations(e, u32:6, u32:11) ^ std::rotr(e, u32:25)) + ((e & f) | (!e & g));
    let t2 = (rotations(a, u32:2, u32:13) ^ std::rotr(a, u32:22)) + ((a & b) | (c & (a | b)));
    [t1 + t2, a, b, c, d + t1, e, f, g]
}

fn advance<DEPTH: u32>(s: State, word: u32) -> State {
    let w = s.window;
    let (older_terms, h_w_k) = if DEPTH == u32:1 {
        (w[6] + sigma0(w[14]) + w[15], s.variables[7] + w[1] + s.constant)
    } else {
        (s.older_terms, s.early_terms)
    };
    let variables = if s.loading { s.hash } else { round(s.variables, h_w_k) };
    let word = if s.expanding { sigma1(w[1]) + older_terms } else { word };
    let ends = s.step == u7:65;
    State {
        step: if ends { u7:0 } else { s.step + u7:1 },
        loading: s.step == u7:0,
        expanding: s.step >= u7:15 && !ends,
        window: [word] ++ array_slice(w, u32:0, zero!<u32[15]>()),
        older_terms: w[5] + sigma0(w[13]) + w[14],
        constant: K[s.step as u6 - (u32:2 - DEPTH) as u6],
        early_terms: variables[7] + w[0] + s.constant,
        variables,
        ..s
    }
}

// `last` marks the 16th word of the final block. The chain starts from `start`.
fn step<DEPTH: u32>
    (s: State, start: u32[8], word: u32, last: bool, valid: bool, hash_ready: bool) -> State {
    const_assert!(DEPTH == u32:1 || DEPTH == u32:2);
    let takes = valid && !s.full;
    let next = if takes || s.expanding { advance<DEPTH>(s, word) } else { s };
    let folded = for (i, sum) in u32:0..u32:8 { update(sum, i, sum[i] + s.variables[i]) }(s.hash);
    let closed = s.closed || (takes && last);
    State {
        hash: if s.folding { folded } else if s.chained { s.hash } else { start },
        hash_valid: (s.folding && s.closed) || (s.hash_valid && !hash_ready),
        hash_taken: s.hash_valid && hash_ready,
        full: next.expanding || closed,
        folding: s.step == u7:65,
        chained: s.chained || takes,
        closed,
        ..next
    }
}

pub fn cycle_1(state: State, start: u32[8], word: u32, last: bool, valid: bool, hash_ready: bool)
    -> State {
    step<u32:1>(state, start, word, last, valid, hash_ready)
}

pub fn cycle_2(state: State, start: u32[8], word: u32, last: bool, valid: bool, hash_ready: bool)
    -> State {
    step<u32:2>(state, start, word, last, valid, hash_ready)
}

#[test]
fn hashes_abc_at_both_depths() {
    const START = u32[8]:[
        0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
        0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
    ];
    const DIGEST = u32[8]:[
        0xba7816bf, 0x8f01cfea, 0x414140de, 0x5dae2223,
        0xb00361a3, 0x96177a9c, 0xb410ff61, 0xf20015ad,
    ];
    let block = update(update(zero!<u32[16]>(), u32:0, u32:0x61626380), u32:15, u32:24);
    let (plain, ahead) = for (i, (plain, ahead)) in u32:0..u32:67 {
        let (word, last) = (block[i as u4], i == u32:15);
        (
            cycle_1(plain, START, word, last, true, false),
            cycle_2(ahead, START, word, last, true, false),
        )
    }((zero!<State>(), zero!<State>()));
    assert_eq((plain.hash_valid, plain.hash), (true, DIGEST));
    assert_eq((ahead.hash_valid, ahead.hash), (true, DIGEST));
}
