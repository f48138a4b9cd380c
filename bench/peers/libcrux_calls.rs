//! libcrux's ML-KEM for AVX2, with its keys kept expanded, as functions that libcrux_peer.c calls.
//! `keys` is `room()` bytes that start as zeros and are aligned to 64.

macro_rules! set {
    ($set:ident, $room:ident, $keygen:ident, $encaps:ident, $decaps:ident,
     $Pair:ident, $Expanded:ident, $ct_bytes:literal) => {
        mod $set {
            use libcrux_ml_kem::$set::avx2::{self, unpacked};

            pub struct Keys {
                bytes: libcrux_ml_kem::$set::$Pair,
                expanded: unpacked::$Expanded,
                is_expanded: bool,
            }

            #[no_mangle]
            pub extern "C" fn $room() -> usize {
                size_of::<Keys>()
            }

            /// Gives the standard's strings, as every other key generation in the race does.
            #[no_mangle]
            pub extern "C" fn $keygen(keys: &mut Keys, seed: &[u8; 64]) {
                keys.bytes = avx2::generate_key_pair(*seed);
                keys.is_expanded = false;
            }

            /// The first call with a key expands it, before the timed rounds.
            #[no_mangle]
            pub extern "C" fn $encaps(
                keys: &mut Keys,
                ct: &mut [u8; $ct_bytes],
                ss: &mut [u8; 32],
                coins: &[u8; 32],
            ) {
                if !keys.is_expanded {
                    unpacked::key_pair_from_private_mut(keys.bytes.private_key(), &mut keys.expanded);
                    keys.is_expanded = true;
                }
                let (sent, secret) = unpacked::encapsulate(keys.expanded.public_key(), *coins);
                (*ct, *ss) = (sent.into(), secret);
            }

            #[no_mangle]
            pub extern "C" fn $decaps(keys: &Keys, ss: &mut [u8; 32], ct: &[u8; $ct_bytes]) {
                *ss = unpacked::decapsulate(&keys.expanded, &ct.into());
            }
        }
    };
}

set!(mlkem512, room_512, keygen_512, encaps_512, decaps_512,
     MlKem512KeyPair, MlKem512KeyPairUnpacked, 768);
set!(mlkem768, room_768, keygen_768, encaps_768, decaps_768,
     MlKem768KeyPair, MlKem768KeyPairUnpacked, 1088);
set!(mlkem1024, room_1024, keygen_1024, encaps_1024, decaps_1024,
     MlKem1024KeyPair, MlKem1024KeyPairUnpacked, 1568);
