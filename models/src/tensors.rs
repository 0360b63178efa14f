//! `model.safetensors`, as floats.

use dossier_storage::{File, Result};
use half::{bf16, f16};
use safetensors::{Dtype, SafeTensors, tensor::TensorView};

/// What a whole model's class puts before the names of its body's tensors.
const PREFIXES: [&str; 3] = ["", "transformer.", "model."];

pub(crate) struct Tensors<'a> {
    pub(crate) file: &'a File,
    all: SafeTensors<'a>,
}

impl<'a> Tensors<'a> {
    pub(crate) fn open(file: &'a File) -> Result<Self> {
        let all = SafeTensors::deserialize(file.map().unwrap_or_default());
        Ok(Self {
            file,
            all: all.map_err(|error| {
                file.invalid(format!("is not a whole safetensors file: {error}"))
            })?,
        })
    }

    fn find(&self, name: &str) -> Option<TensorView<'a>> {
        PREFIXES.iter().find_map(|prefix| self.all.tensor(&[prefix, name].concat()).ok())
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    pub(crate) fn read(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
        let fault = |problem: String| self.file.invalid(format!("{name} {problem}"));
        let tensor = self.find(name).ok_or_else(|| fault("is missing".into()))?;
        if tensor.shape() != shape {
            return Err(fault(format!(
                "is {:?}, where config.json needs {shape:?}",
                tensor.shape()
            )));
        }
        let (halves, wholes) =
            (tensor.data().as_chunks().0.iter(), tensor.data().as_chunks().0.iter());
        let values: Vec<f32> = match tensor.dtype() {
            Dtype::F32 => wholes.map(|&bytes| f32::from_le_bytes(bytes)).collect(),
            Dtype::F16 => halves.map(|&bytes| f16::from_le_bytes(bytes).into()).collect(),
            Dtype::BF16 => halves.map(|&bytes| bf16::from_le_bytes(bytes).into()).collect(),
            other => {
                return Err(fault(format!("is {other}, and only F32, F16 and BF16 can be read")));
            }
        };
        let is_in_range = values.iter().all(|value| value.abs() <= 4096.0);
        if is_in_range {
            Ok(values)
        } else {
            Err(fault("has a value that is no number, or is above 4096".into()))
        }
    }

    /// GPT-2 stores a matrix with a row for each input.
    pub(crate) fn read_transposed(
        &self,
        name: &str,
        rows: usize,
        inputs: usize,
    ) -> Result<Vec<f32>> {
        let stored = self.read(name, &[inputs, rows])?;
        Ok((0..rows).flat_map(|row| stored[row..].iter().step_by(rows).copied()).collect())
    }
}
