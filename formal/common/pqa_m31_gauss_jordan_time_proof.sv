// pqa_m31_gauss_jordan at full size, for any shape of system and any turns. The array is outside and each copy's
// selections are free, so the two may have any matrices, ranks and pivots. The inverter, the
// multiplier and the tables are cut out too: they have no handshake, and may give anything.
//
// They are busy, give values and order the array in the same cycles. The orders differ only in their
// data, and in the lane and the address of a pivot. The array never stalls, so those cost no time.
module pqa_m31_gauss_jordan_time_proof
  import pqa_m31_pkg::*;
#(
    parameter bit Willing = 1'b0  // for the cover only
) (
    input logic clk_i, clear_i, start_i, answer_i, denied_i,
    input system_t system_i,
    input column_t row_i,
    input selection_t [1:0] selection_i
);

  typedef struct packed {
    logic busy, wants, value_valid;
    array_op_t op;
  } shown_t;

  // The schedule, and the work that is on its way through the pipeline.
  localparam int Entry = IssueDelay - MultiplierLatency, Ages = IssueDelay + SelectionDelay;

  // Yosys cannot follow a hierarchical name to an enum's value. A wrong copy would fail the proof.
  localparam int AwaitPlace = 2, AwaitInverse = 4;

  typedef struct packed {
    system_t system;
    logic [2:0] state;
    column_t first, next_first, last, column, unknown;
    chunk_t chunk;
    logic [5:0] waited;
    logic patch, opens, searches, bank;
    pass_token_t [Ages:1] tokens;
    logic searched, started;
    shelf_t shelf;
    cell_t place;
  } control_t;

  shown_t [1:0] shown;
  control_t [1:0] control;
  logic booted, inverted_q, answered_q, settled_q;

  pqa_boot_checker u_boot (.clk_i, .rst_i(clear_i), .booted_o(booted));

  if (Willing) begin : g_willing
    // The smallest system that needs an inverse: one equation, and its right-hand side.
    pqa_single_run_checker u_run (.*, .booted_i(booted));
    always_comb one_equation : assume (system_i == system_t'{rows: 1, last_column: 1, goal: GoalSolutions, default: '0});
    always_comb asks_at_once : assume (!denied_i && answer_i == (inverted_q && !shown[0].busy));
  end

  for (genvar i = 0; i < 2; i++) begin : g_copy
    array_op_t op;
    pass_token_t [Ages:1] tokens;
    logic busy, wants, value_valid;

    pqa_m31_gauss_jordan u_dut (
        .*, .selection_i(selection_i[i]), .busy_o(busy), .wants_o(wants),
        .value_valid_o(value_valid), .op_o(op), .rank_o(), .value_o(), .candidates_o()
    );

    always_comb begin
      shown[i] = '{busy: busy, wants: wants, value_valid: value_valid, op: op};
      {shown[i].op.shared, shown[i].op.side, shown[i].op.lanes} = '0;
      if (op.store_side) shown[i].op.store_address = '0;
      if (!op.everywhere) shown[i].op.z_cell = '0;
      // One cycle of clear_i leaves the operation that was being issued.
      if (!settled_q) shown[i].op = '0;

      control[i] = '0;
      control[i].system = u_dut.system_q;
      control[i].state = 3'(u_dut.u_counter.state_q);
      control[i].patch = u_dut.u_counter.patch_q;
      if (busy) begin
        control[i].first = u_dut.u_counter.first_q;
        control[i].last = u_dut.u_counter.final_q;
        control[i].column = u_dut.u_counter.column_q;
        control[i].unknown = u_dut.u_counter.unknown_q;
        control[i].chunk = u_dut.u_counter.chunk_q;
        control[i].waited = u_dut.u_counter.waited_q;
        control[i].opens = u_dut.u_counter.opens_q;
        control[i].searches = u_dut.u_counter.searches_q;
        control[i].bank = u_dut.u_counter.bank_q;
      end
      if (control[i].state inside {[AwaitPlace : AwaitInverse]}) begin
        control[i].next_first = u_dut.u_counter.next_first_q;
      end
      tokens[1] = u_dut.token;
      for (int age = 2; age <= Ages; age++) tokens[age] = u_dut.token_q[age];
      for (int age = 1; age <= Ages; age++) begin
        control[i].tokens[age] = tokens[age];
        if (tokens[age].read) control[i].tokens[age].column = '0;
      end
      control[i].searched = u_dut.searched_q;
      control[i].started = u_dut.started_q;
      if (tokens[IssueDelay-2].update) control[i].shelf = u_dut.shelf_q;
      if (tokens[IssueDelay-1].update) control[i].place = u_dut.cell_q;
    end

    for (genvar age = 1; age <= Ages; age++) begin : g_age
      always_comb if (booted) reads_alone : assert (!(tokens[age].read && tokens[age].update));
      if (age > Entry) begin : g_place
        always_comb if (booted) only_reads_have_places : assert (tokens[age].read || u_dut.place_q[age] == '0);
      end
    end
  end

  always_comb begin
    if (booted) begin
      same_control : assert (control[0] == control[1]);
      wants_only_when_busy : assert (shown[0].busy || !(shown[0].wants || control[0].patch));
    end
  end

  always_ff @(posedge clk_i) begin
    settled_q <= booted;
    inverted_q <= !clear_i && (inverted_q || g_copy[0].u_dut.token.rescale);
    answered_q <= !clear_i && (answered_q || shown[0].value_valid);
  end

  pqa_twin_checker #($bits(shown_t)) u_twins (
      .clk_i, .enable_i(booted), .clear_i, .shown_i(shown),
      .secrets_differ_i(g_copy[0].u_dut.landed.search && selection_i[0].found != selection_i[1].found),
      .ends_i(inverted_q && answered_q && !shown[0].busy)
  );

endmodule
