// The GF(16) and GF(256) solvers: done_o, and the cycles in which the array moves, depend on no entry.
//
// There is a pair for each Rainbow core's size at each CyclesPerPivot, and one for the XLS twin. The
// field arithmetic is cut out, so each copy's products and inverses may be anything at all.
module pqa_gf_gauss_jordan_time_proof
  import pqa_rainbow_sets_pkg::*;
#(
    parameter bit Willing = 1'b0  // for the covers only
) (
    input logic clk_i, clear_i, push_i, solve_i,
    input logic [1:0][RainbowI.bits*RainbowI.o1-1:0] column_i
);

  localparam int Twin = 6;

  logic booted, pushed_q;

  pqa_boot_checker u_boot (.clk_i, .rst_i(clear_i), .booted_o(booted));

  if (Willing) begin : g_willing
    pqa_single_run_checker u_run (.*, .booted_i(booted), .start_i(solve_i));
    always_comb pushes_once : assume (push_i == solve_i);
  end

  always_ff @(posedge clk_i) pushed_q <= push_i && !clear_i;

  for (genvar pair = 0; pair <= Twin; pair++) begin : g_pair
    localparam set_t Set = pair / 3 == 1 ? RainbowI : Rainbow171212;
    localparam int Size = Set.o1;

    logic [1:0][Set.bits*Size-1:0] column;
    logic [1:0][Size-1:0] moves;
    logic [1:0][Size+3:0] control;
    logic [1:0] done;

    for (genvar i = 0; i < 2; i++) begin : g_copy
      assign column[i] = column_i[i][Set.bits*Size-1:0];

      if (pair == Twin) begin : g_solver
        pqa_hls_gf_gauss_jordan u_dut (
            .*, .column_i(column[i]), .done_o(done[i]), .singular_o(), .solution_o()
        );
        assign control[i] = {u_dut.solving_q, 3'(u_dut.phase_q), u_dut.open_q};
      end else begin : g_solver
        pqa_gf_gauss_jordan #(.Bits(Set.bits), .Size(Size), .CyclesPerPivot(1 + pair % 3)) u_dut (
            .*, .column_i(column[i]), .done_o(done[i]), .singular_o(), .solution_o()
        );
        assign control[i] = {u_dut.starting_q, 3'(u_dut.phase_q), u_dut.turn_q};
      end

      for (genvar row = 0; row < Size; row++) begin : g_row
        assign moves[i][row] = g_solver.u_dut.g_row[row].shift_q;
      end
    end

    always_comb if (booted) same_control : assert (control[0] == control[1]);

    pqa_twin_checker #(1 + Size) u_twins (
        .clk_i, .enable_i(booted), .clear_i, .shown_i({done[1], moves[1], done[0], moves[0]}),
        .secrets_differ_i(pushed_q && column[0] != column[1]), .ends_i(done[0])
    );
  end

endmodule
