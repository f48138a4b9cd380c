// Checks the public key as it streams in, and sets the coefficients of two monomials side by side.
//
// A monomial has m = 2n coefficients, so a round of n words holds two monomials, and a word may
// straddle them. Four rounds fit in two banks, one for each half of a word. Turn j of a round needs
// half-words j and n + j. For an odd n these are in different banks. For an even n they are because
// the second monomial's words are stored with their halves exchanged. Either way, bank j mod 2 has
// the first monomial's. The last round has no second monomial, and reads zeros in its place.
module pqa_smes_key_buffer
  import pqa_m31_pkg::*;
  import pqa_smes_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input  logic [6:0] n_i,
    input  logic       start_i,
    output logic       bad_o,    // a coefficient is not below q, 2 cycles after its word

    input  logic [3:0][31:0] word_i,
    input  logic             word_last_i,
    input  logic             word_valid_i,
    output logic             word_ready_o,

    input  logic   room_i,      // a few more words may come after it falls
    output round_t complete_o,  // rounds so far
    output logic   ended_o,     // and they are all

    input  turn_t               turn_i,
    output element_t [1:0][1:0] banks_o,  // 3 cycles after the turn, and zero without one

    input logic sweep_i,
    // verilator lint_off UNUSEDSIGNAL
    input address_t sweep_address_i  // its low bits are zeroed while sweep_i is high
    // verilator lint_on UNUSEDSIGNAL
);

  typedef struct packed {
    round_t round;
    logic [6:0] word;
  } place_t;

  logic [6:0] word_q;
  logic [3:0][31:0] taken_q;
  place_t write_place_q;
  logic running_q, exchanges_q, write_q, in_fire, ends_round;

  assign in_fire = word_valid_i && word_ready_o;
  assign ends_round = word_q == n_i - 1'b1 || word_last_i;

  always_ff @(posedge clk_i) begin
    taken_q <= !in_fire ? '0 : exchanges_q ? {word_i[1:0], word_i[3:2]} : word_i;
    write_q <= in_fire || sweep_i;
    write_place_q <= sweep_i ? place_t'(sweep_address_i) : '{complete_o, word_q};
    bad_o <= 1'b0;
    for (int e = 0; e < 4; e++) if (is_out_of_range(taken_q[e])) bad_o <= 1'b1;

    if (in_fire) begin
      word_q <= ends_round ? '0 : word_q + 1'b1;
      if (word_q == (n_i - 1'b1) >> 1) exchanges_q <= !n_i[0];
      if (ends_round) begin
        complete_o  <= complete_o + 1'b1;
        exchanges_q <= 1'b0;
      end
      if (word_last_i) begin
        running_q <= 1'b0;
        ended_o   <= 1'b1;
      end
    end
    word_ready_o <= running_q && room_i && !(in_fire && word_last_i);

    if (start_i || clear_i) begin
      {word_q, exchanges_q, complete_o, ended_o, word_ready_o} <= '0;
      running_q <= !clear_i;
    end
  end

  for (genvar bank = 0; bank < 2; bank++) begin : g_bank
    place_t place_q;
    logic [1:0] wanted_q;
    element_t [1:0] stored;
    logic is_second;

    assign is_second = turn_i.index[0] != 1'(bank);

    always_ff @(posedge clk_i) begin
      place_q <= '{turn_i.round, 7'((8'(turn_i.index) + (is_second ? 8'(n_i) : '0)) >> 1)};
      wanted_q <= {wanted_q[0], turn_i.valid && !(is_second && turn_i.is_last_round)};
      banks_o[bank] <= wanted_q[1] ? stored : '0;
    end

    pqa_ram #(
        .Width($bits(stored)),
        .AddressWidth($bits(place_t))
    ) u_memory (
        .clk_i,
        .write_i(write_q),
        .write_address_i(write_place_q),
        .write_data_i({taken_q[2*bank+1][30:0], taken_q[2*bank][30:0]}),
        .read_address_i(place_q),
        .read_data_o(stored)
    );
  end

endmodule
