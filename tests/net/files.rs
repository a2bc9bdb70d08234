//! Model files, ours and PyTorch's.

use cubelab::{
    cube::{Cube, Facelets, Puzzle},
    encode::Encoding,
    learn::{Fitted, Trained, net::train_on_walks},
    model::{Model, Tensors, net::Net},
};
use safetensors::Dtype;

use crate::{QTM, SMALL, mean_difference, short_walks, small_spec, walk_ends};

#[test]
fn a_saved_network_comes_back_the_same() {
    let trained = train_on_walks(&small_spec(), &short_walks(5000), Puzzle::Cube3, 1, None).unwrap();
    let loaded = Trained::from_bytes(&trained.to_bytes().unwrap()).unwrap();
    let (cubes, _) = walk_ends(QTM, 50, 10);
    assert_eq!(loaded.predict_cubes(&cubes), trained.predict_cubes(&cubes));
    assert_eq!(loaded.about().losses.len(), 20);
}

/// `pytorch.py`, beside this file, made both fixtures.
#[test]
fn a_network_from_pytorch_gives_pytorchs_outputs() {
    let model = Trained::from_bytes(include_bytes!("pytorch.safetensors")).unwrap();
    let (facelets, expected): (Vec<Vec<u8>>, Vec<f32>) =
        serde_json::from_str(include_str!("pytorch.json")).unwrap();
    let cube =
        |colours: &Vec<u8>| Cube::from_facelets(&Facelets(colours[..].try_into().unwrap()), Puzzle::Cube3);
    let cubes: Vec<_> = facelets.iter().map(|colours| cube(colours).unwrap()).collect();
    let Fitted::Net(net) = model.fitted() else { panic!("not a network") };
    assert!(
        mean_difference(&net.evaluate(&Encoding::Places.encode(Puzzle::Cube3, &cubes)), &expected) < 1e-4
    );
    let mut estimates = vec![0.0; expected.len()];
    model.heuristic().unwrap().estimate(&cubes, &mut estimates).unwrap();
    assert!(mean_difference(&estimates, &expected) < 0.05);
}

#[test]
fn foreign_or_damaged_tensors_are_named() {
    let refusal = |change: &dyn Fn(&mut Tensors)| {
        let mut tensors = SMALL.tensors();
        change(&mut tensors);
        Net::from_tensors(&tensors, SMALL.inputs()).err().expect("a refusal").to_string()
    };
    let with = |name: &str, shape: &[usize], value: f32| {
        refusal(&|tensors| tensors.insert(name, Dtype::F32, shape, &vec![value; shape.iter().product()]))
    };
    assert!(with("layers.1.running_mean", &[48], 0.0).contains("`layers.1.running_mean` has no place"));
    assert!(with("head.1.weight", &[48, 96], 0.0).contains("has no place"));
    assert!(with("layers.1.weight", &[96, 48], 0.0).contains("has shape [96, 48]"));
    assert!(with("layers.1.weight", &[0, 96], 0.0).contains("has shape [0, 96]"));
    assert!(with("layers.1.weight", &[], 0.0).contains("has shape []"));
    assert!(with("layers.1.bias", &[48], f32::NAN).contains("not finite"));
    assert!(
        refusal(&|tensors| drop(tensors.0.remove("layers.2.bias"))).contains("`layers.2.bias` is missing")
    );
    assert!(refusal(&|tensors| tensors.0.clear()).contains("linear layers"));
}
