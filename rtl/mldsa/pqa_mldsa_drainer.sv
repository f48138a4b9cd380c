// Takes the hash's output, a message at a time: words for a memory, or a polynomial through one of
// the two samplers. One of s1 or s2 goes both to X and to the packer.
module pqa_mldsa_drainer
  import pqa_mldsa_pkg::*;
  import pqa_mldsa_control_pkg::*;
(
    input logic clk_i,
    input logic halt_i,
    input logic park_i,
    input set_t set_i,
    input logic is_external_i,  // the request brought its own mu

    input  drain_t drain_i,
    input  logic   valid_i,
    output logic   ready_o,
    output logic   completes_o,

    input  word_t word_i,
    input  logic  word_valid_i,
    output logic  word_ready_o,
    output logic  stop_o,

    output digest_write_t    write_o,
    output x_write_t         x_write_o,
    output secret_bits_t     secret_o,
    output challenge_write_t challenge_o
);

  // From stop_o until the hash offers no more of that message.
  localparam int unsigned StopLatency = 3;

  drain_t drain_q;
  position_t position_q;
  quad_t eta_quad;
  secret_field_t [Lanes-1:0] eta_fields;
  // verilator lint_off UNUSEDSIGNAL
  quad_t ball_quad;
  // verilator lint_on UNUSEDSIGNAL
  logic [StopLatency:1] stopped_q;
  logic halt_q, park_q, busy_q, copies_q, at_end_q, reads_q, fills_q, started_q;
  logic starts, takes, writes;
  logic eta_ready, eta_valid, eta_done, ball_ready, ball_valid, ball_done;

  assign ready_o = !busy_q;
  assign starts = valid_i && !busy_q;
  assign word_ready_o = copies_q || eta_ready || ball_ready;
  assign takes = copies_q && word_valid_i;
  assign writes = takes && !(drain_q.is_mu && is_external_i);

  (* keep *)
  always_ff @(posedge clk_i) {halt_q, park_q} <= {halt_i, park_i};

  always_ff @(posedge clk_i) begin
    if (!busy_q) begin
      drain_q  <= drain_i;
      at_end_q <= drain_i.length == 1;
    end else if (takes) begin
      drain_q.target <= drain_q.target + 1'b1;
      drain_q.length <= drain_q.length - 1'b1;
      at_end_q <= drain_q.length == 2;
    end

    started_q <= starts;
    copies_q <= starts ? !drain_i.to_eta && !drain_i.to_ball : copies_q && !(takes && at_end_q);
    stop_o <= (takes && at_end_q) || eta_done || ball_done;
    stopped_q <= {stopped_q[StopLatency-1:1], stop_o};

    // An operation is over when the hash has stopped and, for a sampler, the polynomial is stored.
    reads_q <= starts || (reads_q && !stopped_q[StopLatency]);
    if (starts) fills_q <= drain_i.to_eta || drain_i.to_ball;
    else if ((eta_valid || ball_valid) && position_q == '1) fills_q <= 1'b0;
    busy_q <= starts || reads_q || fills_q;
    completes_o <= busy_q && !reads_q && !fills_q;

    write_o <= '{
        to_store: writes && drain_q.to_store,
        to_inbox: writes && drain_q.to_inbox,
        to_outbox: writes && drain_q.to_outbox,
        address: drain_q.target,
        data: word_i
    };

    x_write_o <= '{valid: 1'b0, slot: '0, position: '0, quad: eta_quad};
    if (eta_valid) begin
      {x_write_o.valid, x_write_o.slot, x_write_o.position} <= {1'b1, drain_q.slot, position_q};
    end
    secret_o <= '{valid: eta_valid, fields: eta_fields};
    challenge_o.valid <= ball_valid;
    challenge_o.position <= position_q;
    for (int lane = 0; lane < Lanes; lane++) begin
      // -1 is q - 1, which is even and has the top bit.
      challenge_o.trits[lane] <= '{is_minus_one: ball_quad[lane][22], is_one: ball_quad[lane][0]};
    end
    if (eta_valid || ball_valid) position_q <= position_q + 1'b1;

    if (halt_q) {busy_q, copies_q, reads_q, fills_q, position_q} <= '0;
  end

  pqa_mldsa_eta_sampler u_eta (
      .clk_i,
      .halt_i      (halt_q),
      .park_i      (park_q),
      .set_i,
      .start_i     (started_q && drain_q.to_eta),
      .word_i,
      .word_valid_i,
      .word_ready_o(eta_ready),
      .done_o      (eta_done),
      .valid_o     (eta_valid),
      .quad_o      (eta_quad),
      .fields_o    (eta_fields)
  );

  pqa_mldsa_ball u_ball (
      .clk_i,
      .halt_i      (halt_q),
      .set_i,
      .start_i     (started_q && drain_q.to_ball),
      .word_i,
      .word_valid_i,
      .word_ready_o(ball_ready),
      .valid_o     (ball_valid),
      .quad_o      (ball_quad),
      .done_o      (ball_done)
  );

endmodule
