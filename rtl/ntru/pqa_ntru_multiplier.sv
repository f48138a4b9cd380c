// Multiplies one of the array's operands, x, by a ternary polynomial, in one pass for each sign.
//
// A pass gives y[k] = the sum of x[(k - p) mod N] over that sign's positions p, in order of k. So
// the first pass needs only half of the list, and the second pass's output can be hashed as it
// comes. A pass takes ceil(N / 32) * ceil(weight / 8) cycles. Positions steer only addresses and
// multiplexers.
module pqa_ntru_multiplier
  import pqa_ntru_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input quad_t          fill_i,
    input logic           shift_i,
    input operand_write_t write_i,

    // All but the first two are steady from the cycle after start_i.
    input logic  start_i,         // the operand and the positions of +1 are there
    input logic  may_subtract_i,  // and so are those of -1
    input set_t  set_i,
    input logic  takes_h_i,       // as its operand
    input logic  takes_f_i,       // the loaded one, as its list. Or else the item's
    input item_t item_i,
    input logic  spends_list_i,   // erase it

    output logic          list_read_o,
    output logic          list_erase_o,
    output list_address_t list_address_o,
    input  positions_t    group_i,

    output quad_t sum_o,
    output tag_t  tag_o,
    output logic  minus_o
);

  // An operand's last word is never filled, so it stays as a wipe left it.
  localparam position_t ZeroWindow = '1;
  localparam int unsigned ArrayLatency = 8;

  typedef enum logic [1:0] {
    StIdle,
    StWait,
    StPass
  } state_e;

  state_e state_d, state_q;
  logic [5:0] window_q, window;
  logic [3:0] group_q;
  logic clear, minus_q, passing, last_group, last_window, pass_ends;
  set_t set;

  pqa_ntru_copy #(2) u_mode (.clk_i, .data_i({set_i, clear_i}), .data_o({set, clear}));

  assign passing = state_q == StPass;
  assign last_group = group_q == 4'(set ? Weight[1] / Lanes : Weight[0] / Lanes);
  assign last_window = window_q == 6'(degree(set) / position_t'(Window));
  assign pass_ends = last_group && last_window;

  assign list_read_o = passing;
  assign list_erase_o = passing && last_window && spends_list_i;
  assign list_address_o = '{takes_f_i, takes_f_i ? '0 : item_i, minus_q, group_q};

  always_comb begin
    state_d = state_q;
    unique case (state_q)
      StIdle:  if (start_i) state_d = StPass;
      StWait:  if (may_subtract_i) state_d = StPass;
      StPass:  if (pass_ends) state_d = minus_q ? StIdle : StWait;
      default: state_d = StIdle;
    endcase
    if (clear) state_d = StIdle;
  end

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    minus_q <= state_q != StIdle && (minus_q || pass_ends);
    group_q <= passing && !last_group ? group_q + 1'b1 : '0;
    if (!passing) window_q <= '0;
    else if (last_group) window_q <= window_q + 1'b1;
  end

  // Each lane's window starts at (k - p) mod N. The last group has no position for the last lane.
  logic [Lanes-1:0][$bits(position_t):0] differences_q;
  positions_t starts_q;
  logic more, last, more_q, last_q, closed;

  pqa_ntru_delay #(
      .Width ($bits(window)),
      .Cycles(ReadLatency)
  ) u_window (.clk_i, .data_i(window_q), .data_o(window));

  pqa_ntru_delay #(
      .Width (2),
      .Cycles(ReadLatency + 1)
  ) u_control (
      .clk_i,
      .data_i({passing && !last_group, passing && last_group}),
      .data_o({more, last})
  );

  always_ff @(posedge clk_i) begin
    more_q <= more;
    last_q <= last;
    for (int l = 0; l < Lanes; l++) begin
      differences_q[l] <= {1'b0, window, 5'b0} - {1'b0, group_i[l]};
      starts_q[l] <= differences_q[l][10:0] + (differences_q[l][11] ? degree(set) : '0);
    end
    if (last) starts_q[Lanes-1] <= ZeroWindow;
  end

  quad_t sum;

  pqa_ntru_array u_array (
      .clk_i,
      .fill_i,
      .shift_i,
      .write_i,
      .of_key_i(takes_h_i),
      .starts_i(starts_q),
      .more_i  (more_q),
      .last_i  (last_q),
      .sum_o   (sum)
  );

  pqa_ntru_delay #(.Cycles(ArrayLatency - 1)) u_closed (.clk_i, .data_i(last_q), .data_o(closed));

  // The last window may hold a quad beyond the polynomial, which is dropped.
  logic [Columns-1:0] leaving_q;
  index_t index_q;
  logic leaves_minus_q, is_last;

  assign is_last = leaving_q[0] && index_q == last_quad(set);

  always_ff @(posedge clk_i) begin
    leaving_q <= closed ? '1 : is_last ? '0 : leaving_q >> 1;
    if (clear || is_last) index_q <= '0;
    else if (leaving_q[0]) index_q <= index_q + 1'b1;
    leaves_minus_q <= !clear && (leaves_minus_q ^ is_last);

    sum_o <= sum;
    tag_o <= '{valid: leaving_q[0], last: is_last, index: index_q};
    minus_o <= leaves_minus_q;
  end

  pqa_assert starts_only_when_idle (.clk_i, .rst_i(clear), .holds_i(!start_i || state_q == StIdle));

  pqa_assert a_window_has_left_before_the_next (
      .clk_i,
      .rst_i  (clear),
      .holds_i(!closed || leaving_q >> 1 == 0)
  );

endmodule
