// 32 multiply-accumulate lanes over GF(2^31 - 1), which take one array_op_t every cycle.
//
// Each lane has a key memory (1,024 pairs), a work memory (512 words) and 16 held words. Nothing
// stalls and nothing is reset: the owner wipes the memories by writing zeros. Counting the cycle
// in which an operation is on op_i as 0, and with a multiplier latency of 4:
//
//   1 key read   2 held read   3 x and y chosen   4 add their terms   5-8 multiply   6-7 z read
//   9 add, candidates_i   10 fold, zero test   11 every write   11-13 select   14 selection_o
module pqa_m31_array
  import pqa_m31_pkg::*;
#(
    parameter bit HlsMultiplier = 1'b0
) (
    input logic clk_i,
    input logic wiping_i,  // only silences the assertions

    input array_op_t            op_i,
    // One-hot: bit r makes rings of SmallestRing + r lanes, from lane 0. Set it before rotating.
    input logic [RingSizes-1:0] ring_i,
    // More lanes to select from, for the operation of CandidateDelay cycles ago. They come late so
    // that they may depend on a selection that had not appeared when that operation began.
    input lanes_t               candidates_i,

    output selection_t selection_o,
    output logic       reported_o    // selection_o answers an operation with `report`
);

  localparam int unsigned Add = CandidateDelay;

  // op_q[a] is the operation of age a. Synthesis drops each field after its last use.
  // verilator lint_off UNUSEDSIGNAL
  array_op_t op_q[1:SelectionDelay];
  // verilator lint_on UNUSEDSIGNAL
  logic [RingSizes-1:0] ring_q;

  always_ff @(posedge clk_i) begin
    op_q[1] <= op_i;
    for (int age = 2; age <= SelectionDelay; age++) op_q[age] <= op_q[age-1];
    ring_q <= ring_i;
  end

  assign reported_o = op_q[SelectionDelay].report;

  // The lanes fill the chip, so what they all need crosses it in two cycles: each group of lanes
  // has its own copy of the last register.
  localparam int unsigned Groups = 4;

  // Neighbours on the chip: in flow/floorplan.py the controller lies between lanes 14 and 15.
  function automatic int unsigned group_of(int unsigned lane);
    return lane == 15 ? 2 : lane / (Lanes / Groups);
  endfunction

  typedef struct packed {
    logic [9:0] key_read, key_write;
    logic [8:0] work_read, work_write;
    element_t [SharedWords-1:0] shared, addend;
    element_t side;
    lane_control_t control;  // as far as it is the same for all
    held_address_t [SharedWords-1:0] held_address;
    // For each lane to combine with its bit.
    logic capture, store_side, report, everywhere, write_work;
    logic [1:0] write_key;
  } broadcast_t;

  // A memory's read port serves operations of two ages.
  cell_t late_key_q;
  logic [8:0] work_read_q;
  logic has_x_q, has_y_q, has_z_q, bypass_q, store_result_q;
  logic [1:0] write_key_q;

  always_ff @(posedge clk_i) begin
    late_key_q <= op_q[Add-5].add_key ? op_q[Add-5].z_cell : '0;
    work_read_q <= 9'(op_q[Add-3].peek ? op_q[Add-3].z_cell.word : op_q[Add-4].z_cell.word);
    has_x_q <= op_i.from_key || op_i.rotate || op_i.crosses;
    has_y_q <= op_i.from_pair || op_i.from_held;
    has_z_q <= op_q[Add-3].peek || op_q[Add-4].add_work || op_q[Add-4].add_key;
    bypass_q <= op_q[Add-2].peek || op_q[Add-2].blank;
    store_result_q <= !(op_q[Add-1].store_side || op_q[Add-1].write_pair);
    for (int half = 0; half < 2; half++) begin
      write_key_q[half] <= op_q[Add-2].write_pair ||
          (op_q[Add-2].write_key && op_q[Add-2].target.half == 1'(half));
    end
  end

  broadcast_t broadcast;

  assign broadcast = '{
          key_read: op_i.x_cell.word | late_key_q.word,
          key_write: op_q[Add+1].target.word,
          work_read: work_read_q,
          work_write: 9'(op_q[Add+1].target.word),
          shared: op_q[3].shared,
          addend: op_q[3].addend,
          side: op_q[Add+1].side,
          control: '{
              key_half: op_i.x_cell.half || late_key_q.half,
              has_x: has_x_q,
              rotate: op_q[1].rotate,
              crosses: op_q[1].crosses,
              has_y: has_y_q,
              from_pair: op_q[1].from_pair,
              has_z: has_z_q,
              add_key: op_q[Add-3].add_key,
              add_previous: op_q[Add-2].add_previous,
              bypass: bypass_q,
              nonzero_only: op_q[Add-1].nonzero_only,
              store_result: store_result_q,
              store_address: op_q[Add].store_address,
              default: '0
          },
          held_address: op_i.held_address,
          capture: op_q[Add-1].capture,
          store_side: op_q[Add-1].store_side,
          report: op_q[Add-2].report,
          everywhere: op_q[Add-1].everywhere,
          write_work: op_q[Add-1].write_work,
          write_key: write_key_q
      };

  for (genvar g = 0; g < Groups; g++) begin : g_group
    broadcast_t copy_q;

    (* keep *) always_ff @(posedge clk_i) copy_q <= broadcast;
  end

  element_t [Lanes-1:0] x, held, results;
  lanes_t qualifies;

  for (genvar l = 0; l < Lanes; l++) begin : g_lane
    localparam int unsigned Group = group_of(l);
    // The last lane is in no ring that it does not end. Lane 0 would be the whole chip away.
    localparam int unsigned Next = l == Lanes - 1 ? l : l + 1;

    // verilator lint_off UNUSEDSIGNAL
    broadcast_t group;
    // verilator lint_on UNUSEDSIGNAL
    lane_control_t control;
    element_t neighbour;
    logic writes, store_q, report_q, write_work_q;
    logic [1:0] write_halves_q;

    assign group  = g_group[Group].copy_q;
    assign writes = group.everywhere || op_q[Add].lanes[l];

    always_ff @(posedge clk_i) begin
      report_q <= group.report && op_q[Add-1].lanes[l];
      store_q <= group.capture || (group.store_side && op_q[Add].lanes[l]);
      write_work_q <= group.write_work && writes;
      write_halves_q <= writes ? group.write_key : '0;
    end

    always_comb begin
      control = group.control;
      control.held_address = group.held_address[l%SharedWords];
      control.store = store_q;
      control.write_work = write_work_q;
      control.write_key = write_halves_q;
      control.candidate = candidates_i[l] || report_q;
    end

    always_comb begin
      neighbour = x[Next];
      for (int r = 0; r < RingSizes; r++) begin
        if (ring_q[r] && (l + 1) % (SmallestRing + r) == 0) neighbour = x[l-l%(SmallestRing+r)];
      end
    end

    pqa_m31_lane #(
        .HlsMultiplier(HlsMultiplier)
    ) u_lane (
        .clk_i,
        .control_i(control),
        .key_read_address_i(group.key_read),
        .key_write_address_i(group.key_write),
        .work_read_address_i(group.work_read),
        .work_write_address_i(group.work_write),
        .shared_i(group.shared[l%SharedWords]),
        .addend_i(group.addend[l%SharedWords]),
        .side_i(group.side),
        .neighbour_i(neighbour),
        .x_o(x[l]),
        .partner_i(held[l^1]),
        .held_o(held[l]),
        .result_o(results[l]),
        .qualifies_o(qualifies[l])
    );
  end

  pqa_m31_selector u_selector (
      .clk_i,
      .values_i(results),
      .qualifies_i(qualifies),
      .selection_o
  );

  pqa_assert one_x_one_y_and_one_z (
      .clk_i,
      .rst_i(wiping_i),
      .holds_i($countones({op_i.from_key, op_i.rotate, op_i.crosses}) <= 1 &&
               $countones({op_i.from_pair, op_i.from_held}) <= 1 &&
               $countones({op_i.add_work, op_i.add_key, op_i.add_previous}) <= 1)
  );
  pqa_assert one_reader_of_the_key (
      .clk_i,
      .rst_i  (wiping_i),
      .holds_i(op_i.x_cell == '0 && !op_i.from_key || !op_q[Add-4].add_key)
  );
  pqa_assert a_bypassed_sum_goes_on (
      .clk_i,
      .rst_i  (wiping_i),
      .holds_i(!(op_q[1].peek || op_q[1].blank) || op_i.add_previous)
  );
  pqa_assert one_word_to_store (
      .clk_i,
      .rst_i  (wiping_i),
      .holds_i(!((op_i.store_side || op_i.write_pair) && (op_i.capture || op_i.write_key)))
  );

endmodule
