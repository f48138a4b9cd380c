// A bit for each coefficient. The sampler tests and sets bits, to find repeated positions, and the
// combiner reads and clears words, to add the sparse polynomial that they make.
//
// It takes a probe in every cycle, and each sees the effect of all those before it. Its contents
// and the positions are secret, and steer no time.
module pqa_hqc_bitmap
  import pqa_hqc_pkg::*;
(
    input logic   clk_i,
    input sweep_t sweep_i,

    input  probe_t probe_i,
    output word_t  word_o,     // four cycles later: the word as the probe found it
    output logic   was_set_o   // five cycles later: the bit, likewise
);

  // A word is written three cycles after it was addressed, so the RAM lags by three probes.
  localparam int unsigned Lag = 3;

  // Index n holds the probe of n cycles ago.
  probe_t [2+Lag:1] probes_q;
  // Index n holds what the probe n cycles older than the one in hand wrote.
  word_t [Lag:1] written_q;
  word_t read, read_q, found, bit_to_set;
  logic [1:0] newest_d, newest_q;  // the index of the newest write to this word, or 0 for none
  logic [7:0] byte_q, bit_q;  // one-hot

  always_comb begin
    newest_d = '0;
    for (int age = Lag; age > 0; age--) begin
      if (probes_q[2+age].valid &&
          probes_q[2+age].position[15:6] == probes_q[2].position[15:6]) begin
        newest_d = 2'(age);
      end
    end
    found = newest_q == '0 ? read_q : written_q[newest_q];
    for (int i = 0; i < 64; i++) bit_to_set[i] = byte_q[i/8] && bit_q[i%8];
  end

  always_ff @(posedge clk_i) begin
    probes_q <= {probes_q[1+Lag:1], probe_i};
    if (sweep_i.active) begin
      probes_q[1] <= '{valid: 1'b1, sets: 1'b0, position: {sweep_i.address[9:0], 6'b0}};
    end

    read_q <= read;
    newest_q <= newest_d;
    byte_q <= 8'b1 << probes_q[2].position[5:3];
    bit_q <= 8'b1 << probes_q[2].position[2:0];

    written_q <= {written_q[Lag-1:1], probes_q[3].sets ? found | bit_to_set : 64'b0};
    word_o <= found;

    was_set_o <= word_o[probes_q[4].position[5:0]];
  end

  pqa_ram #(
      .Width(64),
      .AddressWidth(10)
  ) u_ram (
      .clk_i,
      .write_i        (probes_q[4].valid),
      .write_address_i(probes_q[4].position[15:6]),
      .write_data_i   (written_q[1]),
      .read_address_i (probes_q[1].position[15:6]),
      .read_data_o    (read)
  );

  logic unused_bits;

  assign unused_bits = ^{sweep_i.address[10], probes_q[2+Lag]};

endmodule
