// The ML-KEM core's row scheduler, at full size, whatever the scoreboard shows.
module pqa_mlkem_rows_proof
  import pqa_mlkem_pkg::*;
  import pqa_mlkem_control_pkg::*;
(
    input logic clk_i, halt_i, message_stored_i,
    input scoreboard_t board_i
);

  row_order_t order, before_q;
  position_t position, position_q;
  logic valid, begins;

  pqa_halt_checker u_halt (.*);
  pqa_mlkem_row_scheduler u_dut (.*, .valid_o(valid), .position_o(position), .order_o(order));

  // A row is chosen on what the scoreboard showed three cycles before it begins.
  progress_t [3:1][MaxDepth-1:0] progress_q;
  progress_t seen;
  logic [7:0] since_inverse_q;
  logic message_owed_q, has_inputs, in_row_q;

  assign begins = valid && !in_row_q;
  assign seen = progress_q[3][order.row.owner];

  always_comb begin
    unique case (order.row.kind)
      RowMessage: has_inputs = seen.u && seen.v && seen.secret_row;
      RowU: has_inputs = seen.transformed[3'(order.row.last_column)] && &seen.entries[order.row.index];
      RowV: has_inputs = seen.transformed[3'(order.row.last_column)];
      RowS: has_inputs = seen.transformed[3'(order.row.index)];
      default: has_inputs = seen.transformed[{1'b1, order.row.index}] && &seen.entries[order.row.index];
    endcase
  end

  always_ff @(posedge clk_i) begin
    progress_q <= {progress_q[2:1], board_i.progress};
    before_q <= order;
    position_q <= position;
    in_row_q <= valid && position != '1;
    if (valid && !stays_transformed(order.row.kind)) since_inverse_q <= '0;
    else if (!since_inverse_q[7]) since_inverse_q <= since_inverse_q + 1'b1;
    if (begins && order.row.kind == RowMessage) message_owed_q <= 1'b1;
    if (message_stored_i) message_owed_q <= 1'b0;
    if (halt_i) {in_row_q, message_owed_q, since_inverse_q} <= {2'b00, 8'h80};
  end

  always_comb begin
    if (!halt_i) begin
      a_message_follows_its_row : assume (!message_stored_i || message_owed_q);

      a_row_has_its_inputs : assert (!begins || has_inputs);
      a_row_begins_at_zero : assert (!begins || position == '0);
      a_row_never_stalls : assert (!in_row_q || (valid && order == before_q && position == position_q + 1'b1));
      no_row_overtakes : assert (!(begins && stays_transformed(order.row.kind)) || since_inverse_q[7]);
      one_message_at_a_time : assert (!(begins && order.row.kind == RowMessage) || !message_owed_q);

      // For induction.
      same_counts : assert (u_dut.drained_q == since_inverse_q && since_inverse_q <= 8'h80 &&
          in_row_q == (valid && position != '0) && (valid || position == '0) &&
          u_dut.free_q == (!valid || position == '1));
      same_message : assert (u_dut.message_owed_q == message_owed_q &&
          u_dut.took_text_q == (begins && order.row.kind == RowMessage));

      decrypts : cover (begins && order.row.kind == RowMessage);
      generates : cover (begins && order.row.kind == RowS);
    end
  end

endmodule
