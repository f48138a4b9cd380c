// SHAKE256, for every hash but the matrix's. A block takes 24 cycles, in or out.
//
// A message's output runs on until stop_i, which zeroes the state and drops the rest. The next
// message's first block gathers meanwhile. All of it may be secret, and none of it stays: 16 cycles
// after the last stop, the unit is zero.
module pqa_mldsa_hash
  import pqa_keccak_pkg::*;
  import pqa_sponge_pkg::*;
  import pqa_mldsa_pkg::*;
  import pqa_mldsa_control_pkg::*;
(
    input logic clk_i,
    input logic halt_i,
    input logic park_i,

    // verilator lint_off UNUSEDSIGNAL
    input  bus_t bus_i,
    // verilator lint_on UNUSEDSIGNAL
    output logic room_o,  // for the words that the mover has under way, and one more

    output word_t word_o,
    output logic  valid_o,
    input  logic  ready_i,
    input  logic  stop_i    // after some output. No word of it is offered three cycles later
);

  localparam int unsigned BlockWords = 17;

  logic halt_q, park_q, stop_q, flush_q;

  (* keep *)
  always_ff @(posedge clk_i) begin
    halt_q  <= halt_i;
    park_q  <= park_i;
    stop_q  <= stop_i || halt_i;
    flush_q <= stop_i || park_i;
  end

  // ---- In ----

  word_t arriving_q, waiting;
  word_t [BlockWords-1:0] block;
  logic [4:0] in_level;
  logic arrives_q, arriving_last_q, waiting_last, waits, buffer_ready, full, is_final, adds;

  always_ff @(posedge clk_i) begin
    arrives_q <= bus_i.to_hash;
    arriving_last_q <= bus_i.last;
    arriving_q <= bus_i.data;
    room_o <= in_level < 8;
  end

  pqa_fifo #(
      .Width(1 + $bits(word_t))
  ) u_input (
      .clk_i,
      .rst_i  (park_q),
      .clear_i(1'b0),
      .push_i (arrives_q),
      .data_i ({arriving_last_q, arriving_q}),
      .level_o(in_level),
      .data_o ({waiting_last, waiting}),
      .valid_o(waits),
      .ready_i(buffer_ready)
  );

  pqa_mldsa_hash_buffer #(
      .BlockWords(BlockWords)
  ) u_buffer (
      .clk_i,
      .halt_i (halt_q),
      .word_i (waiting),
      .last_i (waiting_last),
      .valid_i(waits),
      .ready_o(buffer_ready),
      .full_o (full),
      .final_o(is_final),
      .take_i (adds),
      .block_o(block)
  );

  // ---- The sponge ----

  // One-hot. Idle has a zero state; LastRound waits for the next block, if the message has one; and
  // Permuted waits until the output register is free.
  logic idle_q, rounds_q, last_round_q, permuted_q;
  sponge_order_t order_q;
  logic [4:0] round_q;
  logic [BlockWords-1:1] unsent_q;  // a thermometer of the output register's words
  logic squeezes_q, out_room_q, copies, shifts, ends_rounds;

  assign adds = full && (idle_q || (last_round_q && !squeezes_q));
  assign copies = permuted_q && !unsent_q[1] && out_room_q;
  assign shifts = unsent_q[1] && out_room_q;
  assign ends_rounds = rounds_q && round_q == LastRound - 1;

  always_ff @(posedge clk_i) begin
    idle_q <= idle_q && !full;
    rounds_q <= adds || copies || (rounds_q && !ends_rounds);
    last_round_q <= ends_rounds || (last_round_q && !squeezes_q && !full);
    permuted_q <= (last_round_q && squeezes_q) || (permuted_q && !copies);
    if (adds) squeezes_q <= is_final;

    if (rounds_q || copies) round_q <= round_q + 1'b1;
    else if (adds || squeezes_q) round_q <= '0;
    if (copies) unsent_q <= '1;
    else if (shifts) unsent_q <= unsent_q >> 1;

    order_q.zero <= stop_q;
    order_q.step <= adds || copies || rounds_q || (last_round_q && squeezes_q);
    order_q.index <= idle_q ? LoadIndex : round_q;
    order_q.add <= adds;
    // Copying the zero state wipes the output register.
    order_q.copy <= copies || idle_q;
    order_q.shift <= shifts;

    if (stop_q) begin
      idle_q <= 1'b1;
      {rounds_q, last_round_q, permuted_q, squeezes_q, round_q, unsent_q} <= '0;
    end
  end

  word_t word, word_q;

  pqa_sponge #(
      .OutputLanes(BlockWords)
  ) u_sponge (
      .clk_i,
      .order_i(order_q),
      .block_i({{(RateLanes - BlockWords) * 64{1'b0}}, block}),
      .word_o (word)
  );

  // ---- Out ----

  logic [OrderLatency+1:0] leaving_q;  // by the age of a word's order
  logic [4:0] out_level;

  always_ff @(posedge clk_i) begin
    leaving_q <= stop_q ? '0 : {leaving_q[OrderLatency:0], copies || shifts};
    word_q <= word;
    out_room_q <= out_level < 8;
  end

  pqa_fifo u_output (
      .clk_i,
      .rst_i  (flush_q),
      .clear_i(1'b0),
      .push_i (leaving_q[OrderLatency+1]),
      .data_i (word_q),
      .level_o(out_level),
      .data_o (word_o),
      .valid_o,
      .ready_i
  );

  pqa_assert u_input_fits (
      .clk_i,
      .rst_i  (halt_q),
      .holds_i(!arrives_q || in_level < 16)
  );

  pqa_assert u_stops_only_a_squeeze (
      .clk_i,
      .rst_i  (halt_q),
      .holds_i(!stop_q || squeezes_q)
  );

endmodule
