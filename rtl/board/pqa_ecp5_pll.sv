// The ECP5's PLL: clk_o is the reference times Multiplier, over Divider.
//
// The loop closes through an output of its own at the reference's rate, so the phase detector runs
// at that full rate, and the clock can still be any whole fraction of the oscillator. Simulators
// have no model of the primitive, and there the reference passes straight through.
module pqa_ecp5_pll #(
    parameter int unsigned ReferenceHz = 25_000_000,
    parameter int unsigned Multiplier = 24,
    parameter int unsigned Divider = 8
) (
    input  logic reference_i,
    output logic clk_o,
    output logic locked_o
);

  localparam int unsigned OscillatorHz = ReferenceHz * Multiplier;

  if (OscillatorHz < 400_000_000 || OscillatorHz > 800_000_000) begin : g_bad_multiplier
    $error("the oscillator must run at 400 to 800 MHz");
  end
  if (Divider < 1 || Divider > 128) begin : g_bad_divider
    $error("Divider must be 1 to 128");
  end

`ifdef PQA_ECP5
  logic feedback;

  // The attributes set the loop filter, as Project Trellis's ecppll does.
  (* ICP_CURRENT = "12", LPF_RESISTOR = "8", MFG_ENABLE_FILTEROPAMP = "1", MFG_GMCREF_SEL = "2" *)
  EHXPLLL #(
      .CLKI_DIV(1),
      .CLKFB_DIV(1),
      .FEEDBK_PATH("CLKOP"),
      .CLKOP_ENABLE("ENABLED"),
      .CLKOP_DIV(Multiplier),
      .CLKOP_CPHASE(Multiplier - 1),
      .CLKOS_ENABLE("ENABLED"),
      .CLKOS_DIV(Divider),
      .CLKOS_CPHASE(Divider - 1)
  ) u_pll (
      .CLKI(reference_i),
      .CLKFB(feedback),
      .CLKOP(feedback),
      .CLKOS(clk_o),
      .LOCK(locked_o),
      .RST(1'b0),
      .STDBY(1'b0),
      .PHASESEL0(1'b0),
      .PHASESEL1(1'b0),
      .PHASEDIR(1'b1),
      .PHASESTEP(1'b1),
      .PHASELOADREG(1'b1),
      .PLLWAKESYNC(1'b0),
      .ENCLKOP(1'b0),
      .ENCLKOS(1'b0)
  );
`else
  assign clk_o = reference_i;
  assign locked_o = 1'b1;
`endif

endmodule
