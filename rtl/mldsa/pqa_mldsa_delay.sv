// A delay line that never stops: registers if it is short, and LUT RAM if it is long.
//
// It has no reset. Zeros at the input wipe it. park_i only puts the RAM's pointer at a known place,
// and must come while the line holds nothing of use.
module pqa_mldsa_delay #(
    parameter int unsigned Width  = 23,
    parameter int unsigned Cycles = 1
) (
    input  logic             clk_i,
    input  logic             park_i,
    input  logic [Width-1:0] data_i,
    output logic [Width-1:0] data_o
);

  localparam int unsigned AddressWidth = $clog2(Cycles);

  if (Cycles >= 8) begin : g_ram
    (* ram_style = "distributed" *) logic [Width-1:0] words_q[2**AddressWidth];
    logic [AddressWidth-1:0] read_q, write_q;

    always_ff @(posedge clk_i) begin
      read_q <= park_i ? '0 : read_q + 1'b1;
      write_q <= read_q + AddressWidth'(Cycles);
      words_q[write_q] <= data_i;
      data_o <= words_q[read_q];
    end
  end else begin : g_registers
    logic [Cycles-1:0][Width-1:0] words_q;
    logic unused_park;

    always_ff @(posedge clk_i) words_q <= (Cycles * Width)'({words_q, data_i});

    assign data_o = words_q[Cycles-1];
    assign unused_park = park_i;
  end

endmodule
