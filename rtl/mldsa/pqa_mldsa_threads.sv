// The four threads that run a block of microcode, their ROM, and the counts that they wait for.
module pqa_mldsa_threads
  import pqa_mldsa_pkg::*;
  import pqa_mldsa_control_pkg::*;
(
    input logic clk_i,
    input logic halt_i,

    input  set_t   set_i,
    input  block_e block_i,  // from the cycle before start_i
    input  logic   start_i,
    output logic   busy_o,   // from two cycles after start_i

    // Indexed by counter_e.
    output logic [ Threads-1:0] valid_o,
    input  logic [ Threads-1:0] ready_i,
    input  logic [Counters-1:0] completes_i,

    output move_t   move_o,
    output drain_t  drain_o,
    output coding_t coding_o,
    output frame_t  frame_o
);

  code_address_t entries[Threads], addresses[Threads];
  mover_instruction_t mover;
  drainer_instruction_t drainer;
  codec_instruction_t codec;
  frames_instruction_t frames;

  pqa_mldsa_rom u_rom (
      .clk_i,
      .set_i,
      .block_i,
      .entries_o  (entries),
      .addresses_i(addresses),
      .mover_o    (mover),
      .drainer_o  (drainer),
      .codec_o    (codec),
      .frames_o   (frames)
  );

  assign move_o   = mover.operation;
  assign drain_o  = drainer.operation;
  assign coding_o = codec.operation;
  assign frame_o  = frames.operation;

  step_t [Threads-1:0] steps;
  count_t [Counters-1:0] counts_q;
  logic [Threads-1:0] busy;
  logic halt_q, restarts_q;

  assign steps = {frames.step, codec.step, drainer.step, mover.step};

  (* keep *)
  always_ff @(posedge clk_i) halt_q <= halt_i;

  always_ff @(posedge clk_i) begin
    busy_o <= busy != '0;
    restarts_q <= start_i || halt_q;
    for (int n = 0; n < Counters; n++) begin
      if (restarts_q) counts_q[n] <= '0;
      else if (completes_i[n]) counts_q[n] <= counts_q[n] + 1'b1;
    end
  end

  for (genvar n = 0; n < Threads; n++) begin : g_thread
    pqa_mldsa_thread u_thread (
        .clk_i,
        .halt_i   (halt_q),
        .start_i,
        .entry_i  (entries[n]),
        .busy_o   (busy[n]),
        .address_o(addresses[n]),
        .step_i   (steps[n]),
        .counts_i (counts_q),
        .valid_o  (valid_o[n]),
        .ready_i  (ready_i[n])
    );
  end

endmodule
