// The stages around the multiplier: load_h, recover and multiply, and the products of key
// generation. It keeps the h of each slot.
module pqa_ntru_product
  import pqa_ntru_pkg::*;
(
    input logic clk_i,
    input logic clear_i,
    // Each stage needs only some of these.
    // verilator lint_off UNUSEDSIGNAL
    input sweeps_t sweeps_i,
    input mode_t   mode_i,
    input stages_t launch_i,
    input stages_t busy_i,
    // verilator lint_on UNUSEDSIGNAL
    input item_t   item_i,

    // A key's h or a ciphertext; or, in key generation, a bit of h.
    input  quad_t input_i,
    input  tag_t  input_tag_i,
    input  quad_t plane_i,
    input  logic  plane_valid_i,
    input  logic  plane_last_i,
    output logic  loaded_o,       // an operand is in the multiplier

    input logic lift_i,       // start a product of key generation
    input logic last_lift_i,
    input logic has_list_i,
    input logic may_seed_i,   // the MGF can take another R mod 4

    output logic          list_read_o,
    output logic          list_erase_o,
    output list_address_t list_address_o,
    input  positions_t    group_i,

    output quad_read_t read_o,
    input  quad_t      stored_i,
    output quad_t      r_o,
    output digits_t    digits_o,
    output tag_t       tag_o,
    output piece_t     seed_o,
    output logic       differs_o
);

  set_t set;
  logic clear, loads, generates, encrypts, decrypts, is_private;
  logic recovering, checking, takes_h, spends_list, may_subtract;

  pqa_ntru_copy #(7) u_mode (
      .clk_i,
      .data_i({
        clear_i,
        mode_i.set,
        mode_i.loads,
        mode_i.generates,
        mode_i.encrypts,
        mode_i.decrypts,
        mode_i.is_private
      }),
      .data_o({clear, set, loads, generates, encrypts, decrypts, is_private})
  );

  // R mod 4 cannot wait, so the pass that makes it does.
  always_ff @(posedge clk_i) begin
    recovering <= busy_i.recover;
    checking <= busy_i.multiply && decrypts;
    takes_h <= busy_i.multiply;
    spends_list <= busy_i.multiply || last_lift_i;
    may_subtract <= generates || (recovering ? may_seed_i : has_list_i && (decrypts || may_seed_i));
  end

  quad_t h;
  index_t h_index_q;
  logic reading_h_q, h_ends, h_valid, h_last;

  assign h_ends = h_index_q == last_quad(set);

  always_ff @(posedge clk_i) begin
    reading_h_q <= !clear && (launch_i.load_h || (reading_h_q && !h_ends));
    h_index_q   <= reading_h_q ? h_index_q + 1'b1 : '0;
  end

  pqa_ntru_memory #(
      .AddressWidth($bits(index_t) + 1)
  ) u_keys (
      .clk_i,
      .sweep_i        (sweeps_i.keys),
      .write_i        (input_tag_i.valid && loads),
      .write_address_i({is_private, input_tag_i.index}),
      .write_data_i   (input_i),
      .read_i         (reading_h_q),
      .erase_i        (1'b0),
      .read_address_i ({is_private, h_index_q}),
      .read_data_o    (h)
  );

  pqa_ntru_delay #(
      .Width (2),
      .Cycles(ReadLatency)
  ) u_h_tag (.clk_i, .data_i({reading_h_q, h_ends}), .data_o({h_valid, h_last}));

  quad_t fill, sum;
  operand_write_t fill_write;
  tag_t sum_tag;
  logic takes_e, fill_shift, minus, reads;

  assign takes_e = input_tag_i.valid && decrypts;

  pqa_ntru_operand_loader u_loader (
      .clk_i,
      .clear_i   (clear),
      .sweep_i   (sweeps_i.work),
      .quad_i    (takes_e ? input_i : h | plane_i),
      .valid_i   (takes_e || h_valid || plane_valid_i),
      .last_i    ((input_tag_i.last && decrypts) || h_last || plane_last_i),
      .of_key_i  (h_valid),
      .finished_o(loaded_o),
      .quad_o    (fill),
      .shift_o   (fill_shift),
      .write_o   (fill_write)
  );

  pqa_ntru_multiplier u_multiplier (
      .clk_i,
      .clear_i,
      .fill_i        (fill),
      .shift_i       (fill_shift),
      .write_i       (fill_write),
      .start_i       (launch_i.recover || launch_i.multiply || lift_i),
      .may_subtract_i(may_subtract),
      .set_i         (mode_i.set),
      .takes_h_i     (takes_h),
      .takes_f_i     (recovering),
      .item_i,
      .spends_list_i (spends_list),
      .list_read_o,
      .list_erase_o,
      .list_address_o,
      .group_i,
      .sum_o         (sum),
      .tag_o         (sum_tag),
      .minus_o       (minus)
  );

  assign reads  = sum_tag.valid && minus && !encrypts;
  assign read_o = reads ? '{valid: 1'b1, erases: checking, item: item_i, index: sum_tag.index} : '0;

  pqa_ntru_combiner u_combiner (
      .clk_i,
      .sweep_i     (sweeps_i.work),
      .recovering_i(recovering),
      .lifting_i   (generates),
      .checking_i  (checking),
      .sum_i       (sum),
      .tag_i       (sum_tag),
      .minus_i     (minus),
      .stored_i,
      .tag_o,
      .r_o,
      .digits_o,
      .seed_o,
      .differs_o
  );

  pqa_assert h_is_loaded_between_ciphertexts (
      .clk_i,
      .rst_i  (clear),
      .holds_i(!(takes_e && h_valid))
  );

endmodule
