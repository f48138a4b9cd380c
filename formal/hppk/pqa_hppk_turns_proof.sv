// Of the requests that share a unit, only the oldest that has not passed its turn may use it, and
// that one may. Requests start in the order of the slots, and are otherwise free.
module pqa_hppk_turns_proof
  import pqa_isa_pkg::*;
  import pqa_engine_pkg::*;
(
    input logic clk_i, rst_i, starts_i,
    input turns_t [$bits(slots_t)-1:0] passes_i
);

  localparam int unsigned Slots = $bits(slots_t);

  logic booted;
  logic [$clog2(Slots)-1:0] next_q;
  report_t [Engines-1:0] reports;
  turns_t [Engines-1:0][Threads-1:0] blocked;

  pqa_boot_checker u_boot (
      .*,
      .booted_o(booted)
  );

  pqa_hppk_turns u_dut (
      .clk_i,
      .flush_i  (rst_i),
      .start_i  (slots_t'(starts_i) << next_q),
      .reports_i(reports),
      .blocked_o(blocked)
  );

  always_comb begin
    reports = '0;
    for (int s = 0; s < Slots; s++) reports[s%Engines].passed[s/Engines] = passes_i[s];
  end

  always_ff @(posedge clk_i) next_q <= rst_i ? '0 : next_q + starts_i;

  for (genvar turn = 1; turn <= $bits(turns_t); turn++) begin : gen_turn
    localparam int unsigned Distance = 1 << turn - 1;

    logic [Slots-1:0] owing_q, passed_q;  // it has started, and has not passed; it just has

    for (genvar s = 0; s < Slots; s++) begin : gen_slot
      localparam int unsigned Before = (s + Slots - Distance) % Slots;

      logic starts, is_blocked, is_oldest, older_owes;

      function automatic logic [$clog2(Slots)-1:0] age(int slot);
        return $clog2(Slots)'(int'(next_q) - 1 - slot);
      endfunction

      assign starts = starts_i && next_q == s;
      assign is_blocked = blocked[s%Engines][s/Engines][turn];
      assign is_oldest = age(Before) < age(s);

      always_comb begin
        older_owes = 1'b0;
        for (int other = s % Distance; other < Slots; other += Distance) begin
          older_owes |= owing_q[other] && age(other) > age(s);
        end
      end

      always_ff @(posedge clk_i) begin
        owing_q[s]  <= !rst_i && (starts || (owing_q[s] && !passes_i[s][turn]));
        passed_q[s] <= passes_i[s][turn];
      end

      always_comb begin
        passes_its_own_turn : assume (!passes_i[s][turn] || (owing_q[s] && !is_blocked));
        starts_in_a_free_slot : assume (!(starts && (owing_q[s] || passed_q[s])));
        if (booted) begin
          assert (owing_q[s] == u_dut.gen_turn[turn].pending_q[s/Engines][s%Engines]);
          passes_in_order : assert (is_oldest || !owing_q[Before] || owing_q[s]);
          waits_for_every_older_request : assert (!(owing_q[s] && older_owes) || is_blocked);
          waits_for_nothing_else :
          assert (!(owing_q[s] && is_blocked) || older_owes || passed_q[Before]);
        end
      end
    end

    always_comb all_slots_wait : cover (booted && owing_q == '1);
  end

endmodule
