// The blind stage: hashes sData, and draws the positions of r from its stream into the lists. The
// positions of a private key, and the draws of key generation, pass through the same sampler.
//
// In DECRYPT the message's length is secret. So Z is not used before the longest sData would have
// been hashed.
module pqa_ntru_bpgm
  import pqa_ntru_pkg::*;
#(
    parameter int unsigned HashUnits = 3,
    parameter bit Unrolled = 1'b0,
    parameter int unsigned FewerBlocks = 0
) (
    input logic clk_i,
    input logic clear_i,
    // Each stage needs only some of these.
    // verilator lint_off UNUSEDSIGNAL
    input sweeps_t sweeps_i,
    input mode_t   mode_i,
    // verilator lint_on UNUSEDSIGNAL

    input text_write_t text_i,

    input  logic       start_i,
    input  item_t      item_i,
    input  logic [7:0] length_i,
    output logic       has_plus_o,
    output logic       finished_o,

    // A private key's F, or a draw whose seed comes from outside.
    input  logic      start_key_i,
    input  logic      is_g_i,
    input  piece_t    seed_i,
    input  position_t key_position_i,
    input  logic      key_position_valid_i,
    output logic      bad_position_o,
    output logic      repeat_o,
    output position_t position_o,
    output logic      minus_o,
    output logic      position_valid_o,

    input  logic          list_read_i,
    input  logic          list_erase_i,
    input  list_address_t list_address_i,
    output positions_t    group_o
);

  if (HashUnits < 1 || HashUnits > 3) begin : g_bad_units
    $error("HashUnits must be 1 to 3, since the sampler takes one candidate a cycle");
  end

  localparam int unsigned BlockCycles = Unrolled ? 33 : 66;
  localparam int unsigned FeedCycles = 11;  // from start_i to the first round, and to the digest

  function automatic logic [8:0] deadline(set_t set);
    int unsigned padded_bytes = 3 + Longest[set] + 2 * CoinBytes[set] + 9;
    return 9'((padded_bytes + 63) / 64 * BlockCycles + FeedCycles);
  endfunction

  set_t set;
  logic clear, loads, is_private, retries, hides_length;

  pqa_ntru_copy #(6) u_mode (
      .clk_i,
      .data_i({
        clear_i,
        mode_i.set,
        mode_i.loads,
        mode_i.is_private,
        mode_i.retries,
        mode_i.decrypts && !mode_i.is_kem
      }),
      .data_o({clear, set, loads, is_private, retries, hides_length})
  );

  piece_t sdata, word;
  logic [7:0][31:0] z;
  logic room, z_valid, z_take, hasher_idle;

  pqa_ntru_text_reader u_reader (
      .clk_i,
      .clear_i     (clear),
      .sweep_i     (sweeps_i.text),
      .write_i     (text_i),
      .set_i       (set),
      .is_kem_i    (1'b0),
      .is_private_i(is_private),
      .keeps_i     (retries),
      .item_i,
      .length_i,
      .start_i,
      .room_i      (room),
      .piece_o     (sdata)
  );

  pqa_ntru_word_packer u_packer (.clk_i, .clear_i, .piece_i(sdata | seed_i), .word_o(word));

  pqa_ntru_seed_hasher #(
      .QueueWords(32),
      .Unrolled  (Unrolled)
  ) u_hasher (
      .clk_i,
      .clear_i,
      .seed_i (word),
      .room_o (room),
      .idle_o (hasher_idle),
      .z_o    (z),
      .valid_o(z_valid),
      .take_i (z_take)
  );

  logic [4*HashUnits-1:0] stream;
  logic [CandidateBits-1:0] candidate;
  logic [8:0] wait_q;
  logic waiting_q, wanted_q, drawing, stream_valid, candidate_valid;

  always_ff @(posedge clk_i) begin
    waiting_q <= !clear && ((start_i && hides_length) || (waiting_q && wait_q != 1));
    if (waiting_q) wait_q <= wait_q - 1'b1;
    else wait_q <= set ? deadline(1) : deadline(0);
    wanted_q <= drawing && !waiting_q;
  end

  pqa_assert every_length_meets_the_deadline (
      .clk_i,
      .rst_i  (clear),
      .holds_i(!(hides_length && wanted_q) || z_valid || hasher_idle)
  );

  pqa_ntru_seed_expander #(
      .Units(HashUnits)
  ) u_expander (
      .clk_i,
      .wanted_i (wanted_q),
      .z_i      (z),
      .z_valid_i(z_valid),
      .z_take_o (z_take),
      .stream_o (stream),
      .valid_o  (stream_valid)
  );

  pqa_ntru_candidate_cutter #(
      .Width($bits(stream))
  ) u_cutter (
      .clk_i,
      .enable_i   (wanted_q),
      .bits_i     (stream),
      .valid_i    (stream_valid),
      .candidate_o(candidate),
      .valid_o    (candidate_valid)
  );

  positions_t group;
  logic [3:0] group_number;

  pqa_ntru_position_sampler #(
      .FewerBlocks(FewerBlocks)
  ) u_sampler (
      .clk_i,
      .clear_i,
      .sweep_i       (sweeps_i.work),
      .set_i         (mode_i.set),
      .is_key_i      (mode_i.loads),
      .is_g_i,
      .start_i       (start_i || start_key_i),
      .drawing_o     (drawing),
      .number_i      (key_position_valid_i ? CandidateBits'(key_position_i) : candidate),
      .valid_i       (key_position_valid_i || candidate_valid),
      .write_o       (position_valid_o),
      .minus_o,
      .group_number_o(group_number),
      .group_o       (group),
      .has_plus_o,
      .finished_o,
      .bad_position_o,
      .repeat_o
  );

  assign position_o = group[0];

  // A load first erases the old F, which may have more groups than the new one.
  list_address_t write_address, old_address;
  logic [4:0] old_group_q;
  logic erasing_q;

  always_ff @(posedge clk_i) begin
    erasing_q   <= !clear && ((start_key_i && loads) || (erasing_q && old_group_q != '1));
    old_group_q <= erasing_q ? old_group_q + 1'b1 : '0;
  end

  assign write_address = '{of_key: loads, item: item_i, minus: minus_o, group: group_number};
  assign old_address = {1'b1, item_t'(0), old_group_q};

  pqa_ntru_memory #(
      .Width($bits(positions_t)),
      .AddressWidth($bits(list_address_t))
  ) u_lists (
      .clk_i,
      .sweep_i        (sweeps_i.lists),
      .write_i        (position_valid_o && !is_g_i),
      .write_address_i(write_address),
      .write_data_i   (group),
      .read_i         (list_read_i),
      .erase_i        (list_erase_i || erasing_q),
      .read_address_i (erasing_q ? old_address : list_address_i),
      .read_data_o    (group_o)
  );

  pqa_assert only_a_load_changes_f (
      .clk_i,
      .rst_i  (clear),
      .holds_i(!(list_erase_i && list_address_i.of_key) && (loads || !erasing_q))
  );

endmodule
