// Queues the mover's results for the shell. A request that has failed sends zeros, which the shell
// drops, so an attempt that was rejected gets no further than this.
module pqa_mldsa_outlet
  import pqa_mldsa_pkg::*;
  import pqa_mldsa_control_pkg::*;
(
    input logic clk_i,
    input logic park_i,
    input logic failed_i,

    // verilator lint_off UNUSEDSIGNAL
    input  bus_t bus_i,
    // verilator lint_on UNUSEDSIGNAL
    output logic room_o,  // for the words that the mover has under way, and one more
    output logic empty_o,

    output word_t data_o,
    output logic  public_valid_o,
    input  logic  public_ready_i,
    output logic  secret_valid_o,
    input  logic  secret_ready_i
);

  word_t data_q;
  logic [4:0] level;
  logic park_q, failed_q, public_q, secret_q, push_q, valid;

  (* keep *)
  always_ff @(posedge clk_i) park_q <= park_i;

  always_ff @(posedge clk_i) begin
    failed_q <= failed_i;
    public_q <= bus_i.to_public;
    secret_q <= bus_i.to_secret;
    push_q <= bus_i.to_public || bus_i.to_secret;
    data_q <= failed_q ? '0 : bus_i.data;
    room_o <= level < 8;
    empty_o <= !valid && !push_q;
  end

  pqa_fifo #(
      .Width(2 + $bits(word_t))
  ) u_fifo (
      .clk_i,
      .rst_i  (park_q),
      .clear_i(1'b0),
      .push_i (push_q),
      .data_i ({secret_q, public_q, data_q}),
      .level_o(level),
      .data_o ({secret_valid_o, public_valid_o, data_o}),
      .valid_o(valid),
      .ready_i(secret_valid_o ? secret_ready_i : public_ready_i)
  );

endmodule
