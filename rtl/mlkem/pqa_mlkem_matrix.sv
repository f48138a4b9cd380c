// Expands rho into the matrix A (FIPS 203, algorithm 13, lines 3 to 7), or its transpose for
// encryption, with a sponge for each sampler. A pass of up to Samplers entries takes 84 cycles.
//
// Nothing here is secret.
module pqa_mlkem_matrix
  import pqa_keccak_pkg::*;
  import pqa_sponge_pkg::*;
  import pqa_mlkem_pkg::*;
  import pqa_mlkem_control_pkg::*;
#(
    parameter int unsigned Depth    = MaxDepth,
    parameter int unsigned Samplers = MaxSamplers
) (
    input logic        clk_i,
    input logic        halt_i,
    input sweep_t      sweep_i,
    input scoreboard_t board_i,
    input seed_write_t seed_i,

    output entry_write_t [Columns-1:0] entries_o,
    output report_t                    report_o
);

  pass_t pass, next, current, writing;
  sponge_order_t order;
  logic [Samplers-1:0] filled;
  logic takes, fetches, sample, last;

  pqa_mlkem_passes #(
      .Samplers(Samplers)
  ) u_passes (
      .clk_i,
      .halt_i,
      .board_i,
      .pass_o(pass),
      .take_i(takes)
  );

  pqa_mlkem_matrix_control #(
      .Samplers(Samplers)
  ) u_control (
      .clk_i,
      .halt_i,
      .pass_i   (pass),
      .take_o   (takes),
      .fetches_o(fetches),
      .next_o   (next),
      .order_o  (order),
      .current_o(current),
      .sample_o (sample),
      .last_o   (last),
      .writing_o(writing),
      .filled_i (filled),
      .report_o
  );

  // Any pass may be run again, so rho is erased apart, between fetches, when its matrix is whole.
  job_t spent;
  word_t rho_word, rho_word_q;
  logic [1:0] fetched_q, erased_q;
  logic erasing_q, erases, unused;

  assign erases = erasing_q && !fetches;
  assign unused = ^{next, current, writing, spent};

  pqa_mlkem_jobs u_spent (
      .clk_i,
      .halt_i,
      .board_i,
      .wanted_i(board_i.newest_request.own_key),
      .finish_i(erases && erased_q == '1),
      .job_o   (spent)
  );

  always_ff @(posedge clk_i) begin
    fetched_q <= fetches ? fetched_q + 1'b1 : '0;
    erasing_q <= spent.valid && spent.progress.entries == '1 && !(erases && erased_q == '1);
    if (erases) erased_q <= erased_q + 1'b1;
    if (halt_i) erased_q <= '0;
    rho_word_q <= rho_word;
  end

  pqa_mlkem_seeds #(
      .Depth (Depth),
      .Reader('{matrix: 1'b1, default: 1'b0})
  ) u_seeds (
      .clk_i,
      .sweep_i,
      .bus_i  (seed_i),
      .read_i (fetches || erasing_q),
      .erase_i(!fetches),
      .slot_i (fetches ? next.slot : spent.request.slot),
      .seed_i (SeedRho),
      .index_i(fetches ? fetched_q : erased_q),
      .data_o (rho_word)
  );

  logic [Samplers-1:0] valid;
  position_t [Samplers-1:0] positions;
  quad_t [Samplers-1:0] quads;

  for (genvar n = 0; n < Samplers; n++) begin : g_sampler
    keccak_lane_t [RateLanes-1:0] block;
    // rho only passes through. The sponge takes it in the one cycle in which it is in place.
    keccak_lane_t [SeedWords:0] rho_q;
    column_t first_index_q, second_index_q;
    word_t word;

    (* keep *)
    always_ff @(posedge clk_i) begin
      rho_q <= {rho_word_q, rho_q[SeedWords:1]};
      first_index_q <= current.transposed ? current.entries[n].row : current.entries[n].column;
      second_index_q <= current.transposed ? current.entries[n].column : current.entries[n].row;
    end

    always_comb begin
      block = '0;
      block[SeedWords-1:0] = rho_q[SeedWords-1:0];
      block[SeedWords] = {40'b0, 8'h1f, 8'(second_index_q), 8'(first_index_q)};
      block[RateLanes-1][63] = 1'b1;
    end

    pqa_sponge u_sponge (
        .clk_i,
        .order_i(order),
        .block_i(block),
        .word_o (word)
    );

    pqa_mlkem_sampler u_sampler (
        .clk_i,
        .halt_i,
        .valid_i   (sample),
        .last_i    (last),
        .word_i    (word),
        .valid_o   (valid[n]),
        .position_o(positions[n]),
        .quad_o    (quads[n]),
        .filled_o  (filled[n])
    );
  end

  function automatic logic [Samplers-1:0] writers_of(column_t column);
    logic [Samplers-1:0] writers = '0;
    for (int unsigned k = SmallestRank; k <= Columns; k++) begin
      for (int unsigned number = 0; number < passes_of(Samplers, k); number++) begin
        automatic entries_t entries = entries_of(Samplers, k, number);
        for (int unsigned n = 0; n < Samplers; n++) begin
          writers[n] |= entries[n].valid && entries[n].column == column;
        end
      end
    end
    return writers;
  endfunction

  for (genvar column = 0; column < Columns; column++) begin : g_column
    localparam logic [Samplers-1:0] Writers = writers_of(column_t'(column));
    entry_write_t write;
    logic any;

    // A column's first writer needs no select: its quad passes unless another's is chosen.
    always_comb begin
      write = '0;
      any   = 1'b0;
      for (int unsigned n = 0; n < Samplers; n++) begin
        automatic entry_t entry = writing.entries[n];
        automatic logic chosen = entry.valid && entry.column == column_t'(column);
        if (Writers[n] && (chosen || !any)) begin
          write = '{
              valid: valid[n] && chosen,
              slot: writing.slot,
              row: entry.row,
              position: positions[n],
              quad: quads[n]
          };
        end
        any |= Writers[n];
      end
    end

    always_ff @(posedge clk_i) entries_o[column] <= write;
  end

endmodule
