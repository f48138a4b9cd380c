// Chooses the NTT's next frame, from two streams that each serve the requests in order:
//
//   noise        y; or s, then e
//   ciphertext   u; then v, which only passes through the unpacker
//
// A frame cannot stall, so it is offered only once its bytes are stored. Noise has priority, since
// its request is never the younger.
module pqa_mlkem_input_scheduler
  import pqa_mlkem_pkg::*;
  import pqa_mlkem_control_pkg::*;
(
    input logic        clk_i,
    input logic        halt_i,
    input scoreboard_t board_i,

    output logic          valid_o,
    input  logic          free_i,
    output unpack_order_t order_o
);

  job_t noise, text;
  step_t noise_step, text_step;
  unpack_order_t noise_order_q, text_order_q;
  logic noise_lap_ends, text_lap_ends, noise_ready_q, text_ready_q, unused;

  assign valid_o = noise_ready_q || text_ready_q;
  assign order_o = noise_ready_q ? noise_order_q : text_order_q;
  assign unused  = ^{noise, text};

  pqa_mlkem_steps u_noise (
      .clk_i,
      .halt_i,
      .board_i,
      .wanted_i   (board_i.newest_request.operates),
      .two_laps_i (noise.request.generates),
      .short_lap_i(1'b0),
      .job_o      (noise),
      .step_o     (noise_step),
      .lap_ends_o (noise_lap_ends),
      .take_i     (free_i && noise_ready_q)
  );

  pqa_mlkem_steps u_ciphertext (
      .clk_i,
      .halt_i,
      .board_i,
      .wanted_i   (board_i.newest_request.decapsulates),
      .two_laps_i (1'b1),
      .short_lap_i(1'b1),
      .job_o      (text),
      .step_o     (text_step),
      .lap_ends_o (text_lap_ends),
      .take_i     (free_i && text_ready_q && !noise_ready_q)
  );

  // Where each frame begins in a ciphertext, by the last column and the step.
  typedef word_count_t [Columns-1:0][2*Columns-1:0] places_t;

  function automatic places_t places();
    places_t first_words = '0;
    for (int unsigned k = 1; k <= Columns; k++) begin
      for (int unsigned n = 0; n <= Columns; n++) begin
        first_words[k-1][n] = words_of(n == Columns ? k : n, u_format(column_t'(k - 1)));
      end
    end
    return first_words;
  endfunction

  localparam places_t Places = places();

  always_ff @(posedge clk_i) begin
    noise_ready_q <= !halt_i && noise.valid && noise.progress.noise[noise_step];
    noise_order_q.frame <= '{
        owner: noise.owner,
        kind: noise_step.second_lap ? FrameError : FrameVector,
        column: noise_step.column,
        is_last: noise_lap_ends
    };
    noise_order_q.format <= secret_format(noise.request.last_column);
    noise_order_q.address <= {noise_step, 5'b0};

    text_ready_q <= !halt_i && text.valid && (text_step.second_lap ?
        text.progress.ciphertext[Columns] : text.progress.ciphertext[3'(text_step.column)]);
    text_order_q.frame <= '{
        owner: text.owner,
        kind: text_step.second_lap ? FrameV : FrameU,
        column: text_step.column,
        is_last: text_lap_ends
    };
    if (text_step.second_lap) text_order_q.format <= v_format(text.request.last_column);
    else text_order_q.format <= u_format(text.request.last_column);
    text_order_q.address <= Places[text.request.last_column][text_step];
  end

endmodule
