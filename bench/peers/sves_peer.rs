//! The NTRUEncrypt of the crate cryptography-rs, as a command for the tests. Values are hex.
//!
//!     sves-peer SET keygen SEED            prints the public and the private key
//!     sves-peer SET encrypt PK MESSAGE B   prints the ciphertext
//!     sves-peer SET decrypt SK CIPHERTEXT  prints the message
//!
//! The exit status is 1 if the crate refuses an input.

use cryptography::{vt, Csprng, CtrDrbgAes256};

struct Coins(Vec<u8>);

impl Csprng for Coins {
    fn fill_bytes(&mut self, out: &mut [u8]) {
        out.copy_from_slice(&self.0[..out.len()]);
        self.0.drain(..out.len());
    }
}

fn from_hex(text: &str) -> Vec<u8> {
    let byte = |at| u8::from_str_radix(&text[at..at + 2], 16).expect("hex");
    (0..text.len()).step_by(2).map(byte).collect()
}

macro_rules! run {
    ($scheme:ident, $public:ident, $private:ident, $ciphertext:ident, $verb:expr, $values:expr) => {
        match ($verb, $values) {
            ("keygen", [seed]) => {
                let seed: &[u8; 48] = seed[..].try_into().expect("a seed of 48 bytes");
                let (pk, sk) = vt::$scheme::keygen(&mut CtrDrbgAes256::new(seed));
                Some(vec![pk.to_wire_bytes(), sk.to_wire_bytes()])
            }
            ("encrypt", [pk, message, b]) => {
                let pk = vt::$public::from_wire_bytes(pk)?;
                let ct = vt::$scheme::encrypt(&pk, message, &mut Coins(b.clone())).ok()?;
                Some(vec![ct.to_wire_bytes()])
            }
            ("decrypt", [sk, ct]) => {
                let sk = vt::$private::from_wire_bytes(sk)?;
                let ct = vt::$ciphertext::from_wire_bytes(ct)?;
                Some(vec![vt::$scheme::decrypt(&sk, &ct).ok()?])
            }
            _ => panic!("unknown operation"),
        }
    };
}

fn run(set: &str, verb: &str, values: &[Vec<u8>]) -> Option<Vec<Vec<u8>>> {
    match set {
        "ntru-ees1087ep1" => run!(
            NtruEes1087Ep1,
            NtruEes1087Ep1PublicKey,
            NtruEes1087Ep1PrivateKey,
            NtruEes1087Ep1Ciphertext,
            verb,
            values
        ),
        "ntru-ees1499ep1" => run!(
            NtruEes1499Ep1,
            NtruEes1499Ep1PublicKey,
            NtruEes1499Ep1PrivateKey,
            NtruEes1499Ep1Ciphertext,
            verb,
            values
        ),
        _ => panic!("unknown set"),
    }
}

fn main() {
    let words: Vec<String> = std::env::args().collect();
    let values: Vec<Vec<u8>> = words[3..].iter().map(|word| from_hex(word)).collect();
    let Some(outputs) = run(&words[1], &words[2], &values) else {
        std::process::exit(1);
    };
    for output in outputs {
        let digits: String = output.iter().map(|byte| format!("{byte:02x}")).collect();
        println!("{digits}");
    }
}
