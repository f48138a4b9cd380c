// The parameters of FIPS 204's table 1 that the datapath needs.
package pqa_mldsa_sets_pkg;
  import pqa_mldsa_field_pkg::*;
  import pqa_mldsa_pkg::*;

  // Applied to constants, this makes each bit of a parameter one LUT, and needs no adder.
  function automatic int unsigned by_set(set_t set, int unsigned of_44, int unsigned of_65,
                                         int unsigned of_87);
    return (set.is_44 ? of_44 : 0) | (set.is_65 ? of_65 : 0) | (set.is_87 ? of_87 : 0);
  endfunction

  // A unit that is built alone uses only some of these.
  // verilator lint_off UNUSEDPARAM

  localparam int unsigned Gamma1Of44 = 2 ** 17, Gamma1 = 2 ** 19;
  localparam int unsigned Gamma2Of44 = (Q - 1) / 88, Gamma2 = (Q - 1) / 32;
  localparam int unsigned BetaOf44 = 78, BetaOf65 = 196, BetaOf87 = 120;
  localparam int unsigned TauOf44 = 39, TauOf65 = 49, TauOf87 = 60;
  localparam int unsigned OmegaOf44 = 80, OmegaOf65 = 55, OmegaOf87 = 75;
  localparam int unsigned RowsOf44 = 4, RowsOf65 = 6, RowsOf87 = 8;

  // verilator lint_on UNUSEDPARAM

  // The bits of a packed coefficient, which are also the nibbles of a quad.
  function automatic logic [4:0] bits_of(format_e format, set_t set);
    unique case (format)
      FormatS1, FormatS2: return 5'(by_set(set, 3, 4, 3));
      FormatT0: return 13;
      FormatT1: return 10;
      FormatZ: return 5'(by_set(set, 18, 20, 20));
      default: return 5'(by_set(set, 6, 4, 4));
    endcase
  endfunction

endpackage
