// Solves the key equation by the reformulated inversion-free Berlekamp-Massey algorithm of Sarwate
// and Shanbhag, eight entries a cycle.
//
// Two arrays, delta and theta, start as the 2t syndromes, with a one at index 3t. Each of 2t
// iterations computes delta[i] = gamma * delta[i + 1] + delta[0] * theta[i], and may swap: theta
// takes the old delta[i + 1], and gamma the old delta[0]. Then delta holds the evaluator's t
// coefficients and the locator's t + 1. It always takes 2t * ceil((3t + 1) / 8) cycles. All values
// are secret.
module pqa_hqc_key_equation
  import pqa_hqc_pkg::*;
  import pqa_hqc_field_pkg::*;
(
    input logic clk_i,
    input logic clear_i,
    input set_t set_i,

    // One of these at a time, and none while it is busy. Entries must be erased before a load.
    input logic       load_i,   // both arrays, at index_i
    input logic       erase_i,  // the eight entries of both arrays around index_i
    input logic [6:0] index_i,
    input element_t   value_i,

    input  logic start_i,  // at least three cycles after the last load
    output logic busy_o,   // from the next cycle, until the result can be read

    output element_t delta_o  // of the index_i of three cycles ago
);

  localparam int unsigned Cells = 8;
  // Entry i is in row i / 8 of cell i mod 8. An iteration's first result is needed five cycles
  // later, and no set has fewer than six rows.
  localparam set_table_t Rows = divided(set_table(
      3 * Correctable[0] + 1, 3 * Correctable[1] + 1, 3 * Correctable[2] + 1
  ), Cells);

  typedef logic [3:0] row_t;

  // Index n holds the row that was read n cycles ago.
  row_t [1:0] row_q;
  row_t first_cell_row_q;  // the first cell is read for its neighbour in the row before
  logic computes_q;
  logic [5:0] iterations_left_q;
  logic [1:0][2:0] cell_q;
  logic iterating_q, last_row_q, first_row_q, loads_q, erases_q;
  element_t value_q;

  always_ff @(posedge clk_i) begin
    if (start_i || last_row_q) begin
      row_q[0] <= '0;
      first_cell_row_q <= 4'd1;
    end else if (iterating_q) begin
      row_q[0] <= row_q[0] + 1'b1;
      first_cell_row_q <= first_cell_row_q + 1'b1;
    end else begin
      row_q[0] <= index_i[6:3];
      first_cell_row_q <= index_i[6:3];
    end
    row_q[1] <= row_q[0];
    computes_q <= iterating_q;
    last_row_q <= iterating_q && row_q[0] == row_t'(for_set(set_i, Rows, -2));
    first_row_q <= start_i || last_row_q;

    if (start_i) iterations_left_q <= 6'(for_set(set_i, ParityBytes, -1));
    else if (last_row_q) iterations_left_q <= iterations_left_q - 1'b1;
    iterating_q <= start_i || (iterating_q && !(last_row_q && iterations_left_q == '0));
    busy_o <= start_i || iterating_q || computes_q;

    cell_q <= {cell_q[0], index_i[2:0]};
    loads_q <= load_i;
    erases_q <= erase_i;
    value_q <= load_i ? value_i : '0;

    if (clear_i) begin
      iterating_q <= 1'b0;
      iterations_left_q <= '0;
    end
  end

  // The scalars. `balance` is the algorithm's k, in two's complement.
  element_t discrepancy_q, next_gamma_q;
  multiples_t gamma_times_q, discrepancy_times_q;
  logic [6:0] balance_q;
  logic may_swap_q, swaps_q;

  // What is written next, and where.
  element_t [Cells-1:0] delta_read, new_deltas_q;
  row_t write_row_q;
  logic [Cells-1:0] writes_q;
  logic inserts_q;
  element_t inserted_q;

  always_ff @(posedge clk_i) begin
    inserts_q <= loads_q || erases_q;
    inserted_q <= value_q;

    // Entry 0 is caught as it is written, by a load or by an iteration.
    if (writes_q[0] && write_row_q == '0) discrepancy_q <= new_deltas_q[0];
    may_swap_q <= discrepancy_q != '0 && !balance_q[6];

    if (first_row_q) begin
      gamma_times_q <= multiples_of(next_gamma_q);
      discrepancy_times_q <= multiples_of(discrepancy_q);
      swaps_q <= may_swap_q;
      balance_q <= may_swap_q ? ~balance_q : balance_q + 1'b1;
      if (may_swap_q) next_gamma_q <= discrepancy_q;
    end
    if (!busy_o) begin
      gamma_times_q <= '0;
      discrepancy_times_q <= '0;
      swaps_q <= 1'b0;
      balance_q <= '0;
      next_gamma_q <= 8'h01;
    end

    write_row_q <= row_q[1];
    delta_o <= delta_read[cell_q[1]];
  end

  for (genvar c = 0; c < Cells; c++) begin : g_cell
    (* ram_style = "distributed" *) element_t deltas_q[16];
    (* ram_style = "distributed" *) element_t thetas_q[16];
    element_t delta_q, theta_q, new_theta_q, above;
    logic inserts_here_q;

    assign above = delta_read[(c+1)%Cells];
    assign delta_read[c] = delta_q;

    always_ff @(posedge clk_i) begin
      delta_q <= deltas_q[c==0?first_cell_row_q : row_q[0]];
      theta_q <= thetas_q[row_q[0]];
      inserts_here_q <= erases_q || (loads_q && cell_q[0] == 3'(c));

      // Outside the iterations both scalars are zero.
      new_deltas_q[c] <= scaled(gamma_times_q, above) ^ scaled(discrepancy_times_q, theta_q) ^
          inserted_q;
      new_theta_q <= inserts_q ? inserted_q : swaps_q ? above : theta_q;
      writes_q[c] <= computes_q || inserts_here_q;
    end

    always_ff @(posedge clk_i) begin
      if (writes_q[c]) begin
        deltas_q[write_row_q] <= new_deltas_q[c];
        thetas_q[write_row_q] <= new_theta_q;
      end
    end
  end

endmodule
