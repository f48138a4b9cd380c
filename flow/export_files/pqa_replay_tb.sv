// Replays a file of stream vectors on a core, and ends in $fatal at the first mismatch.
//
// Give the file as +vectors=PATH. With +stalls, inputs pause and outputs wait at random.
// +cycle_limit=N ends a hang sooner. README.md describes the file's format.
module pqa_replay_tb;

  // Far above any instruction's cycles: only a core that hangs reaches it.
  localparam int unsigned CycleLimit = 10_000_000;
  // The cycle count in the low half of a status word depends on the stalls.
  localparam logic [63:0] StatusMask = 64'hffff_ffff_0000_0000;

  typedef logic [63:0] word_t;

  logic clk_i = 1'b0, rst_i = 1'b1, busy_o;
  word_t pdi_data_i, sdi_data_i, rdi_data_i, pdo_data_o, sdo_data_o;
  logic pdi_last_i, sdi_last_i, pdo_last_o, sdo_last_o;
  logic pdi_valid_i = 1'b0, sdi_valid_i = 1'b0, rdi_valid_i = 1'b0, pdo_valid_o, sdo_valid_o;
  logic pdi_ready_o, sdi_ready_o, rdi_ready_o, pdo_ready_i = 1'b0, sdo_ready_i = 1'b0;

  // Only some cores have this port.
  logic [127:0] kdi_data_i;
  logic kdi_last_i, kdi_valid_i = 1'b0;
  bit kdi_ready_o;

  `PQA_CORE u_core (.abort_i(1'b0), .zeroise_i(1'b0), .*);

  // What is still to be sent or expected in the current instruction.
  word_t pdi[$], sdi[$], rdi[$], pdo[$], sdo[$];
  logic [127:0] kdi[$];
  string path, title;
  bit stalls;
  int unsigned cycle_limit;

  initial forever #5 clk_i = !clk_i;

  function automatic bit willing();
    return !stalls || $urandom_range(3) != 0;
  endfunction

  function automatic void compare(string stream, word_t got, logic last, word_t wanted, int left);
    if (left == 0) $fatal(1, "%s: %s gave an extra word, %h", title, stream, got);
    if (got !== wanted) $fatal(1, "%s: %s gave %h, not %h", title, stream, got, wanted);
    if (last !== (left == 1)) $fatal(1, "%s: %s has `last` in the wrong place", title, stream);
  endfunction

  // The core's ports are registered, so what they show at a falling edge decides the next rising
  // one. Doing everything here leaves no race for a simulator to resolve its own way.
  task automatic serve();
    bit pdi_held = 0, sdi_held = 0, rdi_held = 0, kdi_held = 0;
    for (int unsigned cycle = 0; pdo.size() != 0; cycle++) begin
      if (cycle == cycle_limit) $fatal(1, "%s: no status came", title);
      @(negedge clk_i);
      pdi_valid_i = pdi.size() != 0 && (pdi_held || willing());
      sdi_valid_i = sdi.size() != 0 && (sdi_held || willing());
      rdi_valid_i = rdi.size() != 0 && (rdi_held || willing());
      kdi_valid_i = kdi.size() != 0 && (kdi_held || willing());
      {pdi_data_i, pdi_last_i} = pdi_valid_i ? {pdi[0], pdi.size() == 1} : '0;
      {sdi_data_i, sdi_last_i} = sdi_valid_i ? {sdi[0], sdi.size() == 1} : '0;
      rdi_data_i = rdi_valid_i ? rdi[0] : '0;
      {kdi_data_i, kdi_last_i} = kdi_valid_i ? {kdi[0], kdi.size() == 1} : '0;
      pdo_ready_i = willing();
      sdo_ready_i = willing();

      pdi_held = pdi_valid_i && !pdi_ready_o;
      sdi_held = sdi_valid_i && !sdi_ready_o;
      rdi_held = rdi_valid_i && !rdi_ready_o;
      kdi_held = kdi_valid_i && !kdi_ready_o;
      if (pdi_valid_i && pdi_ready_o) pdi.delete(0);
      if (sdi_valid_i && sdi_ready_o) sdi.delete(0);
      if (rdi_valid_i && rdi_ready_o) rdi.delete(0);
      if (kdi_valid_i && kdi_ready_o) kdi.delete(0);
      if ((pdo_valid_o || sdo_valid_o) && !busy_o) $fatal(1, "%s: output while idle", title);
      if (sdo_valid_o && sdo_ready_i) begin
        compare("sdo", sdo_data_o, sdo_last_o, sdo[0], sdo.size());
        sdo.delete(0);
      end
      if (pdo_valid_o && pdo_ready_i) begin
        compare("pdo", pdo_last_o ? pdo_data_o & StatusMask : pdo_data_o, pdo_last_o, pdo[0],
                pdo.size());
        pdo.delete(0);
      end
    end
    if (pdi.size() + sdi.size() + kdi.size() + sdo.size() != 0) begin
      $fatal(1, "%s: the status came early", title);
    end
    if (!stalls) $display("%s: %0d cycles", title, pdo_data_o[31:0]);
    rdi.delete();
  endtask

  initial begin
    int file, instructions;
    string tag;
    logic [127:0] word;

    stalls = $test$plusargs("stalls") != 0;
    if ($value$plusargs("cycle_limit=%d", cycle_limit) == 0) cycle_limit = CycleLimit;
    if ($value$plusargs("vectors=%s", path) == 0) $fatal(1, "give +vectors=PATH");
    file = $fopen(path, "r");
    if (file == 0) $fatal(1, "cannot read %s", path);
    repeat (2) @(negedge clk_i);
    rst_i = 1'b0;

    instructions = 0;
    while ($fscanf(file, "%s", tag) == 1) begin
      if (tag == "name") begin
        if ($fscanf(file, "%s", title) != 1) $fatal(1, "%s ends within a line", path);
      end else begin
        if ($fscanf(file, "%h", word) != 1) $fatal(1, "%s: %s lacks its word", title, tag);
        // Not a `case`: Icarus cannot run one over a string.
        if (tag == "pdi") pdi.push_back(word_t'(word));
        else if (tag == "sdi") sdi.push_back(word_t'(word));
        else if (tag == "rdi") rdi.push_back(word_t'(word));
        else if (tag == "kdi") kdi.push_back(word);
        else if (tag == "sdo") sdo.push_back(word_t'(word));
        else if (tag == "pdo" || tag == "status") pdo.push_back(word_t'(word));
        else $fatal(1, "%s: unknown tag %s", title, tag);
        if (tag == "status") begin
          serve();
          instructions++;
        end
      end
    end
    if (instructions == 0 || pdi.size() != 0) $fatal(1, "%s is empty or cut short", path);
    $display("PASS: %0d instructions from %s", instructions, path);
    $finish;
  end

endmodule
