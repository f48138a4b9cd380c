// The units beside an engine's lanes, as its PUT and GET see them: two inverters, a divider and two
// SHA-256 units of its own, and the way to the exponentiator and the SHA-512 that the engines
// share.
//
// The GET that releases a unit also erases it. A port's number is its stage in pqa_engine's
// pipeline.
module pqa_engine_units
  import pqa_isa_pkg::*;
  import pqa_engine_pkg::*;
(
    input logic clk_i,
    input logic flush_i,
    input logic hashes_long_i,

    input  logic   put1_i,
    input  logic   get1_i,
    input  move_t  move1_i,
    input  logic   odd_thread1_i,
    input  limb_t  limb4_i,
    output limb_t  limb5_o,        // from an inverter or the divider, or zero
    output limb_t  limb6_o,        // from another unit, or zero
    output ready_t ready_o,

    input  word_t message_i,
    input  logic  message_unit_i,
    input  logic  message_push_i,
    output logic  message_room_o,

    output power_write_t                 power_write5_o,
    output far_read_t                    power_read2_o,
    output far_read_t                    long_read2_o,
    input  logic                         power_ready_i,
    input  logic                         long_ready_i,
    input  logic         [PowerBits-1:0] shared5_i
);

  typedef logic [Inverters-1:0][InverterLimbs-1:0] limb_mask_t;

  // ---- Decoding ----

  move_t move2_q, move3_q;
  logic [3:2] put_q, get_q;
  logic [Inverters-1:0] inverters3_q;
  logic own1, releases1, releases3, reads_message1, short_unit1;
  limb_mask_t limb1, limb3;

  assign own1 = move1_i.index[OwnInverterBit] && odd_thread1_i;
  assign limb1 = limb_mask_t'(get1_i) << {move1_i.index[2] || own1, move1_i.index[1:0]};
  assign limb3 = limb_mask_t'(put_q[3]) << move3_q.index[2:0];
  assign releases1 = move1_i.lane[ReleaseBit];
  assign releases3 = get_q[3] && move3_q.lane[ReleaseBit];
  assign reads_message1 = get1_i && move1_i.port == SourceMessageDigest;
  assign short_unit1 = reads_message1 ? odd_thread1_i : move1_i.index[0];

  always_ff @(posedge clk_i) begin
    put_q   <= {put_q[2], put1_i};
    get_q   <= {get_q[2], get1_i};
    move2_q <= move1_i;
    if (own1) move2_q.index[2] <= 1'b1;
    move3_q <= move2_q;
    inverters3_q <= move2_q.index[OwnInverterBit] ? Inverters'(1) << move2_q.index[2] : '1;
  end

  function automatic logic puts(sink_e sink);
    return put_q[3] && move3_q.port == sink;
  endfunction

  function automatic far_read_t far_read(logic valid, logic [2:0] index);
    return valid ? '{valid: 1'b1, releases: releases1, index: index} : '0;
  endfunction

  // ---- The inverters and the divider ----

  limb_mask_t write_modulus4_q, write_value4_q, get_inverse2_q, get_is_unit2_q;
  logic [Inverters-1:0] clear4_q, invert4_q, inverse_ready;
  logic clear_divider4_q, divide4_q, dividing, was_dividing_q, divided_q;
  limb_t [Inverters-1:0] inverter4;
  limb_t quotient, quotient4_q, joined4;

  always_comb begin
    joined4 = quotient4_q;
    for (int n = 0; n < Inverters; n++) joined4 |= inverter4[n];
  end

  always_ff @(posedge clk_i) begin
    write_modulus4_q <= move3_q.port == SinkModulus ? limb3 : '0;
    write_value4_q   <= move3_q.port == SinkValue ? limb3 : '0;
    invert4_q        <= puts(SinkInvert) ? inverters3_q : '0;
    get_inverse2_q   <= move1_i.port == SourceInverse ? limb1 : '0;
    get_is_unit2_q   <= move1_i.port == SourceIsUnit ? limb1 : '0;
    clear4_q <= flush_i ? '1 : releases3 && move3_q.port == SourceInverse ? inverters3_q : '0;

    divide4_q        <= puts(SinkDivide);
    clear_divider4_q <= flush_i || (releases3 && move3_q.port == SourceQuotient);
    was_dividing_q   <= dividing;
    divided_q        <= !clear_divider4_q && (divided_q || (was_dividing_q && !dividing));
    quotient4_q      <= get_q[3] && move3_q.port == SourceQuotient ? quotient : '0;
    limb5_o          <= joined4;
  end

  for (genvar n = 0; n < Inverters; n++) begin : gen_inverter
    pqa_engine_inverter u_inverter (
        .clk_i,
        .flush_i,
        .clear4_i        (clear4_q[n]),
        .write_modulus4_i(write_modulus4_q[n]),
        .write_value4_i  (write_value4_q[n]),
        .start4_i        (invert4_q[n]),
        .limb4_i,
        .ready_o         (inverse_ready[n]),
        .get_inverse2_i  (get_inverse2_q[n]),
        .get_is_unit2_i  (get_is_unit2_q[n] != '0),
        .limb4_o         (inverter4[n])
    );
  end

  // With this dividend the quotient errs downwards even though the divisor is only the leading
  // limb of a modulus. assembler/barrett.py has the bound.
  pqa_divider #(.Width(LimbBits)) u_divider (
      .clk_i,
      .rst_i     (1'b0),
      .clear_i   (clear_divider4_q),
      .start_i   (divide4_q),
      .dividend_i({1'b0, {(LimbBits - 1) {1'b1}}}),
      .divisor_i (limb4_i),
      .busy_o    (dividing),
      .quotient_o(quotient)
  );

  // ---- The hashes and the exponentiator ----

  far_read_t [HashUnits-1:0] short_read2_q;
  logic [HashUnits-1:0] short_ready;
  logic [5:3] shared_q;
  logic [6:3] wide_q, high_half_q;
  logic [5:4] hash_q, hash_unit_q, hash_last_q;
  logic write_base4_q, raise4_q;
  logic [63:0] short5, secret5_q;
  logic [PowerBits-1:0] far6_q;

  assign limb6_o = wide_q[6] ? limb_t'(far6_q) : limb_t'(far6_q[32*high_half_q[6]+:32]);

  always_ff @(posedge clk_i) begin
    for (int n = 0; n < HashUnits; n++) begin
      short_read2_q[n] <= far_read(
          short_unit1 == 1'(n) &&
              (reads_message1 ? !hashes_long_i : get1_i && move1_i.port == SourceSecretDigest),
          move1_i.index[3:1]
      );
    end
    long_read2_o  <= far_read(reads_message1 && hashes_long_i, move1_i.index[3:1]);
    power_read2_o <= far_read(get1_i && move1_i.port == SourcePower, move1_i.index[2:0]);
    shared_q      <= {shared_q[4:3], long_read2_o.valid || power_read2_o.valid};
    wide_q        <= {wide_q[5:3], move2_q.lane[WideBit]};
    high_half_q   <= {high_half_q[5:3], move2_q.index[0]};
    far6_q        <= PowerBits'(short5) | (shared_q[5] ? shared5_i : '0);

    hash_q      <= {hash_q[4], puts(SinkHash)};
    hash_unit_q <= {hash_unit_q[4], move3_q.index[0]};
    hash_last_q <= {hash_last_q[4], move3_q.index[EndOfSecretBit]};
    secret5_q   <= limb4_i[63:0];

    write_base4_q  <= puts(SinkBase);
    raise4_q       <= puts(SinkRaise);
    power_write5_o <= '{
        writes: write_base4_q,
        starts: raise4_q,
        value: write_base4_q ? limb4_i[PowerBits-1:0] : '0
    };

    ready_o <= '{
        inverse: inverse_ready,
        short_digest: short_ready,
        long_digest: long_ready_i,
        quotient: divided_q,
        power: power_ready_i
    };
  end

  // The requests in flight all run one program, so messages and secrets never come together.
  pqa_engine_hasher #(
      .Width(32),
      .Units(HashUnits)
  ) u_hasher (
      .clk_i,
      .flush_i,
      .sha384_i(1'b0),
      .word_i  (hash_q[5] ? '{data: secret5_q, count: 4'd8, last: hash_last_q[5]} : message_i),
      .unit_i  (hash_q[5] ? hash_unit_q[5] : message_unit_i),
      .push_i  (hash_q[5] || message_push_i),
      .room_o  (message_room_o),
      .ready_o (short_ready),
      .read2_i (short_read2_q),
      .word5_o (short5)
  );

  pqa_assert u_one_kind_of_message (
      .clk_i,
      .rst_i  (flush_i),
      .holds_i(!(hash_q[5] && message_push_i))
  );

endmodule
