// Key generation: h = 3g / (1 + 3F), a bit at a time, with no dense product modulo q.
//
// Start with w = 3g. If h' is h modulo 2^i, and w = 3g - 3F h', then w = h' modulo 2^i, and bit i
// of w is f times bit i of h, modulo 2. So the divider finds that plane b of h's bits, and the
// multiplier lifts w by 3F (-2^i b). After the eleventh plane, w = h.
//
// g is drawn while f is inverted. An f with no inverse, which has a chance below 2^-500, is
// reported and not drawn again. Every step takes a fixed time, unless a hash stream falls short.
module pqa_ntru_key_generator
  import pqa_ntru_pkg::*;
(
    input logic   clk_i,
    input logic   clear_i,
    input sweep_t sweep_i,

    input  set_t set_i,
    input  logic start_i,
    output logic singular_o,
    output logic finished_o,

    input  logic [63:0] coin_i,
    input  logic        coin_valid_i,
    output logic        coin_ready_o,

    // The position sampler.
    output logic      draw_o,
    output logic      is_g_o,
    output piece_t    seed_o,
    input  position_t position_i,
    input  logic      minus_i,
    input  logic      position_valid_i,
    input  logic      drawn_i,

    output quad_write_t write_o,  // the positions of F, and the first w

    // The multiplier.
    output quad_t plane_o,  // zero unless valid
    output logic  plane_valid_o,
    output logic  plane_last_o,
    input  logic  plane_loaded_i,
    output logic  lift_o,
    output logic  last_lift_o,
    input  quad_t w_i,
    input  logic  w_valid_i,
    input  logic  w_last_i
);

  typedef enum logic [3:0] {
    StIdle,
    StDrawF,
    StReadF,
    StInvert,
    StDrawG,
    StReadG,
    StSettle,  // until the divider has taken the last quad of w
    StDivide,
    StLoad,
    StLift
  } state_e;

  localparam int unsigned SettleCycles = 8;

  state_e state_d, state_q;
  set_t set;
  logic [11:0] count_q, before_last_q;  // of the cycles in a state
  coefficient_t weight_q, bit_q;  // -2^i, and 2^i, for the plane that is due
  logic clear, ends_q, has_g_q, singular;

  pqa_ntru_copy #(2) u_mode (.clk_i, .data_i({set_i, clear_i}), .data_o({set, clear}));

  always_comb begin
    state_d = state_q;
    unique case (state_q)
      StIdle:   if (start_i) state_d = StDrawF;
      StDrawF:  if (drawn_i) state_d = StReadF;
      StReadF:  if (ends_q) state_d = StInvert;
      StInvert: if (ends_q) state_d = StDrawG;
      StDrawG:  if (has_g_q) state_d = StReadG;
      StReadG:  if (ends_q) state_d = StSettle;
      StSettle: if (ends_q) state_d = StDivide;
      StDivide: if (ends_q) state_d = StLoad;
      StLoad:   if (plane_loaded_i) state_d = StLift;
      StLift:   if (w_last_i) state_d = last_lift_o ? StIdle : StSettle;
      default:  state_d = StIdle;
    endcase
    if (clear) state_d = StIdle;
  end

  logic is_timed;

  assign is_timed = state_q inside {StReadF, StInvert, StReadG, StSettle, StDivide};

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    count_q <= is_timed && !ends_q ? count_q + 1'b1 : '0;
    ends_q  <= is_timed && count_q == before_last_q;
    for (int i = 0; i < Sets; i++) begin
      if (set == set_t'(i)) begin
        unique case (state_q)
          StReadF:  before_last_q <= 12'(Degree[i] - 2);
          StInvert: before_last_q <= 12'(2 * Degree[i] - 3);
          StReadG:  before_last_q <= 12'(Degree[i] - 1);
          StDivide: before_last_q <= 12'(Degree[i] / 4 - 1);
          default:  before_last_q <= 12'(SettleCycles - 2);
        endcase
      end
    end

    draw_o <= (state_q == StIdle && start_i) || (state_q == StDrawF && drawn_i);
    is_g_o <= !(state_q inside {StIdle, StDrawF});
    has_g_q <= is_g_o && (has_g_q || drawn_i);
    singular_o <= state_q == StReadG && ends_q && singular;
    lift_o <= state_q == StLoad && plane_loaded_i;
    last_lift_o <= state_q != StIdle && (last_lift_o || (state_q == StLoad && bit_q[10]));
    finished_o <= state_q == StLift && w_last_i && last_lift_o;

    if (state_q == StIdle) begin
      weight_q <= '1;
      bit_q <= coefficient_t'(1);
    end else if (lift_o) begin
      weight_q <= weight_q << 1;
      bit_q <= bit_q << 1;
    end
  end

  // ---- Each seed is 2B bytes of coins. ----

  logic [2:0] coins_q;
  logic draws, seed_ends;

  assign draws = coin_valid_i && coin_ready_o;
  assign seed_ends = coins_q == {last_coin_word(set), 1'b1};

  always_ff @(posedge clk_i) begin
    coin_ready_o <= !clear && (draw_o || (coin_ready_o && !(coin_valid_i && seed_ends)));
    if (!coin_ready_o) coins_q <= '0;
    else if (coin_valid_i) coins_q <= coins_q + 1'b1;
    seed_o <= draws ? '{valid: 1'b1, last: seed_ends, count: 4'd8, data: coin_i} : '0;
  end

  // ---- F and g are spread over memories, and read back in order. ----

  position_t place;
  digit_t g_digit;
  logic in_f, lists_f, reads_f, reads_g, has_g_digit, is_constant, steps;

  assign place = position_t'(count_q);
  assign lists_f = position_valid_i && state_q == StDrawF;
  assign reads_f = state_q == StReadF;
  assign reads_g = state_q == StReadG;

  pqa_ntru_memory #(
      .Width(1),
      .AddressWidth($bits(position_t))
  ) u_f (
      .clk_i,
      .sweep_i,
      .write_i        (lists_f),
      .write_address_i(position_i),
      .write_data_i   (1'b1),
      .read_i         (reads_f),
      .erase_i        (reads_f),
      .read_address_i (place),
      .read_data_o    (in_f)
  );

  pqa_ntru_memory #(
      .Width($bits(digit_t)),
      .AddressWidth($bits(position_t))
  ) u_g (
      .clk_i,
      .sweep_i,
      .write_i        (position_valid_i && is_g_o),
      .write_address_i(position_i),
      .write_data_i   ({minus_i, !minus_i}),
      .read_i         (reads_g),
      .erase_i        (reads_g),
      .read_address_i (place),
      .read_data_o    (g_digit)
  );

  pqa_ntru_delay #(
      .Width (3),
      .Cycles(ReadLatency)
  ) u_tag (
      .clk_i,
      .data_i({reads_g, reads_f && count_q == 0, state_q == StInvert}),
      .data_o({has_g_digit, is_constant, steps})
  );

  // ---- A position of F, or a coefficient of 3g, joins a quad, which is written again with each.

  coefficient_t value;
  logic [10:0] values_q;
  logic joins, completes_q;

  assign joins = lists_f || has_g_digit;
  assign value = !is_g_o ? position_i : g_digit[1] ? -11'd3 : g_digit[0] ? 11'd3 : '0;

  always_ff @(posedge clk_i) begin
    if (!(has_g_digit || state_q == StDrawF)) values_q <= '0;
    else if (joins) values_q <= values_q + 1'b1;
    completes_q <= has_g_digit && values_q[1:0] == '1;

    write_o.valid <= joins;
    write_o.item  <= is_g_o ? '0 : ItemOfF;
    write_o.index <= values_q[10:2];
    for (int i = 0; i < 4; i++) begin
      if (joins && values_q[1:0] == 2'(i)) write_o.quad[i] <= value;
      else if (values_q[1:0] == 0) write_o.quad[i] <= '0;
    end
  end

  // ---- The divider takes a bit of w as it is written, and gives a plane of h. ----

  logic [3:0] dividend_q, quotient;
  logic turns_q, divides, divided;

  always_ff @(posedge clk_i) begin
    turns_q <= completes_q || (w_valid_i && state_q == StLift) || state_q == StDivide;
    for (int i = 0; i < 4; i++) begin
      dividend_q[i] <= (completes_q && write_o.quad[i][0]) ||
          (state_q == StLift && (w_i[i] & bit_q) != 0);
      plane_o[i] <= divides && quotient[i] ? weight_q : '0;
    end
    plane_valid_o <= divides;
    plane_last_o  <= divided;
  end

  pqa_ntru_delay #(
      .Width (2),
      .Cycles(3)
  ) u_plane (
      .clk_i,
      .data_i({state_q == StDivide, state_q == StDivide && ends_q}),
      .data_o({divides, divided})
  );

  pqa_ntru_binary_divider u_divider (
      .clk_i,
      .set_i,
      .rest_i    (state_q == StIdle),
      .bit_i     (in_f != is_constant),
      .step_i    (steps),
      .singular_o(singular),
      .forget_i  (lift_o),
      .turn_i    (turns_q),
      .dividend_i(dividend_q),
      .quotient_o(quotient)
  );

  pqa_assert the_divider_has_all_of_w_before_it_divides (
      .clk_i,
      .rst_i  (clear),
      .holds_i(state_q != StDivide || !(completes_q || w_valid_i || steps))
  );

endmodule
