// A register that synthesis does not merge with its equals, so that each can lie near its loads.
module pqa_ntru_copy #(
    parameter int unsigned Width = 1
) (
    input  logic             clk_i,
    input  logic [Width-1:0] data_i,
    output logic [Width-1:0] data_o
);

  (* keep *) always_ff @(posedge clk_i) data_o <= data_i;

endmodule
