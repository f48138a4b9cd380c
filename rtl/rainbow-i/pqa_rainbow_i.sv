// The core for rainbow-i. rtl/rainbow/ holds the design.
module pqa_rainbow_i (
    input  logic clk_i,
    input  logic rst_i,
    input  logic abort_i,
    input  logic zeroise_i,
    output logic busy_o,

    input  logic [63:0] pdi_data_i,
    input  logic        pdi_last_i,
    input  logic        pdi_valid_i,
    output logic        pdi_ready_o,
    input  logic [63:0] sdi_data_i,
    input  logic        sdi_last_i,
    input  logic        sdi_valid_i,
    output logic        sdi_ready_o,
    input  logic [63:0] rdi_data_i,
    input  logic        rdi_valid_i,
    output logic        rdi_ready_o,
    output logic [63:0] pdo_data_o,
    output logic        pdo_last_o,
    output logic        pdo_valid_o,
    input  logic        pdo_ready_i,
    output logic [63:0] sdo_data_o,
    output logic        sdo_last_o,
    output logic        sdo_valid_o,
    input  logic        sdo_ready_i
);

  pqa_rainbow #(
      .CoreId    (pqa_rainbow_ids_pkg::CoreRainbowI),
      .Set       (pqa_rainbow_sets_pkg::RainbowI),
      .Stride    (5),
      .Contexts  (2),
      .WorksAhead(1'b0)
  ) u_core (.*);

endmodule
