// Runs the public key past the array, a word of four coefficients a cycle, for 16 items at once.
//
// That is 64 terms a cycle from 32 multipliers, by Winograd's identity for an inner product. With k
// and k' the coefficients of monomials u and u' in one row,
//
//   k u + k' u' = (k + u') (k' + u) - k k' - u u'.
//
// In turn j, lane 2i + e adds the first product for item i and row 2j + e to its work word j.
// pqa_smes_corrections sums the other two, which depend only on the row or only on the item.
//
// The loop unit puts monomial t in held word t mod 4, once that slot is free. It makes a round's
// two in 2 * MaxBatch cycles and a latency, which is at most a round. So it is always ahead. A
// round never pauses, so its slots are freed Early cycles before its end, which hides part of the
// latency.
module pqa_smes_key_streamer
  import pqa_m31_pkg::*;
  import pqa_smes_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input  logic [6:0] n_i,
    input  logic       start_i,
    output logic       busy_o,
    output logic       bad_o,    // a coefficient is not below q. It comes before busy_o falls

    input  logic [3:0][31:0] word_i,
    input  logic             word_last_i,
    input  logic             word_valid_i,
    output logic             word_ready_o,

    output logic slot_free_o,
    input  logic slot_claimed_i,

    output array_op_t op_o,

    input logic     sweep_i,
    input address_t sweep_address_i  // zeroed while sweep_i is high
);

  localparam int unsigned Slots = 4, BufferLatency = 3, Early = 8;

  if (2 * MaxBatch + ScalarDelay + FactorDistance > SmallestRing ** 2) begin : g_slow_monomials
    $error("The loop unit would not make two monomials within a round");
  end

  turn_t turn_q, turn, delayed_q[1:BufferLatency];
  round_t complete, begun_q, waiting;
  logic [2:0] claimed_q;
  logic ended, room_q, has_round_q, has_last_round_q, ends_round_q, frees_q;
  element_t [1:0][1:0] banks;

  assign turn = delayed_q[BufferLatency];
  assign waiting = complete - begun_q;
  assign slot_free_o = !claimed_q[$clog2(Slots)];  // no more than Slots are claimed

  pqa_smes_key_buffer u_buffer (
      .room_i    (room_q),
      .complete_o(complete),
      .ended_o   (ended),
      .turn_i    (turn_q),
      .banks_o   (banks),
      .*
  );

  // The flags are stale for a cycle after a round begins, when no other can.
  always_ff @(posedge clk_i) begin
    room_q <= waiting < 2;
    has_round_q <= waiting != 0;
    has_last_round_q <= waiting == 1 && ended;
    ends_round_q <= turn_q.valid && turn_q.index == n_i - 7'd2;
    frees_q <= turn_q.valid && turn_q.index == n_i - 7'(2 + Early);
    claimed_q <= claimed_q + 3'(slot_claimed_i) - {1'b0, frees_q, 1'b0};

    turn_q.index <= turn_q.index + 1'b1;
    if (ends_round_q || !turn_q.valid) begin
      turn_q <= '0;
      if (has_round_q) begin
        turn_q  <= '{valid: 1'b1, is_last_round: has_last_round_q, round: begun_q, index: '0};
        begun_q <= begun_q + 1'b1;
      end
    end

    delayed_q[1] <= turn_q;
    for (int age = 2; age <= BufferLatency; age++) delayed_q[age] <= delayed_q[age-1];
    if (turn.is_last_round && !delayed_q[BufferLatency-1].valid) busy_o <= 1'b0;

    if (start_i || clear_i) begin
      {turn_q, begun_q, claimed_q, has_round_q, ends_round_q, frees_q} <= '0;
      busy_o <= !clear_i;
    end
  end

  // Lane e holds the monomial of bank e, and adds it to the other bank's coefficient.
  always_comb begin
    op_o = '0;
    for (int e = 0; e < 2; e++) begin
      automatic logic is_second = turn.index[0] != 1'(e);

      op_o.shared[e] = banks[e][e];
      op_o.addend[e] = banks[1-e][e];
      if (turn.valid) op_o.held_address[e] = held_address_t'({turn.round[0], is_second});
      if (turn.is_last_round && is_second) op_o.held_address[e] = HeldZero;
    end
    if (turn.valid) begin
      {op_o.crosses, op_o.from_held, op_o.add_work, op_o.write_work, op_o.everywhere} = '1;
    end
    op_o.z_cell = cell_t'(turn.index);
    op_o.target = cell_t'(turn.index);
  end

  pqa_assert the_buffer_never_overflows (
      .clk_i,
      .rst_i  (clear_i),
      .holds_i(waiting != '1)
  );
  pqa_assert a_round_ends_after_its_monomials (
      .clk_i,
      .rst_i  (clear_i),
      .holds_i(!frees_q || turn_q.is_last_round || claimed_q >= 2)
  );

endmodule
