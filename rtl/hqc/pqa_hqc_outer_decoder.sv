// The Reed-Solomon decoder: takes a word of n1 bytes, the first first, corrects up to t of them,
// and gives the k bytes of the message, the last first. With more errors the message means nothing.
//
// Horner's rule on bytes in rising order sees byte i at the point X = alpha^(i - n1 + 1). The
// syndromes go to the key equation from the last to the first, which makes those points themselves
// the locator's roots. So the search starts at 1 with the last byte, and ends with the message.
//
// Every phase has a fixed length. All values are secret, and the last phase erases them.
module pqa_hqc_outer_decoder
  import pqa_hqc_pkg::*;
  import pqa_hqc_field_pkg::*;
(
    input logic   clk_i,
    input logic   clear_i,
    input set_t   set_i,
    input sweep_t sweep_i,

    input  logic start_i,
    output logic idle_o,

    input logic     valid_i,  // at any pace, from the second cycle after the start
    input element_t byte_i,

    output logic     valid_o,
    output logic     last_o,
    output element_t byte_o
);

  localparam int unsigned Split = Correctable[Sets-1];
  localparam int unsigned MostBytes = MessageBytes[Sets-1];
  localparam int unsigned EvaluatorLatency = 2;
  localparam int unsigned ReadLatency = 3;
  localparam int unsigned ForneyLatency = 3;
  localparam set_table_t CodeBytes = set_table(
      ParityBytes[0] + MessageBytes[0],
      ParityBytes[1] + MessageBytes[1],
      ParityBytes[2] + MessageBytes[2]
  );

  typedef enum logic [3:0] {
    StIdle,
    StCollect,
    StLoad,       // the syndromes, and then the one at index 3t
    StSettle,
    StSolve,
    StLocator,    // from the key equation to the evaluator, the highest coefficient first
    StEvaluator,
    StSearch,
    StDrain,
    StErase
  } state_e;

  logic clear;
  set_t set;

  pqa_hqc_relay u_relay (.clk_i, .clear_i, .set_i, .clear_o(clear), .set_o(set));

  // A phase lasts until count_q, which falls in each cycle of work, has been zero.
  state_e state_d, state_q;
  logic [6:0] count_q, next_count;
  logic at_zero_q, advances, solving;

  always_comb begin
    state_d = StIdle;
    next_count = '0;
    advances = 1'b1;
    unique case (state_q)
      StIdle: begin
        advances = start_i;
        state_d = StCollect;
        next_count = 7'(for_set(set, CodeBytes, -1));
      end
      StCollect: begin
        advances = valid_i;
        state_d = StLoad;
        next_count = 7'(for_set(set, ParityBytes));
      end
      StLoad: begin
        state_d = StSettle;
        next_count = 7'(EvaluatorLatency + 2);
      end
      StSettle: begin
        state_d = StSolve;
        next_count = 7'd1;
      end
      StSolve: begin
        advances = !solving;
        state_d = StLocator;
        next_count = 7'(for_set(set, Correctable));
      end
      StLocator: begin
        state_d = StEvaluator;
        next_count = 7'(for_set(set, Correctable, -1));
      end
      StEvaluator: begin
        state_d = StSearch;
        next_count = 7'(for_set(set, MessageBytes, -1));
      end
      StSearch: begin
        state_d = StDrain;
        next_count = 7'(ReadLatency + EvaluatorLatency + ForneyLatency);
      end
      StDrain: begin
        state_d = StErase;
        next_count = 7'(MostBytes - 1);
      end
      default: ;
    endcase
  end

  always_ff @(posedge clk_i) begin
    if (clear) begin
      state_q <= StIdle;
      count_q <= '0;
      at_zero_q <= 1'b1;
    end else if (advances) begin
      if (at_zero_q) state_q <= state_d;
      count_q <= at_zero_q ? next_count : count_q - 1'b1;
      at_zero_q <= count_q == 7'd1 || (at_zero_q && state_q == StErase);
    end
  end

  assign idle_o = state_q == StIdle;

  // The phases again, as late as the data that they steer.
  logic loads, loads_one, takes_locator, takes_evaluator, searches, has_sums, reads_byte;
  logic corrects_q;

  pqa_hqc_delay #(
      .Width (2),
      .Cycles(EvaluatorLatency)
  ) u_loads (
      .clk_i,
      .clear_i(clear),
      .data_i ({state_q == StLoad, at_zero_q}),
      .data_o ({loads, loads_one})
  );

  pqa_hqc_delay #(
      .Width (3),
      .Cycles(ReadLatency)
  ) u_takes (
      .clk_i,
      .clear_i(clear),
      .data_i ({state_q == StLocator, state_q == StEvaluator, state_q == StSearch}),
      .data_o ({takes_locator, takes_evaluator, searches})
  );

  pqa_hqc_delay #(
      .Cycles(EvaluatorLatency)
  ) u_has_sums (
      .clk_i,
      .clear_i(clear),
      .data_i (searches),
      .data_o (has_sums)
  );

  pqa_hqc_delay #(
      .Cycles(ForneyLatency - 1)
  ) u_reads_byte (
      .clk_i,
      .clear_i(clear),
      .data_i (has_sums),
      .data_o (reads_byte)
  );

  element_t syndrome, delta, evaluator_sum, even_sum, odd_sum, error, entering;
  logic [6:0] index_q, index;
  logic [4:0] address;
  logic collects, erases, unused_sweep;

  assign collects = state_q == StCollect && valid_i;
  assign erases = state_q == StErase || sweep_i.active;
  assign address = sweep_i.active ? sweep_i.address[4:0] : count_q[4:0];
  assign unused_sweep = ^sweep_i.address;

  always_comb begin
    entering = collects ? byte_i : '0;
    if (takes_locator || takes_evaluator) entering = delta;

    index = index_q;
    if (loads && loads_one) index = 7'(for_set(set, times(Correctable, 3)));
    if (erases) index = {address[3:0], 3'b0};
  end

  // It rises through the syndromes, and then falls from 2t through the solution.
  always_ff @(posedge clk_i) begin
    if (idle_o) index_q <= '0;
    else if (loads && !loads_one) index_q <= index_q + 1'b1;
    else if (state_q inside {StLocator, StEvaluator}) index_q <= index_q - 1'b1;
  end

  pqa_hqc_evaluator #(
      .Split(Split)
  ) u_evaluator (
      .clk_i,
      .set_i        (set),
      .zero_i       (state_q inside {StIdle, StSolve, StErase}),
      .step_i       (collects || searches),
      .shift_lower_i(state_q == StLoad || takes_evaluator),
      .shift_upper_i(state_q == StLoad || takes_locator),
      .byte_i       (entering),
      .syndrome_o   (syndrome),
      .lower_sum_o  (evaluator_sum),
      .even_sum_o   (even_sum),
      .odd_sum_o    (odd_sum)
  );

  pqa_hqc_key_equation u_key_equation (
      .clk_i,
      .clear_i(clear),
      .set_i  (set),
      .load_i (loads),
      .erase_i(erases),
      .index_i(index),
      .value_i(loads_one ? 8'h01 : syndrome),
      .start_i(state_q == StSettle && at_zero_q),
      .busy_o (solving),
      .delta_o(delta)
  );

  pqa_hqc_forney #(
      .Split(Split)
  ) u_forney (
      .clk_i,
      .valid_i    (has_sums),
      .evaluator_i(evaluator_sum),
      .even_i     (even_sum),
      .odd_i      (odd_sum),
      .error_o    (error)
  );

  // The last bytes of the word as they came, the very last at address 0.
  (* ram_style = "distributed" *) element_t received_q[MostBytes];
  element_t received_byte_q;
  logic [4:0] read_address_q;

  always_ff @(posedge clk_i) begin
    if (collects || erases) received_q[address] <= erases ? '0 : byte_i;
  end

  always_ff @(posedge clk_i) begin
    read_address_q <= reads_byte ? read_address_q + 1'b1 : '0;
    received_byte_q <= received_q[read_address_q];
    corrects_q <= reads_byte && !clear;

    valid_o <= corrects_q && !clear;
    last_o <= corrects_q && !reads_byte && !clear;
    byte_o <= corrects_q ? received_byte_q ^ error : '0;
  end

  pqa_assert u_bytes_come_only_while_collecting (
      .clk_i,
      .rst_i  (clear_i),
      .holds_i(!valid_i || state_q == StCollect)
  );

endmodule
