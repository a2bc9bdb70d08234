//! Named arrays: what a model gives to a file and takes back from it.

use std::collections::BTreeMap;

use bytemuck::Pod;
use safetensors::{Dtype, SafeTensorError, SafeTensors, tensor::TensorView};

use crate::{Error, Result};

/// A row-major array of little-endian values.
#[derive(Debug, Clone, PartialEq)]
pub struct Tensor {
    /// The type of its values.
    pub dtype: Dtype,
    /// Its size along each axis.
    pub shape: Vec<usize>,
    /// Its values.
    pub bytes: Vec<u8>,
}

/// Arrays by name.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Tensors(pub BTreeMap<String, Tensor>);

impl Tensors {
    /// The arrays of a safetensors file, and the text under `key` in its metadata.
    pub fn from_bytes(bytes: &[u8], key: &str) -> Result<(Self, Option<String>), SafeTensorError> {
        let (_, header) = SafeTensors::read_metadata(bytes)?;
        let tensors = SafeTensors::deserialize(bytes)?.tensors().into_iter().map(|(name, view)| {
            (name, Tensor { dtype: view.dtype(), shape: view.shape().into(), bytes: view.data().into() })
        });
        Ok((
            Self(tensors.collect()),
            header.metadata().as_ref().and_then(|entries| entries.get(key).cloned()),
        ))
    }

    /// A safetensors file, with `text` under `key` in its metadata.
    pub fn to_bytes(&self, key: &str, text: String) -> Result<Vec<u8>> {
        let views = self.0.iter().map(|(name, Tensor { dtype, shape, bytes })| {
            Ok((name, TensorView::new(*dtype, shape.clone(), bytes)?))
        });
        let serialise = |views| safetensors::serialize(views, Some([(key.into(), text)].into()));
        views.collect::<Result<Vec<_>, _>>().and_then(serialise).map_err(Error::failed)
    }

    /// Adds an array. `dtype` must describe `T`.
    pub fn insert<T: Pod>(&mut self, name: &str, dtype: Dtype, shape: &[usize], values: &[T]) {
        let bytes = bytemuck::cast_slice(values).to_vec();
        self.0.insert(name.into(), Tensor { dtype, shape: shape.to_vec(), bytes });
    }

    /// An array of any type.
    pub fn get(&self, name: &str) -> Result<&Tensor> {
        self.0.get(name).ok_or_else(|| Error::input(format!("the tensor `{name}` is missing")))
    }

    /// The values of an array that must have type `dtype`, which must describe `T`.
    pub fn values<T: Pod>(&self, name: &str, dtype: Dtype) -> Result<Vec<T>> {
        let tensor = self.get(name)?;
        if tensor.dtype != dtype {
            return Err(Error::input(format!(
                "the tensor `{name}` holds {} where {dtype} is needed",
                tensor.dtype
            )));
        }
        Ok(bytemuck::pod_collect_to_vec(&tensor.bytes))
    }
}
