//! Each encoder against its definition, worked out from the stickers.

use cubelab::{
    cube::{Cube, Face, Metric, Move, Puzzle, Rules, Symmetry, geometry, invert_moves},
    encode::Encoding,
    support::random::stream,
};

fn rows(encoding: Encoding, puzzle: Puzzle, cubes: &[Cube]) -> Vec<Vec<f32>> {
    let features = encoding.encode(puzzle, cubes);
    (0..cubes.len())
        .map(|row| (0..features.width()).map(|column| features.get(row, column)).collect())
        .collect()
}

fn random_cubes(puzzle: Puzzle) -> Vec<Cube> {
    let mut rng = stream(1, "encode", 0);
    (0..131).map(|_| puzzle.random(&mut rng)).collect()
}

fn after(face: Face, quarters: u8) -> Cube {
    Cube::SOLVED.apply(Move::new(face, quarters))
}

#[test]
fn sticker_and_place_encoders_follow_their_definitions() {
    for puzzle in [Puzzle::Cube3, Puzzle::Cube2] {
        let cubes = random_cubes(puzzle);
        let [one_hot, stickers, places] = [Encoding::OneHot, Encoding::ManhattanStickers, Encoding::Places]
            .map(|encoding| rows(encoding, puzzle, &cubes));
        for (row, cube) in cubes.iter().enumerate() {
            let shown = || puzzle.facelets().map(|facelet| (facelet as u8 / 9, cube.facelets().0[facelet]));
            let ones = |value: u8, count: u8| (0..count).map(move |other| f32::from(other == value));
            assert_eq!(one_hot[row], Vec::from_iter(shown().flat_map(|(_, colour)| ones(colour, 6))));
            let distance =
                |(face, colour): (u8, u8)| [0.0, 1.0, 1.0, 2.0, 1.0, 1.0][face.abs_diff(colour) as usize];
            assert_eq!(stickers[row], Vec::from_iter(shown().map(distance)));
            assert_eq!(
                places[row],
                Vec::from_iter(cube.0[..puzzle.pieces()].iter().flat_map(|&place| ones(place, 24)))
            );
        }
    }
}

#[test]
fn links_follow_their_definition() {
    let corner_of = |link: usize| geometry::slot_facelets(link / 3)[link % 3];
    let edge_of =
        |link: usize| corner_of(link) / 9 * 9 + [3, 0, 1, 0, 0, 0, 7, 0, 5][corner_of(link) as usize % 9];
    let link_with = |of: &dyn Fn(usize) -> u8, facelet| (0..24).find(|&link| of(link) == facelet).unwrap();
    let blocks = |moves: &[Move]| {
        let moved = |facelet: u8| {
            let turned =
                |at: u8, turn: &Move| geometry::layer_turn(turn.face(), 0..=0, turn.quarters())[at as usize];
            moves.iter().fold(facelet, turned)
        };
        let mut blocks = [0; 48];
        for link in 0..24 {
            let (corner, edge) = (moved(corner_of(link)), moved(edge_of(link)));
            let mut rotations = Symmetry::rotations().map(Symmetry::facelet_map);
            let home = rotations.find(|map| map[corner as usize] == corner_of(0)).unwrap();
            blocks[link] = link_with(&edge_of, home[edge as usize]);
            blocks[24 + link_with(&corner_of, corner)] = link_with(&edge_of, edge);
        }
        blocks
    };
    let mut rng = stream(3, "encode", 0);
    for length in 0..12 {
        let moves = Vec::from_iter(Rules::new(Puzzle::Cube3, Metric::Htm).walk(&mut rng).take(length));
        let cube = Cube::SOLVED.apply_all(&moves);
        let digits =
            cube.0.map(usize::from).into_iter().chain(blocks(&moves)).chain(blocks(&invert_moves(&moves)));
        let expected = digits.flat_map(|digit| (0..24).map(move |other| f32::from(other == digit)));
        assert_eq!(rows(Encoding::Links, Puzzle::Cube3, &[cube])[0], Vec::from_iter(expected));
    }
    let cubes = random_cubes(Puzzle::Cube2);
    assert_eq!(rows(Encoding::Links, Puzzle::Cube2, &cubes), rows(Encoding::Places, Puzzle::Cube2, &cubes));
}

#[test]
fn manhattan_matches_sums_worked_on_paper() {
    let found =
        rows(Encoding::Manhattan, Puzzle::Cube3, &[Cube::SOLVED, after(Face::U, 1), after(Face::F, 2)]);
    assert_eq!(found[0], [0.0; 7]);
    // A quarter turn moves a corner 2 and its stickers 2, 4 and 4; an edge 2 and its stickers 2 and 4.
    assert_eq!(found[1], [8.0, 40.0, 8.0, 8.0, 24.0, 4.0, 8.0]);
    // A half turn moves a corner 4 and its stickers 4, 6 and 6; an edge 2 and its stickers 2 and 4.
    assert_eq!(found[2], [16.0, 64.0, 16.0, 8.0, 24.0, 8.0, 8.0]);
}

#[test]
fn pair_distances_count_the_pairs_that_a_turn_disturbs() {
    let names = Encoding::Pairs.feature_names(Puzzle::Cube3);
    let total = |cube: Cube, ending: &str| -> f32 {
        let row = rows(Encoding::Pairs, Puzzle::Cube3, &[cube]).remove(0);
        names
            .iter()
            .zip(row)
            .filter(|(name, _)| name.contains("apart") && name.ends_with(ending))
            .map(|(_, value)| value)
            .sum()
    };
    assert_eq!(total(Cube::SOLVED, "within 0"), 190.0);
    // A turn leaves 12 pieces, and so 66 pairs, at home.
    assert_eq!([total(after(Face::R, 3), "within 0"), total(after(Face::R, 3), "within 1")], [66.0, 190.0]);
    assert_eq!(total(after(Face::R, 3), "summed distance"), 124.0);
    let (mut cube, mut rng) = (Cube::SOLVED, stream(2, "encode", 0));
    for (made, turn) in (1..6).zip(Rules::new(Puzzle::Cube3, Metric::Qtm).walk(&mut rng)) {
        cube = cube.apply(turn);
        assert_eq!(total(cube, &format!("within {made}")), 190.0);
    }
}

#[test]
fn summing_encoders_see_no_difference_between_symmetric_states() {
    for encoding in [Encoding::Manhattan, Encoding::Pairs, Encoding::Odds] {
        for cube in &random_cubes(Puzzle::Cube3)[..5] {
            let found = rows(
                encoding,
                Puzzle::Cube3,
                &Vec::from_iter(Symmetry::all().map(|symmetry| symmetry.conjugate(cube))),
            );
            assert!(found.iter().all(|row| *row == found[0]), "{encoding}");
        }
    }
}

#[test]
fn a_row_does_not_depend_on_its_batch() {
    for (&encoding, puzzle) in
        Encoding::ALL.iter().flat_map(|encoding| [(encoding, Puzzle::Cube3), (encoding, Puzzle::Cube2)])
    {
        let cubes = random_cubes(puzzle);
        let alone: Vec<_> = cubes.iter().flat_map(|cube| rows(encoding, puzzle, &[*cube])).collect();
        assert_eq!(rows(encoding, puzzle, &cubes), alone);
        assert_eq!(encoding.encode(puzzle, &[]).rows(), 0);
    }
}
