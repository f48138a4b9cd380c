// The loops of the hppk-hls core, and its wipe. It gives an order a cycle, and waits only for input.
//
//   load a key    for P and Q, each power and each noise: store the next coefficient
//   encapsulate   for each segment: draw x, then the same loops, with a term for each coefficient.
//                 Each u is drawn for its first term
//
// Nothing downstream can stall it, because the output queue holds a whole ciphertext.
module pqa_hppk_hls_sequencer
  import pqa_hppk_hls_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic clear_i,
    input  logic cancel_i,
    input  logic zeroise_i,
    output logic wiping_o,

    input  logic start_i,
    input  logic loads_i,         // or else encapsulates
    input  logic three_noises_i,
    output logic loaded_o,

    input  logic   has_input_i,  // a coefficient or an element, whichever is due
    output logic   take_o,
    output order_t order_o       // in the cycle after its take, as the bytes are
);

  // A wipe zeroes the key in its first half. The pipelines have no reset, and run dry in its second.
  localparam int unsigned KeyWords = 2 ** $bits(key_address_t);
  localparam int unsigned DatapathLatency =
      pqa_xls_hppk_monomial_pkg::Latency + pqa_xls_hppk_term_pkg::Latency + 4;

  if (DatapathLatency >= KeyWords) begin : g_too_deep
    $error("The kernels' pipelines would outlast the wipe");
  end

  typedef enum logic [2:0] {
    StIdle,
    StLoad,
    StLoaded,
    StDrawX,
    StTerms
  } state_e;

  state_e state_d, state_q;
  key_address_t address_q;
  logic [$clog2(Segments)-1:0] segment_q;
  logic [$clog2(2*KeyWords)-1:0] wipe_count_q;
  logic [1:0] noise_q, power_q;
  logic second_sum_q, erasing_q;
  logic new_u, is_term, steps, ends_row, ends_sum, ends_key;

  assign new_u = state_q == StTerms && !second_sum_q && power_q == '0;
  assign take_o = has_input_i && (new_u || state_q inside {StLoad, StDrawX});
  assign is_term = state_q == StTerms && (has_input_i || !new_u);
  assign steps = is_term || state_q == StLoad && has_input_i;
  assign ends_row = noise_q == (three_noises_i ? 2'd2 : 2'd1);
  assign ends_sum = ends_row && power_q == 2'(Powers - 1);
  assign ends_key = ends_sum && second_sum_q;
  assign loaded_o = state_q == StLoaded;

  always_comb begin
    state_d = state_q;
    unique case (state_q)
      StIdle:   if (start_i) state_d = loads_i ? StLoad : StDrawX;
      StLoad:   if (has_input_i && ends_key) state_d = StLoaded;
      StLoaded: ;
      StDrawX:  if (has_input_i) state_d = StTerms;
      StTerms:  if (ends_key) state_d = segment_q == '1 ? StIdle : StDrawX;
      default:  state_d = StIdle;
    endcase
  end

  always_ff @(posedge clk_i) begin
    if (rst_i || clear_i) begin
      state_q <= StIdle;
      {address_q, segment_q, noise_q, power_q, second_sum_q, order_o} <= '0;
    end else begin
      state_q <= state_d;
      if (steps) begin
        address_q <= ends_key ? '0 : address_q + 1'b1;
        noise_q   <= ends_row ? '0 : noise_q + 1'b1;
        if (ends_row) power_q <= ends_sum ? '0 : power_q + 1'b1;
        if (ends_sum) second_sum_q <= !second_sum_q;
        if (ends_key) segment_q <= segment_q + 1'b1;
      end
      order_o <= '{
          drawing: state_q inside {StDrawX, StTerms},
          write_key: state_q == StLoad && has_input_i,
          new_x: state_q == StDrawX && has_input_i,
          new_u: new_u && has_input_i,
          term: is_term ? '{valid: 1'b1, first: {power_q, noise_q} == '0, last: ends_sum} : '0,
          noise: noise_q,
          power: power_q,
          address: address_q
      };
    end
    // No bytes are taken during a wipe, so these orders store zeros. A clear may come during one.
    if (erasing_q) {order_o.write_key, order_o.address} <= {1'b1, key_address_t'(wipe_count_q)};
  end

  always_ff @(posedge clk_i) begin
    if (rst_i || zeroise_i || cancel_i) begin
      {wiping_o, erasing_q, wipe_count_q} <= {1'b1, rst_i || zeroise_i, $bits(wipe_count_q)'(0)};
    end else if (wiping_o) begin
      wipe_count_q <= wipe_count_q + 1'b1;
      if (key_address_t'(wipe_count_q) == '1) erasing_q <= 1'b0;
      if (wipe_count_q == '1) wiping_o <= 1'b0;
    end
  end

endmodule
