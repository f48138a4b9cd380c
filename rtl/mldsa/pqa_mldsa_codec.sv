// Unpacks polynomials from the inbox into X, and packs them from X into the outbox, one at a time.
// Packing erases what it reads. The frames' high bits and the sampler's secrets pass through the
// same packer. This thread also starts the scrubs.
module pqa_mldsa_codec
  import pqa_mldsa_pkg::*;
  import pqa_mldsa_transform_pkg::*;
  import pqa_mldsa_control_pkg::*;
(
    input logic clk_i,
    input logic halt_i,
    input set_t set_i,

    input  coding_t coding_i,
    input  logic    valid_i,
    output logic    ready_o,
    output logic    completes_o,

    output word_read_t inbox_read_o,
    input  word_t      inbox_i,
    output x_write_t   x_write_o,
    output logic       too_large_o,   // a coefficient of z is beyond its bound

    output x_read_t      x_read_o,
    input  quad_t        x_i,
    input  high_bits_t   high_i,
    input  secret_bits_t secret_i,
    output word_write_t  outbox_write_o,

    output scrub_t scrub_o,
    input  logic   scrubbed_i
);

  coding_t coding_q;
  logic [PackerLatency:1] secrets_q;  // the sampler's quads in the packer, by their age
  logic halt_q, busy_q, packs_secrets_q, starts, started_q, unpacked, packed_all;

  assign ready_o = !busy_q && !packs_secrets_q;
  assign starts  = valid_i && ready_o;

  (* keep *)
  always_ff @(posedge clk_i) halt_q <= halt_i;

  always_ff @(posedge clk_i) begin
    if (halt_q) coding_q <= '0;
    else if (starts) coding_q <= coding_i;
    started_q <= starts && !halt_q;
    busy_q <= !halt_q && (busy_q ? !completes_o : starts);
    secrets_q <= {secrets_q[PackerLatency-1:1], secret_i.valid};
    packs_secrets_q <= secret_i.valid || secrets_q != '0;
    completes_o <= unpacked || packed_all || scrubbed_i || (started_q && coding_q.seeks);
    scrub_o <= '{
        starts: started_q && coding_q.scrubs,
        takes_key: coding_q.scrubs_keys,
        last_slot: coding_q.slot[2:0]
    };
  end

  // ---- Unpacking ----

  address_t source_q;
  position_t written_q;
  word_t word_q;
  quad_t unpacked_quad;
  logic reads, unpacked_valid, unused_idle;

  assign inbox_read_o = '{valid: reads, address: source_q};
  assign unpacked = unpacked_valid && written_q == '1;

  always_ff @(posedge clk_i) begin
    if (started_q) source_q <= coding_q.address;
    else if (reads) source_q <= source_q + 1'b1;
    word_q <= inbox_i;

    x_write_o <= '{valid: 1'b0, slot: '0, position: '0, quad: unpacked_quad};
    if (unpacked_valid) begin
      {x_write_o.valid, x_write_o.slot, x_write_o.position} <= {1'b1, coding_q.slot, written_q};
      written_q <= written_q + 1'b1;
    end
    if (halt_q) {source_q, written_q} <= '0;
  end

  pqa_mldsa_unpacker u_unpacker (
      .clk_i,
      .halt_i  (halt_q),
      .set_i,
      .start_i (started_q && coding_q.unpacks),
      .format_i(coding_q.format),
      .read_o  (reads),
      .word_i  (word_q),
      .idle_o  (unused_idle),
      .valid_o (unpacked_valid),
      .quad_o  (unpacked_quad),
      .too_large_o
  );

  // ---- Packing ----

  // From the last read of X to the last word's write.
  localparam int unsigned PackLatency = ReadLatency + 1 + PackerLatency;

  address_t target_q;
  position_t read_q;
  quad_t quad_q;
  format_e format_q;
  word_t word;
  logic [ReadLatency:1] reading_q;
  logic [PackLatency:1] ending_q;
  logic packs_q, rests_q, fetches, quad_valid_q, word_valid;

  assign fetches = packs_q && !rests_q;
  assign packed_all = ending_q[PackLatency];

  always_ff @(posedge clk_i) begin
    if (started_q) packs_q <= coding_q.packs;
    else if (fetches && read_q == '1) packs_q <= 1'b0;
    // Four quads of z fill up to five words.
    rests_q <= fetches && read_q[1:0] == '1 && coding_q.format == FormatZ;
    if (fetches) read_q <= read_q + 1'b1;
    x_read_o <= fetches ? '{valid: 1'b1, slot: coding_q.slot, position: read_q} : '0;
    reading_q <= {reading_q[ReadLatency-1:1], x_read_o.valid};
    ending_q <= {ending_q[PackLatency-1:1], x_read_o.position == '1};

    quad_valid_q <= reading_q[ReadLatency] || high_i.valid || secret_i.valid;
    format_q <= !high_i.valid ? coding_q.format : high_i.is_t1 ? FormatT1 : FormatW1;
    if (secret_i.valid) format_q <= FormatS1;
    for (int unsigned lane = 0; lane < Lanes; lane++) begin
      quad_q[lane] <= (reading_q[ReadLatency] ? x_i[lane] : '0) | 23'(high_i.bits[lane]) |
          23'(secret_i.fields[lane]);
    end

    if (started_q && (coding_q.packs || coding_q.seeks)) target_q <= coding_q.address;
    else if (word_valid) target_q <= target_q + 1'b1;
    if (halt_q) {packs_q, read_q, target_q} <= '0;
  end

  assign outbox_write_o = '{valid: word_valid, address: target_q, data: word};

  pqa_mldsa_packer u_packer (
      .clk_i,
      .halt_i  (halt_q),
      .set_i,
      .format_i(format_q),
      .valid_i (quad_valid_q),
      .quad_i  (quad_q),
      .valid_o (word_valid),
      .word_o  (word)
  );

endmodule
