// The SMES algorithms as a table: each step's tasks for the units, a cycle after progress_i.
//
// The table is written once for any s, and becomes constants for each set.
module pqa_smes_step_table
  import pqa_m31_pkg::*;
  import pqa_smes_pkg::*;
(
    input logic clk_i,

    input set_t      set_i,
    input item_t     last_item_i,
    input progress_t progress_i,

    output tasks_t tasks_o
);

  // The functions take integers for brevity, and keep the bits that their fields have.
  // verilator lint_off UNUSEDSIGNAL

  // A loop whose b counts rows, `lanes` to a chunk. With one lane it counts chunks.
  function automatic loop_t nest(loop_e kind, int outer, int middle, int inner, int lanes = 1);
    loop_t loop = '0;
    loop.kind = kind;
    loop.last_c = column_t'(outer - 1);
    loop.last_b = 8'(middle - 1);
    loop.last_a = 8'(inner - 1);
    loop.last_lane = lane_t'(lanes - 1);
    return loop;
  endfunction

  function automatic corner_t corner(int shelf, int column = 0);
    return '{used: 1'b1, shelf: shelf_t'(shelf), column: column_t'(column)};
  endfunction

  function automatic corner_t in_work(int shelf, int column = 0);
    return '{used: 1'b0, shelf: shelf_t'(shelf), column: column_t'(column)};
  endfunction

  function automatic loop_t load(int rows, int columns, int lanes, corner_t target);
    loop_t loop = nest(LoopLoadPairs, 1, rows, (columns + 1) / 2, lanes);
    loop.target   = target;
    loop.odd_rows = columns[0];
    return loop;
  endfunction

  // The first `rows` places may hold a pivot, and `places` are kept up to date.
  function automatic system_t system(goal_e goal, int rows, int places, int lanes, int unknowns,
                                     int columns);
    system_t made = '0;
    int last_chunk = (places - 1) / lanes;
    for (int l = 0; l < Lanes; l++) begin
      made.rows[l] = l < lanes;
      made.last_rows[l] = l < lanes && last_chunk * lanes + l < rows;
    end
    made.last_chunk = chunk_t'(last_chunk);
    made.last_column = column_t'(columns - 1);
    made.last_unknown = column_t'(unknowns - 1);
    made.goal = goal;
    return made;
  endfunction

  function automatic job_t send(int address, int words, logic secret, logic trails = 1'b0);
    job_t job = '0;
    job.address = address_t'(address);
    job.words   = 8'(words);
    job.secret  = secret;
    job.trails  = trails;
    return job;
  endfunction

  function automatic job_t hash(int address, int words, logic secret, int digest_address);
    job_t job = send(address, words, secret);
    job.hashes = 1'b1;
    job.digest_address = address_t'(digest_address);
    return job;
  endfunction

  // verilator lint_on UNUSEDSIGNAL

  tasks_t of_set[Sets];
  progress_t now;
  int unsigned item_digest, plaintext, bank, other_bank, shelf;
  corner_t first_factor;

  assign now = progress_i;
  assign item_digest = 32'(now.item) * DigestWords;
  assign plaintext = 32'(plaintext_address(now.item));
  assign bank = now.bank ? BankWords : 0;
  assign other_bank = now.bank ? 0 : BankWords;
  assign shelf = now.bank ? VectorShelves : 0;
  assign first_factor = corner(ShelfBC, now.exchanged ? ColumnC : 0);

  for (genvar i = 0; i < Sets; i++) begin : g_set
    localparam int S = SmallestRing + i, N = S * S, M = 2 * N;
    localparam int Used = used_lanes(S), Chunks = chunks(S);
    // The chunks of m rows, and of the n + 1 of U and V, with a row in every lane.
    localparam int TallChunks = (M + Lanes - 1) / Lanes, FormChunks = N / Lanes + 1;
    localparam int EvenImage = PlaintextsBase, OddImage = EvenImage + M;
    // A bank's scalars. y replaces the ciphertext, and the second preimage replaces E_2.
    localparam int Tag = M, Temporary = Tag + DigestWords, Kernel = Temporary + N;
    localparam int Plus = Temporary, Minus = N, Secret = 0, End = Kernel + N;
    // The root is the 29th square, since (q + 1) / 4 = 2^29. The 30th checks it.
    localparam int Squarings = 30;

    localparam system_t First = system(GoalSolutions, S, S, Used, S, S);
    localparam system_t Both = system(GoalSolutions, S, S, Used, S, 2 * S);
    localparam system_t Large = system(GoalKernel, N, N, Used, N, N);
    localparam system_t Scale = system(GoalKernel, N, N, Used, 2, 2);
    localparam system_t RankOfS = system(GoalSolutions, M, M, Lanes, M, M);
    localparam system_t RankOfT = system(GoalSolutions, N, N, Lanes, N, N);
    localparam system_t InverseOfS = system(GoalInverse, M, M, Lanes, M, M + 1);
    localparam system_t InverseOfT = system(GoalTransposed, N, N + 1, Lanes, N, N);

    tasks_t t;

    assign of_set[i] = t;

    always_comb begin
      t = '0;
      case (now.step)
        // ---- LOAD_PRIVATE. Wiping first leaves nothing of a larger key. ----
        StepWipeKey: t.wipe = '{last: address_t'(12 * ShelfWords - 1), bank: 1'b0, default: 1'b1};
        StepLoadS, StepDrawS: begin
          t.loop = load(M, M + 1, Lanes, corner(ShelfS));
          t.loop.sums = 1'b1;
          t.loop.draws = now.step == StepDrawS;
        end
        StepLoadB: t.loop = load(N, N, Used, corner(ShelfBC));
        StepLoadC: t.loop = load(N, N, Used, corner(ShelfBC, ColumnC));
        StepLoadT: t.loop = load(N, N + 1, Used, corner(ShelfT));

        // ---- ENCAPS ----
        StepReadCoins: begin
          t.loop = nest(LoopCoins, 1, 1, N);
          t.loop.last_b = 8'(last_item_i);
          t.loop.draws = 1'b1;
        end
        StepStreamKey: t.loop = nest(LoopMonomials, N + 1, N + 1, MaxBatch);
        StepHashTag: t.job = hash(plaintext, N, 1'b0, TagsBase | item_digest);
        StepHashSecret: t.job = hash(plaintext, N, 1'b1, SecretsBase | item_digest);
        StepGatherFirst: begin
          t.loop = nest(LoopGather, 1, M, 1);
          t.landing.address = address_t'(EvenImage);
        end
        // The next item is gathered meanwhile. What is gathered after the last is never sent.
        StepSendImage: begin
          t.job = send(now.item[0] ? OddImage : EvenImage, M, 1'b0);
          t.loop = nest(LoopGather, 1, M, 1);
          t.loop.item = now.item + 1'b1;
          t.landing.address = address_t'(now.item[0] ? EvenImage : OddImage);
        end
        StepSendTag: t.job = send(TagsBase | item_digest, DigestWords, 1'b0);
        StepSendSecrets: t.job = send(SecretsBase, (32'(last_item_i) + 1) * DigestWords, 1'b1);
        // At least four items' room: that covers the two images, and the key buffer's 512 words.
        StepWipeBatch: begin
          t.wipe.last  = plaintext_address(last_item_i | 4'd3, PlaintextStride - 1);
          t.wipe.lanes = 1'b1;
        end

        // ---- DECAPS. y = S^-1(c), which is E_1 and then E_2. ----
        StepApplyS: begin
          t.loop = nest(LoopAffine, 1, TallChunks, N + 2);
          t.loop.address = address_t'(bank);
          t.loop.key = corner(ShelfS);
          t.loop.target = in_work(shelf);
          t.loop.constant = 1'b1;
        end
        StepGetY: begin
          t.loop = nest(LoopGet, 1, M, 1, Lanes);
          t.loop.work = corner(shelf);
          t.loop.flat = 1'b1;
          t.landing.address = address_t'(bank);
        end

        // G = E_1^-1 * E_2, with the two exchanged if E_1 is singular. It comes out transposed.
        StepPutFirst, StepPutBoth: begin
          t.loop = nest(LoopPut, now.step == StepPutBoth ? 2 : 1, S, S, Used);
          t.loop.address = address_t'(bank);
          t.loop.target = in_work(shelf);
          t.loop.exchanged = now.exchanged;
        end
        StepTestFirst, StepDivide, StepGetQuotient: begin
          t.system = now.step == StepTestFirst ? First : Both;
          t.system.shelf = shelf_t'(shelf);
          t.rank = column_t'(S);
          t.landing.address = address_t'(bank | Temporary);
        end

        // The line of solutions of B(u) * G - C(u) = 0.
        StepSpreadQuotient, StepSpreadFactor: begin
          t.loop = nest(LoopSpread, 1, S, S);
          t.loop.address = address_t'(bank | Temporary);
          t.loop.exchanged = now.step == StepSpreadQuotient;
        end
        StepBuildSystem: begin
          t.loop = nest(LoopProduct, N, Chunks, S + 1);
          t.loop.key = first_factor;
          t.loop.target = in_work(shelf);
          t.loop.subtracts = 1'b1;
        end
        StepStartSolver: begin
          t.system = Large;
          t.system.shelf = now.young ? shelf_t'(VectorShelves) : '0;
        end
        StepGetKernel: begin
          t.rank = column_t'(N - 1);
          t.landing.address = address_t'(bank | Kernel);
        end

        // A(v) * B(v) must be a multiple k^2 of E_1. The other half of F(k * v) = y then follows,
        // since C(v) = B(v) * G. The kernel of the two, side by side, is (k^2, -1).
        StepPutKernel: begin
          t.loop = nest(LoopPut, 1, N, 1, Used);
          t.loop.address = address_t'(bank | Kernel);
          t.loop.target = corner(ShelfT, ColumnScratch);
        end
        StepApplyFactor: begin
          t.loop = nest(LoopMultiply, 1, Chunks, N);
          t.loop.address = address_t'(bank | Kernel);
          t.loop.key = first_factor;
          t.loop.target = in_work(shelf);
          t.loop.erases = 1'b1;
        end
        StepGetFactor: begin
          t.loop = nest(LoopGet, 1, N, 1, Used);
          t.loop.work = corner(shelf);
          t.landing.address = address_t'(bank | Temporary);
        end
        StepCentralMap: begin
          t.loop = nest(LoopProduct, 1, Chunks, S);
          t.loop.key = corner(ShelfT, ColumnScratch);
          t.loop.target = in_work(shelf);
        end
        StepPutY: begin
          t.loop = nest(LoopPut, 1, N, 1, Used);
          t.loop.address = address_t'(bank | (now.exchanged ? N : 0));
          t.loop.target = in_work(shelf, 1);
        end
        // If the product is zero the kernel begins with -1, which has no root.
        StepFindScale, StepGetScale: begin
          t.system = Scale;
          t.system.shelf = shelf_t'(shelf);
          t.rank = 1;
          t.landing.address = address_t'(bank | Temporary);
        end
        StepRoot: begin
          t.loop = nest(LoopRoot, 1, Squarings, MultiplierLatency + 1);
          t.loop.address = address_t'(bank | Temporary);
        end

        // With T^-1 = [M | t] and w = M * k * v, the preimages are w + t and -(w - t).
        StepApplyT: begin
          t.loop = nest(LoopMultiply, 1, Chunks, N);
          t.loop.address = address_t'(bank | Kernel);
          t.loop.key = corner(ShelfT);
          t.loop.target = in_work(shelf);
          t.loop.scaled = 1'b1;
        end
        StepGetPlus, StepGetMinus: begin
          t.loop = nest(LoopGet, 1, N, 1, Used);
          t.loop.key = corner(ShelfT, N);
          t.loop.work = corner(shelf);
          t.loop.negative = now.step == StepGetMinus;
          t.landing.negated = now.step == StepGetMinus;
          t.landing.address = address_t'(bank | (now.step == StepGetMinus ? Minus : Plus));
        end
        StepHashPlus, StepHashMinus: begin
          t.job = hash(bank | (now.step == StepHashPlus ? Plus : Minus), N, 1'b0, bank | Tag);
          t.job.compares = 1'b1;
        end
        StepHashChosen: t.job = hash(bank | (now.plus ? Plus : Minus), N, 1'b1, bank | Secret);
        StepSendSecret: t.job = send(bank | Secret, DigestWords, 1'b1);

        // A solver that has the next system has overwritten all that it held of this one.
        StepEraseScratch: begin
          t.loop = nest(LoopCopy, 1, Chunks, 1);
          t.loop.target = corner(ShelfT, ColumnScratch);
        end
        StepEraseWork: begin
          t.loop = nest(LoopCopy, 1, Chunks, 2);
          t.loop.target = in_work(shelf);
        end
        StepEraseHeld: begin
          t.loop = nest(LoopEraseHeld, 1, 1, now.solving ? SolverHeld : 2 ** $bits(held_address_t));
        end
        StepWipeItem: begin
          t.wipe.last   = address_t'(End - 1);
          t.wipe.bank   = now.bank;
          t.wipe.solver = !now.solving;
        end

        // ---- KEYGEN. Nothing is sent until copies of S and T have shown their ranks. ----
        StepDrawBC: begin
          t.loop = nest(LoopLoad, 1, M, N, Lanes);
          t.loop.draws = 1'b1;
        end
        StepDrawT: begin
          t.loop = nest(LoopLoad, N, N + 1, 1, Lanes);
          t.loop.target = corner(ShelfU);
          t.loop.draws = 1'b1;
        end
        StepCopyS, StepCopyT: begin
          t.loop = now.step == StepCopyS ? nest(LoopCopy, 1, TallChunks, M) :
                                           nest(LoopCopy, 1, FormChunks, N);
          t.loop.key = corner(now.step == StepCopyS ? ShelfS : ShelfU);
          t.loop.target = corner(ShelfV);
        end
        StepTestS, StepTestT: begin
          t.system = now.step == StepTestS ? RankOfS : RankOfT;
          t.system.in_key = 1'b1;
          t.system.shelf = shelf_t'(ShelfV);
          t.rank = column_t'(now.step == StepTestS ? M : N);
        end

        // V, a row of B or C at a time.
        StepGetRowOfBC, StepSendBC: begin
          t.loop = nest(LoopGet, 1, 1, N, Lanes);
          t.loop.work = corner(0);
          t.loop.first_row = now.row;
          t.job = send(0, N, 1'b1, 1'b1);
        end
        StepMultiplyByT: begin
          t.loop = nest(LoopMultiply, 1, FormChunks, N);
          t.loop.key = corner(ShelfU);
          t.loop.target = corner(ShelfV, 32'(now.row));
        end
        StepMoveBC: begin
          t.loop = nest(LoopCopy, 1, VectorShelves, N);
          t.loop.work = corner(ShelfCentral);
          t.loop.target = corner(ShelfU, ColumnC);
        end
        StepRestoreBC: begin
          t.loop = nest(LoopCopy, 1, VectorShelves, N);
          t.loop.key = corner(ShelfU, ColumnC);
          t.loop.target = in_work(ShelfCentral);
        end

        // For one i, and a chunk of j, the central images: the coefficients of z_i z_j in F(T z).
        StepGetColumnOfU, StepGetColumnOfV: begin
          t.loop = nest(LoopGet, 1, 1, now.step == StepGetColumnOfU ? N : M, Lanes);
          t.loop.key = corner(now.step == StepGetColumnOfU ? ShelfU : ShelfV);
          t.loop.first_row = now.row;
          t.landing.address = address_t'(TermsBase);
          if (now.step == StepGetColumnOfV) t.landing.address = address_t'(TermsBase + RightTerms);
        end
        StepExpandCentral: begin
          t.loop = nest(LoopCentral, 2 * S, S, 2 * S, Lanes);
          t.loop.key = corner(ShelfV);
          t.loop.first_row.chunk = now.j[7:5];
          t.loop.target = in_work(ShelfCentral);
        end
        // That counts z_i^2 twice. It is the first monomial of its i, so it is fetched here.
        StepGetCentral: begin
          t.loop = nest(LoopGet, 1, 1, M, Lanes);
          t.loop.work = corner(ShelfCentral);
          t.loop.first_row.lane = now.j[4:0];
          t.landing.address = address_t'(bank | M);
          t.landing.halved = now.squares;
        end
        // S times one image. The last monomial's coefficients leave meanwhile, and the next image
        // follows them into the other bank.
        StepCompose, StepSendLast: begin
          t.loop = nest(LoopAffine, 1, TallChunks, N + 2);
          t.loop.address = address_t'(bank | M);
          t.loop.key = corner(ShelfS);
          t.loop.work = corner(ShelfCentral);
          t.loop.target = in_work(ShelfCoefficients, now.bank ? OddCoefficients : 0);
          t.loop.constant = now.is_constant;
          t.loop.fetches = 1'b1;
          t.loop.image_lane = now.j[4:0] + 1'b1;
          t.landing.address = address_t'(other_bank);
          t.job = send(other_bank, M, 1'b0, 1'b1);
        end

        // The private key, a row at a time.
        StepInvertS, StepInvertT: begin
          t.system = now.step == StepInvertS ? InverseOfS : InverseOfT;
          t.system.in_key = 1'b1;
          t.system.shelf = shelf_t'(now.step == StepInvertS ? ShelfS : ShelfU);
        end
        StepSendS: t.job = send(0, M + 1, 1'b1, 1'b1);
        StepSendT: t.job = send(0, N + 1, 1'b1, 1'b1);
        StepWipeAll: t.wipe = '{last: '1, bank: 1'b0, default: 1'b1};
        default: ;
      endcase
    end
  end

  always_ff @(posedge clk_i) tasks_o <= of_set[set_i];

endmodule
