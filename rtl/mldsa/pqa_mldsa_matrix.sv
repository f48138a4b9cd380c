// ExpandA (FIPS 204, algorithm 32), and the memory that holds two matrices: the public key's and
// the private key's. Column j is in bank j mod 4. Nothing here is secret.
module pqa_mldsa_matrix
  import pqa_keccak_pkg::*;
  import pqa_sponge_pkg::*;
  import pqa_mldsa_pkg::*;
  import pqa_mldsa_control_pkg::*;
#(
    parameter int unsigned Blocks = 5  // see pqa_mldsa_matrix_control
) (
    input logic clk_i,
    input logic halt_i,
    input set_t set_i,

    // verilator lint_off UNUSEDSIGNAL
    input  sweep_t sweep_i,
    input  bus_t   bus_i,        // rho's fourth word starts the expansion
    // verilator lint_on UNUSEDSIGNAL
    output logic   completes_o,  // a row

    input  matrix_read_t             read_i,
    output quad_t        [Banks-1:0] quads_o
);

  localparam int unsigned SeedWords = 4;

  word_t [SeedWords-1:0] rho;
  word_t arriving_q;
  logic [1:0] words_q;
  logic halt_q, arrives_q, start_q, is_private_q;

  (* keep *)
  always_ff @(posedge clk_i) {halt_q, arriving_q} <= {halt_i, bus_i.data};

  always_ff @(posedge clk_i) begin
    arrives_q <= bus_i.to_matrix;
    if (arrives_q) words_q <= words_q + 1'b1;
    if (bus_i.to_matrix) is_private_q <= bus_i.is_private;
    start_q <= arrives_q && words_q == '1;
    if (halt_q) {words_q, is_private_q} <= '0;
  end

  // As in pqa_sponge, each run of slices has its own copy of the control.
  for (genvar low = 0; low < 64; low += 16) begin : g_slices
    logic [SeedWords-1:0][15:0] bits_q;
    logic shifts_q;

    (* keep *)
    always_ff @(posedge clk_i) shifts_q <= bus_i.to_matrix || halt_q;

    always_ff @(posedge clk_i) begin
      if (shifts_q) bits_q <= {arriving_q[low+:16], bits_q[SeedWords-1:1]};
    end

    for (genvar lane = 0; lane < SeedWords; lane++) begin : g_lane
      assign rho[lane][low+:16] = bits_q[lane];
    end
  end

  sponge_order_t order;
  // verilator lint_off UNUSEDSIGNAL
  pass_t loading;
  // verilator lint_on UNUSEDSIGNAL
  pass_t writing;
  logic [MatrixSponges-1:0] valid, filled;
  position_t [MatrixSponges-1:0] positions;
  quad_t [MatrixSponges-1:0] quads;
  logic second, third, ends;

  pqa_mldsa_matrix_control #(
      .Blocks(Blocks)
  ) u_control (
      .clk_i,
      .halt_i   (halt_q),
      .set_i,
      .start_i  (start_q),
      .order_o  (order),
      .loading_o(loading),
      .second_o (second),
      .third_o  (third),
      .ends_o   (ends),
      .filled_i (filled == '1),
      .writing_o(writing),
      .completes_o
  );

  for (genvar n = 0; n < MatrixSponges; n++) begin : g_sponge
    keccak_lane_t [RateLanes-1:0] block;
    word_t word;

    always_comb begin
      block = '0;
      block[SeedWords-1:0] = rho;
      block[SeedWords][23:0] = {ShakePadding, 8'(loading[n].row), 8'(loading[n].column)};
      block[RateLanes-1][63] = 1'b1;
    end

    pqa_sponge u_sponge (
        .clk_i,
        .order_i(order),
        .block_i(block),
        .word_o (word)
    );

    pqa_mldsa_matrix_sampler u_sampler (
        .clk_i,
        .word_i    (word),
        .second_i  (second),
        .third_i   (third),
        .ends_i    (ends),
        .valid_o   (valid[n]),
        .position_o(positions[n]),
        .quad_o    (quads[n]),
        .filled_o  (filled[n])
    );
  end

  for (genvar bank = 0; bank < Banks; bank++) begin : g_bank
    // Each bank has its own copy of the pass, which changes only between two entries' quads.
    logic [4:0] entry_q;
    logic [1:0] sponge_q;
    logic is_used_q;

    always_ff @(posedge clk_i) begin
      {is_used_q, sponge_q, entry_q} <= '0;
      for (int unsigned n = 0; n < MatrixSponges; n++) begin
        if (writing[n].valid && writing[n].column[1:0] == 2'(bank)) begin
          {is_used_q, sponge_q} <= {1'b1, 2'(n)};
          entry_q <= {is_private_q, writing[n].row, writing[n].column[2]};
        end
      end
    end

    pqa_mldsa_memory #(
        .AddressWidth(11)
    ) u_memory (
        .clk_i,
        .sweeps_i       (sweep_i.others),
        .swept_i        (sweep_i.address),
        .write_i        (is_used_q && valid[sponge_q]),
        .write_address_i({entry_q, positions[sponge_q]}),
        .write_data_i   (quads[sponge_q]),
        .read_i         (read_i.banks[bank]),
        .erase_i        (1'b0),
        .read_address_i ({read_i.is_private, read_i.row, read_i.upper, read_i.position}),
        .data_o         (quads_o[bank])
    );
  end

endmodule
