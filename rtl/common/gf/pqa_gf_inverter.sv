// The inverse of an element of GF(16) or GF(256), with no register. Zero gives zero.
module pqa_gf_inverter
  import pqa_gf_pkg::*;
#(
    parameter int unsigned Bits = 8,  // 4 or 8
    // 0: a table. 1: the conjugate over the norm, which leaves an inverse in GF(16).
    parameter int unsigned Architecture = 0
) (
    input  logic [Bits-1:0] element_i,
    output logic [Bits-1:0] inverse_o
);

  if (!(Bits inside {4, 8} && Architecture <= 1)) begin : g_bad
    $error("Bits must be 4 or 8, and Architecture 0 or 1");
  end

  // The norm lies in GF(4), where the inverse is the square.
  function automatic logic [3:0] inverse_16(logic [3:0] a);
    logic [3:0] conjugate;
    logic [1:0] norm;
    conjugate = a ^ a >> 2;
    norm = 2'(product_16(a, conjugate, 1'b0));
    return product_16(conjugate, 4'(product_4(norm, norm, 1'b0)), 1'b0);
  endfunction

  function automatic logic [Bits-1:0] inverse(gf_t a);
    gf_t conjugate;
    if (Bits == 4) return Bits'(inverse_16(a[3:0]));
    conjugate = a ^ a >> 4;
    return Bits'(product_256(conjugate, 8'(inverse_16(4'(product_256(a, conjugate, 1'b0)))), 1'b0));
  endfunction

  if (Architecture == 0) begin : g_table
    logic [2**Bits-1:0][Bits-1:0] inverses;

    for (genvar a = 0; a < 2 ** Bits; a++) begin : g_entry
      localparam logic [Bits-1:0] Inverse = inverse(8'(a));
      assign inverses[a] = Inverse;
    end

    // A tree of choices. Yosys would make an indexed table a ROM, and move the register that feeds
    // it to its far side.
    always_comb begin
      logic [2**Bits-1:0][Bits-1:0] choices;
      choices = inverses;
      for (int place = 0; place < Bits; place++) begin
        for (int i = 0; i < 2 ** (Bits - 1 - place); i++) begin
          choices[i] = element_i[place] ? choices[2*i+1] : choices[2*i];
        end
      end
      inverse_o = choices[0];
    end
  end else begin : g_tower
    assign inverse_o = inverse(8'(element_i));
  end

endmodule
