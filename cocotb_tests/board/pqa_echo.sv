// The smallest thing with a core's ports, for trying the bitstream flow. It keeps every port alive:
// pdo gives the sum of a pdi and a kdi word, and sdo that of an sdi word and a coin.
module pqa_echo (
    input  logic clk_i, rst_i, abort_i, zeroise_i,
    output logic busy_o,
    input  logic [127:0] kdi_data_i,
    input  logic [63:0] pdi_data_i, sdi_data_i, rdi_data_i,
    input  logic pdi_last_i, sdi_last_i, kdi_last_i,
    input  logic pdi_valid_i, sdi_valid_i, rdi_valid_i, kdi_valid_i,
    output logic pdi_ready_o, sdi_ready_o, rdi_ready_o, kdi_ready_o,
    output logic [63:0] pdo_data_o, sdo_data_o,
    output logic pdo_last_o, sdo_last_o, pdo_valid_o, sdo_valid_o,
    input  logic pdo_ready_i, sdo_ready_i
);

  assign {kdi_ready_o, rdi_ready_o} = {pdi_ready_o, sdi_ready_o};

  always_ff @(posedge clk_i) begin
    busy_o <= pdo_valid_o || sdo_valid_o;
    pdi_ready_o <= pdi_valid_i && kdi_valid_i && !pdi_ready_o && !pdo_valid_o;
    sdi_ready_o <= sdi_valid_i && rdi_valid_i && !sdi_ready_o && !sdo_valid_o;
    pdo_valid_o <= pdi_ready_o || (pdo_valid_o && !pdo_ready_i);
    sdo_valid_o <= sdi_ready_o || (sdo_valid_o && !sdo_ready_i);
    if (pdi_ready_o) pdo_data_o <= pdi_data_i ^ kdi_data_i[63:0] ^ kdi_data_i[127:64];
    if (pdi_ready_o) pdo_last_o <= pdi_last_i && kdi_last_i;
    if (sdi_ready_o) {sdo_last_o, sdo_data_o} <= {sdi_last_i, sdi_data_i ^ rdi_data_i};
    if (rst_i || abort_i || zeroise_i) {pdi_ready_o, sdi_ready_o, pdo_valid_o, sdo_valid_o} <= '0;
  end

endmodule
