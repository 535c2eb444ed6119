//! NumPy arrays.

use crate::support::{cell, columns, is, npy, parse, refused};

#[test]
fn every_numeric_type_reads_in_either_byte_order() {
    macro_rules! encoded {
        ($($descr:literal $type:ty),*) => { [$(($descr, [1, 0, 3].map(|value| (value as $type).to_le_bytes().to_vec()))),*] };
    }
    let plain = encoded!("u1" u8, "i1" i8, "u2" u16, "i2" i16, "u4" u32, "i4" i32, "u8" u64, "i8" i64, "f4" f32, "f8" f64);
    let half = ("f2", [vec![0, 0x3c], vec![0, 0], vec![0, 0x42]]);
    for (descr, mut items) in plain.into_iter().chain([half]) {
        for order in ['<', '>'] {
            is(
                parse(npy(&format!("{order}{descr}"), false, "(3,)", &items.concat()), "--range 0 3"),
                "0: 1 0 3",
                &[],
            );
            items.iter_mut().for_each(|item| item.reverse());
        }
    }
    is(parse(npy("|b1", false, "(1, 2)", &[1, 0]), ""), "0: 1 | 1: 0", &["bool"]);
    is(parse(npy("|i1", false, "(1,)", &[255]), "--range -1 1"), "0: -1", &[]);
}

#[test]
fn large_arrays_read_in_either_order_and_transposed() {
    for (rows, width, real_column) in
        [(3001, 130, None), (3001, 130, Some(129)), (300_000, 2, Some(1)), (3, 40_000, None)]
    {
        let value = |row, column| cell(row, column, Some(column) == real_column && row > rows / 2);
        let expected: Vec<Vec<f64>> =
            (0..width).map(|at| (0..rows).map(|row| value(row, at)).collect()).collect();
        let bytes = |value: f64| (value as f32).to_le_bytes();
        let by_row: Vec<u8> = (0..rows * width).flat_map(|at| bytes(value(at / width, at % width))).collect();
        let by_column: Vec<u8> = expected.concat().into_iter().flat_map(bytes).collect();
        let (upright, flipped) = (format!("({rows}, {width})"), format!("({width}, {rows})"));
        for (fortran, shape, data, flags) in [
            (false, &upright, &by_row, ""),
            (true, &upright, &by_column, ""),
            (false, &flipped, &by_column, "--transpose"),
            (true, &flipped, &by_row, "--transpose"),
        ] {
            assert!(
                columns(&parse(npy("<f4", fortran, shape, data), flags).unwrap()) == expected,
                "{shape} {flags}"
            );
        }
    }
}

#[test]
fn bad_cells_are_placed_filled_or_left_out() {
    for (fortran, values) in [(false, [0.5, 1.0, f64::NAN, 0.0]), (true, [0.5, f64::NAN, 1.0, 0.0])] {
        let array = npy("<f8", fortran, "(2, 2)", &values.map(f64::to_le_bytes).concat());
        refused(parse(&array, ""), &["row 1, column 0", "--missing"]);
        refused(parse(&array, "--range 0 0.5 --worst"), &["row 0, column 1", "--range"]);
        is(parse(&array, "--worst"), "0: 0.5 1 | 1: 1 0", &["1 missing value"]);
        is(parse(&array, "--drop-rows"), "0: 0.5 | 1: 1", &[]);
        is(parse(&array, "--ignore 0"), "1: 1 0", &[]);
    }
}

#[test]
fn other_arrays_are_refused() {
    for (descr, shape, said) in [
        ("<f8", "(1000000000000, 1000)", "limit"),
        ("<f8", "(18446744073709551615, 18446744073709551615)", "limit"),
        ("<f8", "(1000000000, 10)", "ends before"),
        ("|u1", "(2, 2, 2)", "two dimensions"),
        ("|u1", "()", "two dimensions"),
        ("|u1", "(0, 3)", "empty"),
        ("|u1", "(2, 2)", "more bytes"),
        ("|O", "(1,)", "astype"),
        ("<c8", "(1,)", "astype"),
        ("<U2", "(1,)", "astype"),
    ] {
        for fortran in [false, true] {
            refused(parse(npy(descr, fortran, shape, &[0; 8]), ""), &[said]);
        }
    }
    refused(parse(b"\x93NUMPY\x02\x00\xff\xff\xff\xff{", ""), &["limit"]);
}
