// The handshakes of an AXI4-Lite subordinate. Each access becomes a strobe of one cycle, in which
// its address and data stand on the bus. Every output is a register.
//
// Two writes, or two reads, are at least two cycles apart. Read data may be secret, so it is zero
// unless it is valid.
module pqa_axil_port (
    input logic aclk,
    input logic aresetn,

    input  logic        s_axil_awvalid,
    output logic        s_axil_awready,
    input  logic        s_axil_wvalid,
    output logic        s_axil_wready,
    output logic [ 1:0] s_axil_bresp,
    output logic        s_axil_bvalid,
    input  logic        s_axil_bready,
    input  logic        s_axil_arvalid,
    output logic        s_axil_arready,
    output logic [31:0] s_axil_rdata,
    output logic [ 1:0] s_axil_rresp,
    output logic        s_axil_rvalid,
    input  logic        s_axil_rready,

    output logic        write_o,
    input  logic        write_refused_i,
    output logic        read_o,
    input  logic        read_refused_i,
    input  logic [31:0] read_data_i
);

  localparam logic [1:0] Okay = 2'b00, SlaveError = 2'b10;

  logic b_free, r_free;

  assign {s_axil_awready, s_axil_wready, s_axil_arready} = {write_o, write_o, read_o};
  assign b_free = !s_axil_bvalid || s_axil_bready;
  assign r_free = !s_axil_rvalid || s_axil_rready;

  always_ff @(posedge aclk) begin
    write_o <= aresetn && !write_o && s_axil_awvalid && s_axil_wvalid && b_free;
    if (!aresetn || b_free) begin
      s_axil_bvalid <= aresetn && write_o;
      s_axil_bresp  <= aresetn && write_o && write_refused_i ? SlaveError : Okay;
    end

    read_o <= aresetn && !read_o && s_axil_arvalid && r_free;
    if (!aresetn || r_free) begin
      s_axil_rvalid <= aresetn && read_o;
      s_axil_rresp  <= aresetn && read_o && read_refused_i ? SlaveError : Okay;
      s_axil_rdata  <= aresetn && read_o ? read_data_i : '0;
    end
  end

endmodule
