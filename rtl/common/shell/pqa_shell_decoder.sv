// Says what an instruction reads and writes, and whether it may run. It also keeps the tags of the
// two key slots; the keys themselves are in the core.
//
// Like profile_i, the outputs are right one cycle after instruction_i changes. With Duplex,
// refusal_o and traits_o.overlaps take two.
module pqa_shell_decoder
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
#(
    parameter operations_t Operations = RunsKem,
    parameter bit HasKdi = 1'b0,
    parameter bit SignsWithCoins = 1'b0,
    parameter bit HasQueue = 1'b0,
    parameter bit Duplex = 1'b0,
    parameter bit HasWithKey = 1'b0,
    parameter bit HasKeepKey = 1'b0
) (
    input logic clk_i,
    input logic rst_i,

    input  instruction_t instruction_i,
    input  logic         instruction_last_i,
    output command_t     command_o,
    input  profile_t     profile_i,

    input  logic arrived_i,    // a load empties its slot as it arrives,
    input  logic succeeded_i,  // and fills it once the host has taken its good status
    input  logic zeroise_i,
    output logic private_loaded_o,
    output logic public_loaded_o,

    output cause_e  refusal_o,
    output inputs_t inputs_o,
    output ticket_t ticket_o,
    output traits_t traits_o
);

  // At most one opcode, and the flags that suit it and that the shell has.
  typedef struct packed {
    logic identify, load_public, load_private, keygen, encaps, decaps, sign, verify, zeroise;
    logic encrypt, decrypt;
    logic brings_public, brings_private, keeps_key;
  } operation_t;

  typedef struct packed {
    logic       full;
    logic [7:0] set_id;
  } slot_t;

  // These two are opcodes only to a core that runs one of them.
  localparam bit Encrypts = (Operations & (RunsEncrypt | RunsDecrypt)) != '0;

  // ---- The first cycle: all that needs no profile ----

  operation_t is_d, is_q;
  slot_t public_slot_q, private_slot_q, wanted;
  logic uses_public, uses_private, has_sdi, has_body;
  logic known_q, listed_q, set_zero_q, batch_one_q, bad_flags_q, bad_end_q, no_key_q, runs_alone_q;

  always_comb begin
    is_d.identify = instruction_i.opcode == OpcodeIdentify;
    is_d.load_public = instruction_i.opcode == OpcodeLoadPublic;
    is_d.load_private = instruction_i.opcode == OpcodeLoadPrivate;
    is_d.keygen = instruction_i.opcode == OpcodeKeygen;
    is_d.encaps = instruction_i.opcode == OpcodeEncaps;
    is_d.decaps = instruction_i.opcode == OpcodeDecaps;
    is_d.sign = instruction_i.opcode == OpcodeSign;
    is_d.verify = instruction_i.opcode == OpcodeVerify;
    is_d.zeroise = instruction_i.opcode == OpcodeZeroise;
    is_d.encrypt = Encrypts && instruction_i.opcode == OpcodeEncrypt;
    is_d.decrypt = Encrypts && instruction_i.opcode == OpcodeDecrypt;
    uses_public = is_d.encaps || is_d.verify || is_d.encrypt;
    uses_private = is_d.decaps || is_d.sign || is_d.decrypt;
    is_d.brings_public = HasWithKey && instruction_i.with_key && uses_public;
    is_d.brings_private = HasWithKey && instruction_i.with_key && uses_private;
    is_d.keeps_key = HasKeepKey && instruction_i.keep_key && is_d.keygen;
  end

  assign has_sdi = is_d.load_private || is_d.encrypt || is_d.brings_private;
  assign has_body = is_d.load_public || is_d.verify || uses_private || is_d.brings_public;
  assign wanted = '{full: 1'b1, set_id: instruction_i.set_id};
  assign command_o = '{
          opcode: instruction_i.opcode,
          set_id: instruction_i.set_id,
          batch: instruction_i.batch,
          with_key: HasWithKey && instruction_i.with_key,
          keep_key: HasKeepKey && instruction_i.keep_key
      };

  always_ff @(posedge clk_i) begin
    is_q <= is_d;
    known_q <= is_d != '0;
    listed_q <= Operations[instruction_i.opcode];
    set_zero_q <= instruction_i.set_id == 0;
    batch_one_q <= instruction_i.batch == 1;
    bad_flags_q <= instruction_i.has_sdi != has_sdi ||
        instruction_i.has_kdi != (HasKdi && uses_public) ||
        instruction_i.with_key != (is_d.brings_public || is_d.brings_private) ||
        instruction_i.keep_key != is_d.keeps_key || instruction_i.reserved != '0;
    bad_end_q <= instruction_last_i == has_body;
    no_key_q <= !instruction_i.with_key && ((!HasKdi && uses_public && public_slot_q != wanted) ||
        (uses_private && private_slot_q != wanted));
    runs_alone_q <= is_d.load_public || is_d.load_private || is_d.keeps_key || is_d.identify ||
        is_d.zeroise;

    if (rst_i || zeroise_i || (arrived_i && is_d.load_public)) public_slot_q <= '0;
    else if (succeeded_i && is_q.load_public) public_slot_q <= wanted;
    if (rst_i || zeroise_i || (arrived_i && (is_d.load_private || is_d.keeps_key))) begin
      private_slot_q <= '0;
    end else if (succeeded_i && (is_q.load_private || is_q.keeps_key)) begin
      private_slot_q <= wanted;
    end
  end

  assign private_loaded_o = private_slot_q.full;
  assign public_loaded_o  = public_slot_q.full;

  // ---- With the profile: the verdict ----

  cause_e refusal;
  logic by_shell, lacks_flag, draws_coins, overlaps_q;

  assign by_shell = is_q.identify || is_q.zeroise;
  assign lacks_flag = ((is_q.brings_public || is_q.brings_private) && !profile_i.has_with_key) ||
      (is_q.keeps_key && !profile_i.has_keep_key);
  assign draws_coins = is_q.keygen || is_q.encaps || is_q.encrypt || (SignsWithCoins && is_q.sign);

  always_comb begin
    if (!known_q) refusal = CauseBadOpcode;
    else if (by_shell ? !set_zero_q : !profile_i.has_set) refusal = CauseBadSet;
    else if (!by_shell && !(listed_q && profile_i.has_opcode)) refusal = CauseBadOpcode;
    else if (by_shell ? !batch_one_q : !profile_i.has_batch) refusal = CauseBadBatch;
    else if (bad_flags_q || lacks_flag) refusal = CauseBadFlags;
    else if (bad_end_q) refusal = CauseBadLength;
    else if (no_key_q) refusal = CauseNoKey;
    else refusal = CauseNone;
  end

  if (Duplex) begin : g_registered
    always_ff @(posedge clk_i) refusal_o <= refusal;
  end else begin : g_direct
    assign refusal_o = refusal;
  end

  // Without a fixed count, only a request's end shows that it needs no more coins.
  always_ff @(posedge clk_i) begin
    overlaps_q <= instruction_i.overlap && !runs_alone_q &&
        (!draws_coins || profile_i.coin_words != 0);
  end

  assign traits_o = '{
          identifies: is_q.identify,
          zeroises: is_q.zeroise,
          fills_a_slot: is_q.load_public || is_q.load_private || is_q.keeps_key,
          runs_alone: runs_alone_q,
          draws_coins: draws_coins,
          overlaps: HasQueue && overlaps_q
      };

  // ---- With the profile: the fields ----

  function automatic field_t field(segment_e kind, size_t bytes);
    return '{present: 1'b1, kind: kind, bytes: bytes};
  endfunction

  field_t identity, public_key, private_key, ciphertext, secret, message, signature, plaintext;
  field_t first, second;  // pdi's fields, apart from a key that the request brings

  assign identity = field(SegmentIdentity, size_t'(IdentityBytes));
  assign public_key = field(SegmentPublicKey, profile_i.public_key_bytes);
  assign private_key = field(SegmentPrivateKey, profile_i.private_key_bytes);
  assign ciphertext = field(SegmentCiphertext, profile_i.ciphertext_bytes);
  assign secret = field(SegmentSecret, profile_i.secret_bytes);
  assign message = field(SegmentMessage, '0);
  assign signature = field(SegmentSignature, profile_i.signature_bytes);
  assign plaintext = field(SegmentPlaintext, profile_i.secret_bytes);

  // At most one line of each group holds, so an OR selects.
  always_comb begin
    first = '0;
    if (is_q.load_public) first |= public_key;
    if (is_q.decaps || is_q.decrypt) first |= ciphertext;
    if (is_q.sign || is_q.verify) first |= message;
    second = is_q.verify ? signature : '0;

    inputs_o.first = is_q.brings_public ? public_key : first;
    inputs_o.second = is_q.brings_public ? first : second;
    inputs_o.third = is_q.brings_public ? second : '0;

    inputs_o.secret = '0;
    if (is_q.load_private || is_q.brings_private) inputs_o.secret |= private_key;
    if (is_q.encrypt) inputs_o.secret |= message;

    ticket_o.public_out = '0;
    if (is_q.identify) ticket_o.public_out |= identity;
    if (is_q.keygen) ticket_o.public_out |= public_key;
    if (is_q.encaps || is_q.encrypt) ticket_o.public_out |= ciphertext;
    if (is_q.sign) ticket_o.public_out |= signature;

    ticket_o.secret_out = '0;
    if (is_q.keygen && !is_q.keeps_key) ticket_o.secret_out |= private_key;
    if (is_q.encaps || is_q.decaps) ticket_o.secret_out |= secret;
    if (is_q.decrypt) ticket_o.secret_out |= plaintext;

    ticket_o.coin_words = draws_coins ? profile_i.coin_words : '0;
  end

endmodule
