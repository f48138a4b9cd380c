// 32 multiply-accumulate lanes over GF(2^31 - 1), which take one array_op_t every cycle.
//
// Each lane has a key memory (1,024 pairs), a work memory (512 words) and 16 held words. Nothing
// stalls and nothing is reset: the owner wipes the memories by writing zeros. Counting the cycle
// in which an operation is on op_i as 0, and with a multiplier latency of 4:
//
//   1 key read   2 store_side   3 x and y chosen, write_key   4 add their terms   5-8 multiply
//   7 work read   9 add, candidates_i   10 fold, zero test   11 work write, capture   11-13 select
//   14 selection_o
module pqa_m31_array
  import pqa_m31_pkg::*;
#(
    parameter bit HlsMultiplier = 1'b0
) (
    input logic clk_i,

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
    key_address_t key_read, key_write;
    work_address_t work_read, work_write;
    element_t [SharedWords-1:0] shared, addend;
    element_t side;
    lane_control_t control;  // as far as it is the same for all
    held_address_t [SharedWords-1:0] held_address;
    logic write_key, capture, report, write_all, write_lanes;  // for each lane to combine with its bit
  } broadcast_t;

  broadcast_t broadcast;

  assign broadcast = '{
          key_read: op_i.key_address,
          key_write: op_q[2].key_address,
          work_read: op_q[Add-3].work_address,
          work_write: op_q[Add+1].work_address,
          shared: op_q[2].shared,
          addend: op_q[3].addend,
          side: op_q[2].write_key ? op_q[2].side : op_q[1].side,
          control: '{
              from_key: op_i.from_key,
              key_half: op_i.key_half,
              rotate: op_q[1].rotate,
              crosses: op_q[1].crosses,
              store_result: op_q[Add].capture,
              store_address: op_q[Add].capture ? op_q[Add].store_address : op_i.store_address,
              add_work: op_q[Add-3].add_work,
              add_previous: op_q[Add-2].add_previous,
              nonzero_only: op_q[Add-1].nonzero_only,
              default: '0
          },
          held_address: op_q[1].held_address,
          write_key: op_i.write_key,
          capture: op_q[Add-1].capture,
          report: op_q[Add-2].report,
          write_all: op_q[Add-1].write_all,
          write_lanes: op_q[Add-1].write_lanes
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
    logic write_key_q, store_q, report_q, write_work_q;

    assign group = g_group[Group].copy_q;

    always_ff @(posedge clk_i) begin
      write_key_q <= group.write_key && op_q[1].lanes[l];
      store_q <= group.capture || (op_i.store_side && op_i.lanes[l]);
      report_q <= group.report && op_q[Add-1].lanes[l];
      write_work_q <= group.write_all || (group.write_lanes && op_q[Add].lanes[l]);
    end

    always_comb begin
      control = group.control;
      control.held_address = group.held_address[l%SharedWords];
      {control.write_key, control.store, control.write_work} = {write_key_q, store_q, write_work_q};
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

endmodule
