//! Every path against sums written out in full, on shapes that leave ragged edges.

use cubelab::{
    kernel::{
        Isa,
        net::{Arithmetic, ByteLayer, ByteTable, Finish, Left, Matrix, RUN, Selection, Target},
    },
    support::random,
};
use rand::RngExt;

const SHAPES: [(usize, usize, usize); 6] =
    [(1, 1, 1), (7, 33, 17), (19, 5, 64), (99, 70, 100), (9, 16, 113), (5, 40, 273)];

/// Small integers, which bf16 holds exactly.
fn integers(rows: usize, columns: usize, seed: u64) -> Matrix {
    let mut rng = random::stream(seed, "matrix", 0);
    Matrix::from_fn(rows, columns, |_, _| rng.random_range(-9..=9) as f32)
}

fn product(left: &Matrix, right: &Matrix) -> Vec<f32> {
    let cell = |row, column| (0..right.rows()).map(|k| left.row(row)[k] * right.row(k)[column]).sum();
    Matrix::from_fn(left.rows(), right.columns(), cell).values().collect()
}

fn paths() -> impl Iterator<Item = Arithmetic> {
    Isa::available().into_iter().flat_map(|isa| [Arithmetic::single(isa), Arithmetic::fastest(isa)])
}

#[test]
fn real_products_are_exact_on_every_path() {
    for arithmetic in paths() {
        for (rows, depth, columns) in SHAPES {
            let (left, right) = (integers(rows, depth, 1), integers(depth, columns, 2));
            let expected = product(&left, &right);
            let (mut left_words, mut right_words, mut flipped, mut target) = Default::default();
            arithmetic.pack_across(&left, &mut left_words);
            arithmetic.pack_down(&right, &mut right_words);
            arithmetic.multiply(Left::Plain(&left_words), &right_words, &mut target, Finish::Store);
            assert!(target.values().eq(expected.iter().copied()), "{arithmetic:?}, {rows} rows");

            arithmetic.multiply_in_parallel(Left::Plain(&left_words), &right_words, &mut target);
            assert!(target.values().eq(expected.iter().copied()), "{arithmetic:?}, {rows} rows");

            let mut gram = Matrix::default();
            right.transpose_into(&mut flipped);
            arithmetic.gram(&right_words, &mut gram);
            assert!(gram.values().eq(product(&flipped, &right)), "{arithmetic:?}, {columns} columns");

            left.transpose_into(&mut flipped);
            arithmetic.pack_down(&flipped, &mut left_words);
            arithmetic.multiply(Left::Transposed(&left_words), &right_words, &mut target, Finish::Add);
            assert!(target.values().eq(expected.iter().map(|x| 2.0 * x)), "{arithmetic:?}, {rows} rows");
        }
    }
}

#[test]
fn sums_of_rows_equal_the_product_with_zeros_and_ones() {
    for arithmetic in paths() {
        for (rows, depth, columns) in SHAPES {
            let signs = integers(rows, depth, 3);
            let bits = Matrix::from_fn(rows, depth, |row, k| f32::from(signs.row(row)[k] > 3.0));
            let mut selection = Selection::default();
            for row in 0..rows {
                selection.push((0..depth as u16).filter(|&k| bits.row(row)[k as usize] == 1.0));
            }
            let (table, mut target) = (integers(depth, columns, 4), Matrix::default());
            let mut words = Matrix::default();
            arithmetic.pack_across(&table, &mut words);
            arithmetic.sum_rows(&selection, &words, columns, &mut target, Finish::Store);
            assert!(target.values().eq(product(&bits, &table)), "{arithmetic:?}, {rows} rows");
        }
    }
}

fn byte_layer(words: usize, outputs: usize, weight: impl Fn(usize, usize) -> i8) -> ByteLayer {
    let word = |row, output| u32::from_ne_bytes(std::array::from_fn(|k| weight(4 * row + k, output) as u8));
    ByteLayer {
        weights: Matrix::from_fn(words, outputs, word),
        scales: Matrix::from_fn(1, outputs, |_, _| 1.0),
        biases: Matrix::zeros(1, outputs),
    }
}

#[test]
fn byte_products_are_exact_on_every_path() {
    for isa in Isa::available() {
        for (rows, words, columns) in SHAPES {
            let (signed, weights) = (integers(rows, 4 * words, 5), integers(4 * words, columns, 6));
            let inputs = Matrix::from_fn(rows, 4 * words, |row, k| 7.0 * (signed.row(row)[k] + 9.0));
            let word =
                |row, at| u32::from_ne_bytes(std::array::from_fn(|k| inputs.row(row)[4 * at + k] as u8));
            let layer = byte_layer(words, columns, |input, output| weights.row(input)[output] as i8);
            let mut outputs = Matrix::default();
            layer.apply(isa, &Matrix::from_fn(rows, words, word), Target::Reals(&mut outputs));
            assert!(outputs.values().eq(product(&inputs, &weights)), "{isa:?}, {rows} rows");
        }
    }
}

#[test]
fn the_largest_sums_of_a_run_do_not_overflow() {
    // Each half of each run adds up to 258, or its negative.
    let weight = |input: usize, output: usize| {
        [127, 127, 127, 127, 4, 0, 0, 4].get(input % (4 * RUN)).map_or(0, |size| [1, -1][output] * size)
    };
    for isa in Isa::available() {
        let mut outputs = Matrix::default();
        let activations = Matrix::from_fn(1, 3 * RUN, |_, _| 0x7f7f_7f7f);
        byte_layer(3 * RUN, 2, weight).apply(isa, &activations, Target::Reals(&mut outputs));
        assert_eq!(outputs.row(0), [196_596.0, -196_596.0], "{isa:?}");
    }
}

#[test]
fn a_byte_table_rounds_its_sums_to_the_nearest_activation() {
    let weight = |input: usize, unit: usize| match unit % 5 {
        0 => i8::MAX,
        1 => i8::MIN,
        _ => (input * 37 + unit * unit) as i8,
    };
    let line = |unit: usize| (1.0 / (1 << (unit % 8)) as f32, (unit % 11) as f32);
    let rows: Vec<[u16; 116]> =
        (0..9).map(|row| std::array::from_fn(|at| ((row * at + at) % 200) as u16)).collect();
    for (isa, units) in
        Isa::available().into_iter().flat_map(|isa| [(isa, 3), (isa, 128), (isa, 190), (isa, 301)])
    {
        let mut words = Matrix::default();
        ByteTable::new(200, units, weight, line).apply(isa, &rows, &mut words);
        for (row, ones) in rows.iter().enumerate() {
            for (unit, found) in
                words.row(row).iter().flat_map(|word| word.to_ne_bytes()).take(units).enumerate()
            {
                let sum: f32 = ones.iter().map(|&one| f32::from(weight(one.into(), unit))).sum();
                let exact = (sum * line(unit).0 + line(unit).1).clamp(0.0, 127.0);
                // An offset is rounded to the weights' steps, which for some units are the activation's.
                assert!(
                    (f32::from(found) - exact).abs() <= 0.5 + line(unit).0 / 2.0,
                    "{isa:?}: {found} for {exact}"
                );
            }
        }
    }
}
