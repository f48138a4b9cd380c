// Says what an instruction reads and writes, and whether it may run. It also keeps the tags of the
// two key slots; the keys themselves are in the core.
//
// Like profile_i, every output is right one cycle after instruction_i changes.
module pqa_shell_decoder
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
#(
    parameter bit HasKdi = 1'b0,
    parameter bit SignsWithCoins = 1'b0,
    parameter bit Encrypts = 1'b0
) (
    input logic clk_i,
    input logic rst_i,

    input instruction_t instruction_i,
    input logic         instruction_last_i,
    input profile_t     profile_i,

    input logic arrived_i,    // a load empties its slot as it arrives,
    input logic succeeded_i,  // and fills it once the host has taken its good status
    input logic zeroise_i,

    output cause_e refusal_o,
    output plan_t  plan_o,
    output logic   identifies_o,
    output logic   zeroises_o,
    output logic   draws_coins_o
);

  typedef struct packed {
    logic identify, load_public, load_private, keygen, encaps, decaps, sign, verify, zeroise;
    logic encrypt, decrypt;
  } operation_t;

  typedef struct packed {
    logic       full;
    logic [7:0] set_id;
  } slot_t;

  function automatic field_t field(segment_e kind, size_t bytes);
    return '{present: 1'b1, kind: kind, bytes: bytes};
  endfunction

  operation_t is_d, is_q;
  slot_t public_slot_q, private_slot_q, wanted;
  logic set_zero_q, batch_one_q, bad_flags_q, bad_end_q, no_key_q, by_shell, uses_public;

  assign is_d = '{
          identify: instruction_i.opcode == OpcodeIdentify,
          load_public: instruction_i.opcode == OpcodeLoadPublic,
          load_private: instruction_i.opcode == OpcodeLoadPrivate,
          keygen: instruction_i.opcode == OpcodeKeygen,
          encaps: instruction_i.opcode == OpcodeEncaps,
          decaps: instruction_i.opcode == OpcodeDecaps,
          sign: instruction_i.opcode == OpcodeSign,
          verify: instruction_i.opcode == OpcodeVerify,
          zeroise: instruction_i.opcode == OpcodeZeroise,
          encrypt: Encrypts && instruction_i.opcode == OpcodeEncrypt,
          decrypt: Encrypts && instruction_i.opcode == OpcodeDecrypt
      };
  assign wanted = '{full: 1'b1, set_id: instruction_i.set_id};
  assign uses_public = is_d.encaps || is_d.verify || is_d.encrypt;

  always_ff @(posedge clk_i) begin
    is_q <= is_d;
    set_zero_q <= instruction_i.set_id == 0;
    batch_one_q <= instruction_i.batch == 1;
    bad_flags_q <= instruction_i.has_sdi != (is_d.load_private || is_d.encrypt) ||
        instruction_i.has_kdi != (HasKdi && uses_public) || instruction_i.reserved != '0 ||
        instruction_i.with_key || instruction_i.keep_key || instruction_i.overlap;
    bad_end_q <= instruction_last_i ==
        (is_d.load_public || is_d.decaps || is_d.sign || is_d.verify || is_d.decrypt);
    no_key_q <= (!HasKdi && uses_public && public_slot_q != wanted) ||
        ((is_d.decaps || is_d.sign || is_d.decrypt) && private_slot_q != wanted);

    if (rst_i || zeroise_i || (arrived_i && is_d.load_public)) public_slot_q <= '0;
    else if (succeeded_i && is_q.load_public) public_slot_q <= wanted;
    if (rst_i || zeroise_i || (arrived_i && is_d.load_private)) private_slot_q <= '0;
    else if (succeeded_i && is_q.load_private) private_slot_q <= wanted;
  end

  assign identifies_o = is_q.identify;
  assign zeroises_o = is_q.zeroise;
  assign draws_coins_o = is_q.keygen || is_q.encaps || is_q.encrypt || (SignsWithCoins && is_q.sign);
  assign by_shell = is_q.identify || is_q.zeroise;

  always_comb begin
    if (is_q == '0) refusal_o = CauseBadOpcode;
    else if (by_shell ? !set_zero_q : !profile_i.has_set) refusal_o = CauseBadSet;
    else if (!by_shell && !profile_i.has_opcode) refusal_o = CauseBadOpcode;
    else if (by_shell ? !batch_one_q : !profile_i.has_batch) refusal_o = CauseBadBatch;
    else if (bad_flags_q) refusal_o = CauseBadFlags;
    else if (bad_end_q) refusal_o = CauseBadLength;
    else if (no_key_q) refusal_o = CauseNoKey;
    else refusal_o = CauseNone;
  end

  field_t identity, public_key, private_key, ciphertext, secret, message, signature, plaintext;

  assign identity = field(SegmentIdentity, size_t'(IdentityBytes));
  assign public_key = field(SegmentPublicKey, profile_i.public_key_bytes);
  assign private_key = field(SegmentPrivateKey, profile_i.private_key_bytes);
  assign ciphertext = field(SegmentCiphertext, profile_i.ciphertext_bytes);
  assign secret = field(SegmentSecret, profile_i.secret_bytes);
  assign message = field(SegmentMessage, '0);
  assign signature = field(SegmentSignature, profile_i.signature_bytes);
  assign plaintext = field(SegmentPlaintext, profile_i.secret_bytes);

  always_comb begin
    plan_o = '0;
    if (is_q.identify) plan_o.public_out |= identity;
    if (is_q.load_public) plan_o.first_in |= public_key;
    if (is_q.load_private) plan_o.first_in |= private_key;
    if (is_q.keygen) {plan_o.public_out, plan_o.secret_out} |= {public_key, private_key};
    if (is_q.encaps) {plan_o.public_out, plan_o.secret_out} |= {ciphertext, secret};
    if (is_q.decaps) {plan_o.first_in, plan_o.secret_out} |= {ciphertext, secret};
    if (is_q.sign) {plan_o.first_in, plan_o.public_out} |= {message, signature};
    if (is_q.verify) {plan_o.first_in, plan_o.second_in} |= {message, signature};
    if (is_q.encrypt) {plan_o.first_in, plan_o.public_out} |= {message, ciphertext};
    if (is_q.decrypt) {plan_o.first_in, plan_o.secret_out} |= {ciphertext, plaintext};
  end

endmodule
