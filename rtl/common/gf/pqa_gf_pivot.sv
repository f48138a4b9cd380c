// Finds the first element of a column that is not zero, among the open rows. No register.
module pqa_gf_pivot #(
    parameter int unsigned Bits = 8,
    parameter int unsigned Size = 12
) (
    input  logic [Size-1:0][Bits-1:0] column_i,
    input  logic [Size-1:0]           open_i,
    output logic [Size-1:0]           row_o,     // one-hot, or zero if there is none
    output logic [Bits-1:0]           pivot_o    // or zero
);

  logic [Size-1:0] usable;

  for (genvar row = 0; row < Size; row++) begin : g_row
    assign usable[row] = open_i[row] && column_i[row] != '0;
    assign row_o[row]  = usable[row] && (usable & ~({Size{1'b1}} << row)) == '0;
  end

  // A knock-out tree finds the value without waiting for row_o.
  always_comb begin
    logic [Size-1:0][Bits-1:0] value;
    logic [Size-1:0] found;
    value = column_i;
    found = usable;
    for (int span = 1; span < Size; span *= 2) begin
      for (int row = 0; row + span < Size; row += 2 * span) begin
        value[row] = found[row] ? value[row] : value[row+span];
        found[row] |= found[row+span];
      end
    end
    pivot_o = found[0] ? value[0] : '0;
  end

endmodule
