// The Reed-Muller decoder: a byte for each block of c copies of 128 bits.
//
// It counts the ones at each place of the copies, transforms the counts, and picks the first output
// of the greatest size. Blocks must end at least eight cycles apart, and a byte comes 23 cycles
// after its block's last word. All values are secret, and none steers time. clear_i erases them
// within 20 cycles.
module pqa_hqc_inner_decoder
  import pqa_hqc_pkg::*;
(
    input logic clk_i,
    input logic clear_i,
    input set_t set_i,

    input logic  valid_i,
    input word_t word_i,

    output logic       valid_o,
    output logic [7:0] byte_o
);

  localparam int unsigned TransformLatency = 8;
  localparam int unsigned TreeLevels = 4;

  logic clear;
  set_t set;

  pqa_hqc_relay u_relay (.clk_i, .clear_i, .set_i, .clear_o(clear), .set_o(set));

  // The counts of a block's two halves take turns. A count starts at (7 - c) / 2, which centres it.
  word_t word_q;
  logic [63:0][2:0] newer_q, older_q;
  logic [3:0] in_block_q;
  logic [2:0] start_q;
  logic valid_q, restarts_q, ends_block, ended_q, load_q;

  assign ends_block = in_block_q == 4'(for_set(set, times(Copies, 2), -1));

  // Spelled out, since synthesis would spend a carry chain on each.
  function automatic logic [2:0] incremented(logic [2:0] count, logic by);
    return count ^ {by && count[1] && count[0], by && count[0], by};
  endfunction

  always_ff @(posedge clk_i) begin
    if (clear) in_block_q <= '0;
    else if (valid_i) in_block_q <= ends_block ? '0 : in_block_q + 1'b1;

    word_q <= valid_i ? word_i : '0;
    valid_q <= valid_i || clear;
    restarts_q <= in_block_q < 4'd2;
    start_q <= 3'((7 - for_set(set, Copies)) / 2);
    ended_q <= valid_i && ends_block && !clear;
    load_q <= ended_q || clear;

    if (valid_q) begin
      for (int i = 0; i < 64; i++) begin
        newer_q[i] <= incremented(restarts_q ? start_q : older_q[i], word_q[i]);
      end
      older_q <= newer_q;
    end
  end

  logic [127:0][2:0] votes;
  logic [15:0][9:0] outputs;

  always_comb begin
    for (int j = 0; j < 64; j++) begin
      votes[j^7] = older_q[j];
      votes[64+(j^7)] = newer_q[j];
    end
  end

  pqa_hqc_hadamard u_hadamard (
      .clk_i,
      .load_i   (load_q),
      .votes_i  (votes),
      .outputs_o(outputs)
  );

  // A one votes upwards here, so a positive output means that the byte's top bit is set.
  typedef struct packed {
    logic [8:0] size;
    logic       top_bit;
    logic [3:0] place;
  } candidate_t;

  // A tournament, as a heap: node n is the better of nodes 2n and 2n + 1, and the first on a tie.
  candidate_t [31:1] nodes_q;

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < 16; i++) begin
      nodes_q[16+i] <= '{
          size: (outputs[i][8:0] ^ {9{outputs[i][9]}}) + 9'(outputs[i][9]),
          top_bit: !outputs[i][9],
          place: 4'(i)
      };
    end
    for (int n = 1; n < 16; n++) begin
      nodes_q[n] <= nodes_q[2*n+1].size > nodes_q[2*n].size ? nodes_q[2*n+1] : nodes_q[2*n];
    end
  end

  logic first_group;
  logic [2:0] group_q;
  logic [8:0] best_size_q;

  pqa_hqc_delay #(
      .Cycles(1 + TransformLatency + 1 + TreeLevels)
  ) u_first_group (
      .clk_i,
      .clear_i(clear),
      .data_i (ended_q),
      .data_o (first_group)
  );

  always_ff @(posedge clk_i) begin
    if (group_q == '0 || nodes_q[1].size > best_size_q) begin
      best_size_q <= nodes_q[1].size;
      byte_o <= {nodes_q[1].top_bit, group_q, nodes_q[1].place};
    end
    group_q <= clear ? '0 : group_q + 3'(first_group || group_q != '0);
    valid_o <= group_q == '1 && !clear;
  end

endmodule
