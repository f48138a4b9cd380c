// Chooses the product's next row, from two streams that each serve the requests in order:
//
//   results      the k rows of u, then v; or the k of s, then the k of t
//   decryption   the one row that gives the message
//
// A row cannot stall. It is offered once its matrix entries are stored, and the last frame that it
// needs from the NTT has begun, for it reads in the same order. A decryption has priority: it is one
// row with a long chain behind it, and the next cannot follow for over 200 cycles.
module pqa_mlkem_row_scheduler
  import pqa_mlkem_pkg::*;
  import pqa_mlkem_control_pkg::*;
(
    input logic        clk_i,
    input logic        halt_i,
    input scoreboard_t board_i,

    // There is room for one message between the product and the seed bus.
    input logic message_stored_i,

    // The row in hand, for 64 cycles.
    output logic       valid_o,
    output position_t  position_o,
    output row_order_t order_o
);

  // Key generation's rows pass the inverse NTT by, so they wait until it has emptied.
  localparam int unsigned DrainCycles = 128;

  job_t result, text;
  step_t step;
  row_order_t result_order_q, text_order_q;
  logic [$clog2(DrainCycles):0] drained_q;
  logic lap_ends, result_ready_q, text_ready_q, free_q, unused;
  logic takes_text, took_text_q, message_owed_q;

  assign takes_text = free_q && text_ready_q;
  assign unused = ^{result, text};

  pqa_mlkem_steps u_results (
      .clk_i,
      .halt_i,
      .board_i,
      .wanted_i   (board_i.newest_request.operates),
      .two_laps_i (1'b1),
      .short_lap_i(!result.request.generates),
      .job_o      (result),
      .step_o     (step),
      .lap_ends_o (lap_ends),
      .take_i     (free_q && result_ready_q && !text_ready_q)
  );

  pqa_mlkem_jobs u_decryption (
      .clk_i,
      .halt_i,
      .board_i,
      .wanted_i(board_i.newest_request.decapsulates),
      .finish_i(took_text_q),
      .job_o   (text)
  );

  row_e kind;
  logic has_entries, has_vector;

  always_comb begin
    if (result.request.generates) kind = step.second_lap ? RowT : RowS;
    else kind = step.second_lap ? RowV : RowU;
    // A key's t is stored before its rho, and so before any entry.
    has_entries = kind inside {RowS, RowV} || result.progress.entries[step.column] == '1;
    if (result.request.generates) has_vector = result.progress.transformed[step];
    else has_vector = result.progress.transformed[3'(result.request.last_column)];
  end

  always_ff @(posedge clk_i) begin
    result_ready_q <= result.valid && has_entries && has_vector &&
        (!result.request.generates || drained_q[$clog2(DrainCycles)]);
    result_order_q.row <= '{
        owner: result.owner,
        kind: kind,
        index: step.column,
        last_column: result.request.last_column,
        is_last: lap_ends,
        keeps: result.request.keeps
    };
    result_order_q.slot <= result.request.slot;
    result_order_q.own_key <= result.request.own_key;

    text_ready_q <= text.valid && text.progress.u && text.progress.v && text.progress.secret_row &&
        !message_owed_q;
    text_order_q.row <= '{owner: text.owner, kind: RowMessage, is_last: 1'b1, default: '0};
    text_order_q.slot <= text.request.slot;
    text_order_q.own_key <= text.request.own_key;

    took_text_q <= takes_text;
    if (took_text_q) message_owed_q <= 1'b1;
    if (message_stored_i) message_owed_q <= 1'b0;

    position_o <= valid_o ? position_o + 1'b1 : '0;
    if (free_q) begin
      free_q  <= !result_ready_q && !text_ready_q;
      valid_o <= result_ready_q || text_ready_q;
      order_o <= text_ready_q ? text_order_q : result_order_q;
    end else begin
      free_q <= position_o == 6'd62;
    end

    if (valid_o && !stays_transformed(order_o.row.kind)) drained_q <= '0;
    else if (!drained_q[$clog2(DrainCycles)]) drained_q <= drained_q + 1'b1;

    if (halt_i) begin
      result_ready_q <= 1'b0;
      text_ready_q <= 1'b0;
      took_text_q <= 1'b0;
      message_owed_q <= 1'b0;
      free_q <= 1'b1;
      valid_o <= 1'b0;
      drained_q <= $bits(drained_q)'(DrainCycles);
    end
  end

endmodule
