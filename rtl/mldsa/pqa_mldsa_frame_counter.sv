// Counts the beats of frames. The next operation may start right after a frame's last beat.
module pqa_mldsa_frame_counter
  import pqa_mldsa_control_pkg::*;
(
    input logic clk_i,
    input logic halt_i,

    input  frame_t frame_i,
    input  logic   valid_i,
    output logic   ready_o,

    output beat_t beat_o,  // from the cycle after an operation is taken
    output logic  ends_o   // with its last beat
);

  logic turns_q;  // the last beat of a frame

  assign ends_o = turns_q && !beat_o.is_first_half;

  always_ff @(posedge clk_i) begin
    if (beat_o.valid) beat_o.beat <= beat_o.beat + 1'b1;
    turns_q <= beat_o.beat == 6'd62;
    if (turns_q) beat_o.is_first_half <= 1'b0;
    ready_o <= ready_o ? !valid_i : beat_o.beat == 6'd62 && !beat_o.is_first_half;

    if (ready_o) begin
      beat_o.valid <= valid_i;
      beat_o.is_first_half <= valid_i && frame_i.wide;
      beat_o.frame <= frame_i;
    end
    if (halt_i) begin
      ready_o <= 1'b1;
      {beat_o.valid, beat_o.is_first_half, beat_o.beat} <= '0;
    end
  end

endmodule
