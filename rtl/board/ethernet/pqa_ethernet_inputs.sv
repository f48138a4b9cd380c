// The core's four inputs, each behind a buffer of its own so that none blocks another.
//
// Coins that a request leaves over must not open the next one's. So each coin comes with its round,
// and one of an earlier round is dropped, whether it waited here or was still on the wire.
module pqa_ethernet_inputs
  import pqa_datagram_pkg::*;
  import pqa_ethernet_pkg::*;
(
    input logic clk_i,
    input logic wipe_i,

    input  logic      [Ports-1:0] push_i,
    input  entry_t                entry_i,
    output logic                  overflow_o,
    input  logic                  settle_i,
    input  logic                  keep_i,
    output position_t [Ports-1:0] taken_o,
    output logic                  moved_o,       // taken_o has grown
    input  logic                  round_ends_i,

    output logic [ 63:0] pdi_data_o,
    output logic         pdi_last_o,
    output logic         pdi_valid_o,
    input  logic         pdi_ready_i,
    output logic [ 63:0] sdi_data_o,
    output logic         sdi_last_o,
    output logic         sdi_valid_o,
    input  logic         sdi_ready_i,
    output logic [ 63:0] rdi_data_o,
    output logic         rdi_valid_o,
    input  logic         rdi_ready_i,
    output logic [127:0] kdi_data_o,
    output logic         kdi_last_o,
    output logic         kdi_valid_o,
    input  logic         kdi_ready_i
);

  localparam int unsigned Words[Ports] = '{PdiWords, SdiWords, RdiWords, KdiWords};

  // verilator lint_off UNUSEDSIGNAL
  entry_t [Ports-1:0] entries;
  // verilator lint_on UNUSEDSIGNAL
  logic [Ports-1:0] overflow, moved, valid, ready;
  logic [7:0] round_q;
  logic has_low_half_q, unused_ready_next;

  for (genvar i = 0; i < Ports; i++) begin : g_port
    pqa_ethernet_inbox #(
        .Words(Words[i])
    ) u_inbox (
        .clk_i,
        .wipe_i,
        .push_i(push_i[i]),
        .entry_i,
        .overflow_o(overflow[i]),
        .settle_i,
        .keep_i,
        .taken_o(taken_o[i]),
        .moved_o(moved[i]),
        .entry_o(entries[i]),
        .valid_o(valid[i]),
        .ready_i(ready[i])
    );
  end

  assign overflow_o = overflow != '0;
  assign {pdi_data_o, pdi_last_o, pdi_valid_o} = {entries[Pdi].data, entries[Pdi].mark[0], valid[Pdi]};
  assign {sdi_data_o, sdi_last_o, sdi_valid_o} = {entries[Sdi].data, entries[Sdi].mark[0], valid[Sdi]};
  assign {ready[Pdi], ready[Sdi], ready[Kdi]} = {pdi_ready_i, sdi_ready_i, !kdi_valid_o};

  pqa_slice u_coins (
      .clk_i,
      .rst_i(wipe_i),
      .clear_i(round_ends_i),
      .in_data_i(entries[Rdi].data),
      .in_valid_i(valid[Rdi] && entries[Rdi].mark == round_q),
      .in_ready_o(ready[Rdi]),
      .in_ready_next_o(unused_ready_next),
      .out_data_o(rdi_data_o),
      .out_valid_o(rdi_valid_o),
      .out_ready_i(rdi_ready_i)
  );

  always_ff @(posedge clk_i) begin
    moved_o <= moved != '0;
    if (round_ends_i) round_q <= round_q + 1'b1;

    // Two words in three cycles are still four times what the wire brings.
    if (kdi_ready_i) kdi_valid_o <= 1'b0;
    if (valid[Kdi] && ready[Kdi]) begin
      {kdi_last_o, kdi_data_o} <= {entries[Kdi].mark[0], entries[Kdi].data, kdi_data_o[127:64]};
      {kdi_valid_o, has_low_half_q} <= {has_low_half_q, !has_low_half_q};
    end
    if (wipe_i) {round_q, kdi_last_o, kdi_data_o, kdi_valid_o, has_low_half_q} <= '0;
  end

endmodule
