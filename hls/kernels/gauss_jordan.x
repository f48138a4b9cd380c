// N equations over GF(256), solved by Gauss-Jordan elimination in N steps whatever the entries are.
//
// A row is its N coefficients and its right-hand side. Every step moves the columns one place left,
// so the pivot's column is always column 0, and the solution ends there. No rows are swapped. With
// a the pivot's column, step k is
//
//   r = the first row from k on with a[r] != 0, and the system is singular if there is none
//   p = row k, plus row r if r != k
//   row i += p * (a[i] + (i == k)) / a[r], for every i at once
//
// `plan` is the narrow, deep part, and may be pipelined. `eliminate` is the wide, shallow one.
import gf256;

struct Plan<N: u32> { no_pivot: bool, pivot_row: u8[N], factors: u8[N] }

// `turn` has bit k set, and `open` the bits from k on. With both zero the plan adds nothing.
fn plan<N: u32, M: u32 = {N + u32:1}>(rows: u8[M][N], turn: uN[N], open: uN[N]) -> Plan<N> {
    let (column, nonzero) = for (i, (column, nonzero)) in u32:0..N {
        let entry = rows[i][0];
        (update(column, i, entry), bit_slice_update(nonzero, i, entry != u8:0))
    }((zero!<u8[N]>(), uN[N]:0));
    let found = one_hot(nonzero & open, true);
    let inverse = gf256::inverse(one_hot_sel(found as uN[N], column));
    let summed = found as uN[N] | turn;
    for (i, plan) in u32:0..N {
        let entry = for (row, sum) in u32:0..N {
            sum ^ (rows[row][i + u32:1] & signex(summed[row+:u1], sum))
        }(u8:0);
        let factor = gf256::multiply(inverse, column[i] ^ turn[i+:u1] as u8);
        Plan {
            pivot_row: update(plan.pivot_row, i, entry),
            factors: update(plan.factors, i, factor),
            ..plan
        }
    }(Plan<N> { no_pivot: found[N+:u1], pivot_row: zero!<u8[N]>(), factors: zero!<u8[N]>() })
}

// `entering` becomes the last column, so with a plan that adds nothing this loads the matrix.
fn eliminate<N: u32, M: u32 = {N + u32:1}>
    (rows: u8[M][N], plan: Plan<N>, entering: u8[N]) -> u8[M][N] {
    for (i, next) in u32:0..N {
        let rest = for (j, rest) in u32:0..N {
            let addend = gf256::multiply(plan.factors[i], plan.pivot_row[j]);
            update(rest, j, rows[i][j + u32:1] ^ addend)
        }(zero!<u8[N]>());
        update(next, i, rest ++ [entering[i]])
    }(rows)
}

// The whole solver: (singular, solution). The hardware runs this loop a step at a time.
pub fn solve<N: u32, M: u32 = {N + u32:1}>(rows: u8[M][N]) -> (bool, u8[N]) {
    let (singular, rows) = for (k, (singular, rows)) in u32:0..N {
        let step = plan<N>(rows, uN[N]:1 << k, all_ones!<uN[N]>() << k);
        (singular || step.no_pivot, eliminate<N>(rows, step, zero!<u8[N]>()))
    }((false, rows));
    (singular, for (i, x) in u32:0..N { update(x, i, rows[i][0]) }(zero!<u8[N]>()))
}

// The size that is generated.
const SIZE = u32:12;
type Rows = u8[SIZE + u32:1][SIZE];

pub fn plan_step(rows: Rows, turn: uN[SIZE], open: uN[SIZE]) -> Plan<SIZE> {
    plan<SIZE>(rows, turn, open)
}

pub fn eliminate_step(rows: Rows, step: Plan<SIZE>, entering: u8[SIZE]) -> Rows {
    eliminate<SIZE>(rows, step, entering)
}

#[test]
fn takes_pivots_from_other_rows() {
    let rows = [u8[4]:[0, 0, 1, 7], u8[4]:[1, 0, 0, 8], u8[4]:[0, 1, 0, 9]];
    assert_eq(solve<u32:3>(rows), (false, u8[3]:[8, 9, 7]));
}

#[test]
fn finds_a_repeated_row() {
    let rows = [u8[4]:[1, 2, 3, 4], u8[4]:[0, 5, 6, 7], u8[4]:[1, 2, 3, 4]];
    assert_eq(solve<u32:3>(rows).0, true);
}

#[quickcheck]
fn a_solution_satisfies_every_equation(rows: u8[4][3]) -> bool {
    let (singular, x) = solve<u32:3>(rows);
    singular || for (row, holds) in rows {
        let sum = for (j, sum) in u32:0..u32:3 { sum ^ gf256::multiply(row[j], x[j]) }(u8:0);
        holds && sum == row[3]
    }(true)
}
