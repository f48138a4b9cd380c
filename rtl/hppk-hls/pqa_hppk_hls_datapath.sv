// The public key, the coins in use, and the three kernels of hls/kernels/hppk.x, which do all the
// arithmetic: an order becomes a monomial, then a term, then part of a sum.
//
// It never stalls. Everything but the key and a finished sum is secret. Idle orders flush the
// pipelines with zeros, and wiping_i also drops the sum and holds back the results on their way.
module pqa_hppk_hls_datapath
  import pqa_hppk_hls_pkg::*;
(
    input logic clk_i,
    input logic wiping_i,

    input order_t       order_i,
    input coefficient_t bytes_i,  // zero unless the order took some

    output element_t secret_o,
    output logic     secret_valid_o,
    output sum_t     sum_o,
    output logic     sum_valid_o
);

  typedef struct packed {
    logic         is_secret;
    term_t        term;
    key_address_t address;
  } tag_t;

  (* ram_style = "distributed" *) coefficient_t key_q[2**$bits(key_address_t)];

  always_ff @(posedge clk_i) if (order_i.write_key) key_q[order_i.address] <= bytes_i;

  // x mod p is the monomial with u = x and the power 0.
  element_t [MaxNoise-1:0] noise_q;
  element_t drawn, x_q, u_q, monomial;
  logic [1:0] power_q;
  tag_t tag_q, monomial_tag;

  assign drawn = element_t'(bytes_i);

  always_ff @(posedge clk_i) begin
    if (order_i.new_x) x_q <= drawn;
    for (int j = 0; j < MaxNoise; j++) begin
      if (order_i.new_u && order_i.noise == 2'(j)) noise_q[j] <= drawn;
    end
    u_q <= order_i.term.valid && !order_i.new_u ? noise_q[order_i.noise] : drawn;
    if (!order_i.drawing) {x_q, u_q, noise_q} <= '0;
    power_q <= order_i.power;
    tag_q <= '{is_secret: order_i.new_x, term: order_i.term, address: order_i.address};
  end

  pqa_xls_hppk_monomial u_monomial (
      .clk  (clk_i),
      .tag  (tag_q),
      .u    (u_q),
      .x    (x_q),
      .power(power_q),
      .out  ({monomial_tag, monomial})
  );

  assign secret_o = monomial;
  assign secret_valid_o = monomial_tag.is_secret && !wiping_i;

  coefficient_t coefficient_q;
  element_t value_q;
  term_t place_q, place;
  logic [pqa_xls_hppk_term_pkg::OutBits-$bits(term_t)-1:0] term;
  sum_t sum_d;
  logic summed_q;

  always_ff @(posedge clk_i) begin
    coefficient_q <= key_q[monomial_tag.address];
    value_q <= monomial_tag.term.valid ? monomial : '0;
    place_q <= monomial_tag.term;
    sum_o <= wiping_i ? '0 : sum_d;
    summed_q <= place.valid && place.last;
  end

  pqa_xls_hppk_term u_term (
      .clk        (clk_i),
      .tag        (place_q),
      .coefficient(coefficient_q),
      .value      (value_q),
      .out        ({place, term})
  );

  pqa_xls_hppk_accumulate u_accumulate (
      .sum   (sum_o),
      .addend(term),
      .first (place.first),
      .out   (sum_d)
  );

  assign sum_valid_o = summed_q && !wiping_i;

endmodule
